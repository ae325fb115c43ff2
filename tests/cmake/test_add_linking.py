"""Specs, libraries and sets of flags that meet in one program."""

import pytest

from project import APP, kernel_spec, spec_with
from support import needs_nvcc, run

HELPER = """#pragma once
#ifndef BIAS
#define BIAS 0
#endif
inline int bias() { return BIAS; }
template <class T, int N> int value() { return N + bias(); }
template <class T, int N> int other() { return N + bias(); }
"""
BOTH = """#include "demo.h"
#include "twin.h"
int ask(int n) {
    demo_key first = {demo_T_int, n};
    twin_key second = {twin_T_int, n};
    int a = 0, b = 0;
    demo_call(&first, &a), twin_call(&second, &b);
    return 1000 * a + b;
}
"""


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_rules_flags_stay_out_of_other_rows_inline_functions(project, generator):
    project.write({"value.hpp": HELPER})
    assert project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)", generator=generator) == ""
    assert project.ask(1) == 1
    assert "isolated" not in run("nm", project.binary / "app").stdout
    project.write({"demo.json": spec_with(rules=[{"name": "r", "when": "N > 1", "flags": ["-DBIAS=@N@0"]}])})
    assert project.reconfigure() == ""
    assert [project.ask(n) for n in (1, 2, 3)] == [1, 22, 33]
    assert project.compiled() == []
    assert "instgen isolate" in project.reconfigure("-DINSTGEN_ISOLATE=OFF")


@pytest.mark.parametrize("function, warning", [("other", ""), ("value", "both build")])
@pytest.mark.parametrize("calls", [
    """instgen_add(app SPEC demo.json UNITS 1 DEFINITIONS BIAS=10)
       instgen_add(app SPEC twin.json UNITS 1 DEFINITIONS BIAS=20)""",
    """add_library(a STATIC)
       add_library(b OBJECT)
       target_compile_definitions(a PRIVATE BIAS=10)
       target_compile_definitions(b PRIVATE BIAS=20)
       instgen_add(a SPEC demo.json UNITS 1)
       instgen_add(b SPEC twin.json UNITS 1)
       target_link_libraries(app a $<1:b>)"""], ids=["one target", "two libraries"])
def test_two_specs_with_other_flags_each_run_their_own_code(project, calls, function, warning):
    project.write({"value.hpp": HELPER, "ask.c": BOTH,
                   "twin.json": spec_with(name="twin", function=function + "<@T@, @N@>")})
    said = project.configure(APP + calls)
    assert warning in said if warning else said == ""
    assert project.ask(1) == 11021


@pytest.mark.parametrize("kind, second, warns", [
    ("SHARED", 'ONLY "N == 2" EXPORT', True), ("STATIC", "DEFINITIONS BIAS=1", True),
    ("SHARED", 'ONLY "N == 2"', False), ("STATIC", "EXPORT", False)])
def test_two_different_tables_of_one_name_are_reported(project, kind, second, warns):
    said = project.configure(APP + f"""
        add_library(lo {kind})
        add_library(hi {kind})
        add_library(both INTERFACE)
        instgen_add(lo SPEC demo.json NO_CLANG EXPORT)
        instgen_add(hi SPEC demo.json NO_CLANG {second})
        target_link_libraries(both INTERFACE lo hi)
        target_link_libraries(app both)""")
    assert ("app links two different tables called demo" in said) == warns


def test_one_table_finds_its_rows_in_several_libraries(project):
    project.configure(APP + """
        add_library(table SHARED)
        add_library(lo SHARED)
        add_library(hi SHARED)
        target_compile_definitions(table PRIVATE BIAS=10)
        target_link_options(table PRIVATE LINKER:-z,defs)
        instgen_add(table SPEC demo.json UNITS 3 EXPORT DIVIDE_AMONG lo hi)
        target_link_libraries(app table)""")
    assert [project.ask(n) for n in (1, 2, 3)] == [411, 412, 413]
    counts = [run("nm", "-C", project.binary / f"lib{name}.so").stdout.count("int value<")
              for name in ("table", "lo", "hi")]
    assert counts == [0, 4, 2]
    assert "found 6 of 6 built rows" in project.build("--target", "table.audit")


def test_only_shared_libraries_can_take_units(project):
    said = project.configure(APP + "add_library(lo STATIC ask.c)\ninstgen_add(app SPEC demo.json DIVIDE_AMONG lo)",
                             status=1)
    assert "DIVIDE_AMONG takes other shared libraries that this project builds, and 'lo' is none" in said


KERNELS = "template <int N> __global__ void k(int *out) { *out = N + BIAS; }\n"


@needs_nvcc
@pytest.mark.parametrize("body, message", [
    ("""set_target_properties(l PROPERTIES CUDA_SEPARABLE_COMPILATION ON INTERPROCEDURAL_OPTIMIZATION ON)
        instgen_add(l SPEC k.json NO_CLANG)""", "leaves some units without 80, and the device link cannot"),
    ("instgen_add(l SPEC k.json NO_CLANG DIVIDE_AMONG part)", "Set the target's CUDA_RUNTIME_LIBRARY to Shared"),
    ("instgen_add(l SPEC k.json NO_CLANG MODE deferred DIVIDE_AMONG part)", "cannot be divided"),
])
def test_a_cuda_link_that_cannot_work_is_refused(project, body, message):
    project.write({"k.json": kernel_spec("k", rules=[{"name": "r", "when": "N == 2", "architectures": ["90"]}])})
    assert message in project.configure("add_library(l SHARED)\nadd_library(part SHARED)\n" + body,
                                        "-DCMAKE_CUDA_ARCHITECTURES=80-real;90-real", languages="C CXX CUDA", status=1)
