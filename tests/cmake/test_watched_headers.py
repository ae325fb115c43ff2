"""Header edits that no unit's assertions would notice."""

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


def test_a_fact_from_a_header_that_no_unit_includes_is_not_left_stale(project):
    fold = {"name": "fold", "when": "N == 2 && sizeof('config') == 1", "use": {"N": 1}}
    project.write({"demo.json": spec_with(include=["value.hpp", "@N@.hpp"], rules=[fold]),
                   **{f"{n}.hpp": "typedef char config;" for n in (1, 2, 3)}})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)")
    assert project.ask(2) == 401
    project.write({"2.hpp": "typedef int config;"})
    assert project.ask(2) == 402
