"""Verdicts of prune_static_asserts after a header edit."""

from project import APP, HEADER, spec_with

INVALID = -2


def forbid(n):
    return HEADER.replace("{ return", f'{{ static_assert(N != {n}, "not {n}"); return')


def test_a_header_edit_configures_again_so_that_no_verdict_is_stale(project):
    project.write({"demo.json": spec_with(prune_static_asserts=True), "value.hpp": forbid(2)})
    project.configure(APP + "instgen_add(app SPEC demo.json)")
    assert [project.ask(n) for n in (1, 2, 3)] == [401, INVALID, 403]
    project.write({"value.hpp": forbid(3)})
    assert [project.ask(n) for n in (1, 2, 3)] == [401, 402, INVALID]
    assert project.compiled() == []
