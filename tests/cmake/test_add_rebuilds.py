"""What an edit rebuilds, and what it leaves alone."""

import pytest

from project import APP, HEADER, spec_with

GENERATORS = pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])


def with_values(values):
    return spec_with(axes=[{"name": "T", "types": ["int"]}, {"name": "N", "values": values}])


@GENERATORS
def test_configuring_twice_compiles_nothing_and_one_more_row_compiles_one_unit(project, generator):
    project.write({"demo.json": with_values([1, 2, 3, 4, 5, 6])})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 3)", generator=generator)
    assert len(set(project.compiled()) & set(project.units())) == 3
    project.reconfigure()
    assert project.compiled() == []

    project.write({"demo.json": with_values([1, 2, 9, 3, 4, 5, 6])})
    compiled = set(project.compiled())
    assert len(compiled & set(project.units())) == 1
    assert compiled - set(project.units()) - {"ask.c"} == {"demo_table.c"}
    assert project.ask(9) == 409


@GENERATORS
def test_the_build_alone_follows_the_spec_and_brings_back_deleted_files(project, generator):
    project.write({"demo.json": spec_with(axes=[{"name": "T", "types": ["int"]},
                                                {"name": "N", "from": "axes.json"}]),
                   "axes.json": with_values([1])})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 4)", generator=generator)
    assert project.ask(1) == 401
    project.write({"axes.json": with_values([1, 7])})
    assert project.ask(7) == 407

    for name in (project.units()[0], "demo.h", "demo.cmake"):
        (project.output() / name).unlink()
        assert project.ask(7) == 407
        assert (project.output() / name).is_file()


def test_a_header_edit_recompiles_without_configuring(project):
    project.configure(APP + "instgen_add(app SPEC demo.json)")
    project.build()
    project.write({"value.hpp": "#define BIAS 20\n" + HEADER})
    assert "Configuring" not in project.build()
    assert project.ask(1) == 421


def test_rebalancing_happens_once_on_request(project):
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 2)")
    layout = project.output().with_suffix(".layout.json")
    project.reconfigure("-DINSTGEN_ONLY_demo=N == 2")
    project.reconfigure("-DINSTGEN_ONLY_demo=", "-DINSTGEN_REBALANCE=ON")
    rebalanced = layout.read_text()
    assert "INSTGEN_REBALANCE:BOOL=OFF" in (project.binary / "CMakeCache.txt").read_text()
    layout.unlink()
    project.reconfigure()
    assert layout.read_text() == rebalanced
