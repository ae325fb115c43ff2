"""CUDA specs: linking in each of nvcc's modes, and architectures. None of this needs a GPU."""

import re

from support import needs_nvcc, run

pytestmark = needs_nvcc

KERNELS = """\
#pragma once
template <int N> __global__ void fill(int *out) { *out = N; }
template <int N> __global__ void add(int *out) { *out += N; }
"""

CALLER = """\
#include "fill.h"
#include "add.h"
int ask(int n) {
    fill_key fill = {.N = n};
    add_key add = {.N = n};
    instgen_entry entry;
    return fill_find(&fill, &entry) + add_find(&add, &entry);
}
"""


def kernel_spec(name, **changes):
    return {"version": 1, "name": name, "include": ["kernels.cuh"], "kernel": name + "<@N@>",
            "axes": [{"name": "N", "values": [1, 2]}], **changes}


def images(command):
    """The code that an nvcc command line asks for."""
    return {image for codes in re.findall(r",code=(\S+)", command)
            for image in re.findall(r"(?:sm|compute)_\w+", codes)}


def test_two_specs_link_without_warnings_by_default_with_extern_stubs_and_with_rdc(project):
    project.write({"kernels.cuh": KERNELS, "ask.c": CALLER,
                   "fill.json": kernel_spec("fill"), "add.json": kernel_spec("add")})
    body = """
        add_link_options($<HOST_LINK:LINKER:-z,defs>)
        foreach(mode plain stubs rdc)
          add_library(${mode} SHARED ask.c)
          instgen_add(${mode} SPEC fill.json UNITS 1)
          instgen_add(${mode} SPEC add.json UNITS 1)
        endforeach()
        target_compile_options(stubs PRIVATE
          $<$<COMPILE_LANGUAGE:CUDA>:-static-global-template-stub=false>)
        set_property(TARGET rdc PROPERTY CUDA_SEPARABLE_COMPILATION ON)"""
    assert not project.configure(body, "-DCMAKE_CUDA_ARCHITECTURES=80-real", languages="C CUDA")
    output = project.build()
    assert "warning" not in output.lower() and "cmake_device_link" in output
    for mode in ("plain", "stubs", "rdc"):
        library = project.binary / f"lib{mode}.so"
        assert "void add<2>" in run("nm", "-C", library).stdout
        assert "add<2>" not in run("nm", "-DC", library).stdout


def test_rows_compile_only_for_the_architectures_that_their_rules_allow(project):
    project.write({
        "kernels.cuh": """
            template <int N> __global__ void fill(int *out) {
            #ifdef __CUDA_ARCH__
                static_assert(N == 1 || __CUDA_ARCH__ >= 900, "needs sm_90");
            #endif
                *out = N;
            }""",
        "fill.json": kernel_spec("fill", rules=[
            {"name": "hopper", "when": "N == 2", "architectures": ["90+"]}])})
    body = """
        add_library(lib SHARED)
        instgen_add(lib SPEC fill.json)
        target_link_options(lib PRIVATE LINKER:-z,defs)"""
    project.configure(body, "-DCMAKE_CUDA_ARCHITECTURES=80-real;90", languages="C CUDA")

    def targets():
        commands = project.commands()
        return sorted((images(commands[unit]) for unit in project.units("lib", "fill")), key=len)

    assert targets() == [{"sm_90", "compute_90"}, {"sm_80", "sm_90", "compute_90"}]
    project.build()

    project.reconfigure("-DCMAKE_CUDA_ARCHITECTURES=all-major", "-DINSTGEN_NO_CLANG=ON")
    assert any({"sm_90", "sm_100"} <= found and "sm_80" not in found for found in targets())
    assert "hopper" in project.reconfigure("-DCMAKE_CUDA_ARCHITECTURES=80")
