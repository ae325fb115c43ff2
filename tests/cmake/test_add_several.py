"""Several specs on one target."""

import json

import pytest

from project import APP, HEADER, kernel_spec, spec_with
from support import needs_nvcc

OTHER = spec_with(name="other", axes=[{"name": "T", "types": ["long"]}, {"name": "N", "values": [1, 2]}])


def units(project):
    return sorted(name for name in project.commands() if "_u0" in name)


def test_they_share_units_and_learn_from_them(project):
    project.write({"other.json": OTHER})
    project.configure(APP + "instgen_add(app SPEC other.json JOBS 2)\ninstgen_add(app SPEC demo.json JOBS 2)")
    assert units(project) == ["other_u000.cpp", "other_u001.cpp"]
    assert project.ask(3) == 403
    project.write({"demo.json": spec_with(axes=[{"name": "T", "types": ["char", "int"]},
                                                {"name": "N", "values": [1, 2, 3, 4]}],
                                          rules=[{"name": "odd", "require": "N < 4 || T == 'int'"}])})
    assert sum("_u0" in name for name in project.compiled()) == 1
    assert project.ask(4) == 404
    assert "lack" not in project.build("--target", "app.audit")
    costs = {"version": 1, "name": "demo", "costs": {"host": {"units": {"value.hpp": 0.001}, "row": 1}}}
    project.write({"demo.costs.json": costs})
    assert ("learned 7 rows from 2 units; the time of 2 units with other specs' rows is divided"
            in project.build("--target", "app.demo.learn"))
    assert json.loads((project.source / "demo.costs.json").read_text()) != costs


def test_each_keeps_its_own_definitions_and_its_own_folder(project):
    project.write({"other.json": OTHER, "sub/demo.json": spec_with(),
                   "sub/value.hpp": HEADER.replace("BIAS; }", "BIAS + 5000; }")})
    project.configure(APP + "instgen_add(app SPEC other.json JOBS 1)\ninstgen_add(app SPEC sub/demo.json JOBS 1)")
    assert project.ask(1) == 5401
    project.configure(APP + "instgen_add(app SPEC other.json JOBS 1)\n"
                      "instgen_add(app SPEC demo.json JOBS 1 DEFINITIONS BIAS=10)")
    assert project.ask(1) == 411


def test_the_libraries_are_read_once_for_all_of_them(project):
    def reads(body):
        project.configure(APP + "add_library(base INTERFACE)\ntarget_link_libraries(app PRIVATE base)\n" + body)
        trace = project.binary / "trace"
        project.reconfigure("--trace-expand", f"--trace-redirect={trace}")
        return trace.read_text().count("TARGET base PROPERTY")

    project.write({"other.json": OTHER})
    one = "instgen_add(app SPEC demo.json NO_CLANG MEMORY 8G)\n"
    assert reads(one) == reads(one + one.replace("demo", "other")) > 0


def test_private_keeps_the_folders_from_those_who_link_the_target(project):
    def folders(keyword):
        project.configure("add_library(lib STATIC ask.c)\nadd_executable(app main.c)\n"
                          "target_link_libraries(app PRIVATE lib)\n"
                          f"instgen_add(lib SPEC demo.json {keyword} INCLUDE_DIRS internal)")
        assert "internal" in project.commands()["ask.c"]
        return project.commands()["main.c"].count("-I")

    assert folders("") == 3
    assert folders("PRIVATE") == 0
    assert project.ask(2) == 402


@pytest.mark.parametrize("options, language", [
    ("-fno-rtti", "c++"), ('"$<$<COMPILE_LANGUAGE:C>:-Wall>" "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>"', "c")])
def test_all_tables_are_c_unless_c_would_get_another_compilers_options(project, options, language):
    project.write({"other.json": OTHER})
    project.configure(f"add_library(lib STATIC)\ntarget_compile_options(lib PRIVATE {options})\n"
                      "instgen_add(lib SPEC demo.json)\ninstgen_add(lib SPEC other.json)")
    for table in "demo_table.c", "other_table.c":
        assert f"-x {language} " in project.commands()[table]


@needs_nvcc
def test_only_specs_with_one_mode_and_one_launcher_share_a_unit(project):
    """The device units are built, and the deferred ones only configured."""
    names = ["fill", "copy", "late", "later", "profiled"]
    project.write({
        "kernels.cuh": "".join(f"template <int N> __global__ void {name}(int *x) {{ *x = N; }}\n" for name in names),
        "run.profile": "", **{f"{name}.json": kernel_spec(name) for name in names}})
    project.configure("""
        add_library(lib SHARED)
        target_link_options(lib PRIVATE LINKER:-z,defs)
        instgen_add(lib SPEC fill.json JOBS 1 MODE device)
        instgen_add(lib SPEC copy.json JOBS 1 MODE device)
        add_library(deferred SHARED EXCLUDE_FROM_ALL)
        instgen_add(deferred SPEC late.json JOBS 1 MODE deferred)
        instgen_add(deferred SPEC later.json JOBS 1 MODE deferred)
        instgen_add(deferred SPEC profiled.json JOBS 1 MODE deferred PROFILE run.profile)""",
                      "-DCMAKE_CUDA_ARCHITECTURES=80-real", "-DINSTGEN_NO_CLANG=ON", languages="C CUDA")
    assert units(project) == ["fill_u000.cu", "late_u000.cu", "profiled_u000.cu"]
    assert project.compiled() == ["copy_table.c", "fill_table.c", "fill_u000.cu"]
