"""MODE device. None of this needs a GPU."""

import pytest

from project import kernel_spec
from support import needs_nvcc, run

pytestmark = needs_nvcc

KERNELS = """\
#pragma once
#include "bias.h"
__device__ int scratch;
template <int N> __global__ void fill(int *out) { *out = N + BIAS + scratch; }
"""

# Prints the status for N = 1. With no GPU that is a failed load, which shows that the loader ran.
MAIN = """\
#include "fill.h"
#include <stdio.h>
int main(void) {
    fill_key key = {.N = 1};
    instgen_entry entry;
    return printf("%d", fill_find(&key, &entry)) < 0;
}
"""
OK_OR_LOAD_FAILED = ("0", "5")

LOGGER = '#!/bin/sh\necho "$@" >> "$0.log"\nexec "$@"\n'


def configure(project, body, *options, languages="C CUDA", **settings):
    project.write({"kernels.cuh": KERNELS, "bias.h": "#define BIAS 0\n", "main.c": MAIN,
                   "fill.json": kernel_spec("fill"), "logger": LOGGER})
    (project.source / "logger").chmod(0o755)
    return project.configure(body, "-DCMAKE_CUDA_ARCHITECTURES=80-real", "-DINSTGEN_NO_CLANG=ON",
                             *options, languages=languages, **settings)


def launched(project):
    return (project.source / "logger.log").read_text().splitlines()


def test_a_shared_library_links_and_each_edit_compiles_only_what_it_must(project):
    assert not configure(project, """
        add_library(lib SHARED)
        target_link_options(lib PRIVATE LINKER:-z,defs)
        instgen_add(lib SPEC fill.json MODE device UNITS 2 EXPORT)
        add_executable(app main.c)
        target_link_libraries(app lib)""",
                         f"-DCMAKE_CUDA_COMPILER_LAUNCHER={project.source}/logger")
    assert project.build().count("variables: scratch") == 2
    assert run(project.binary / "app").stdout in OK_OR_LOAD_FAILED
    assert "fill<" not in run("nm", "-C", project.binary / "liblib.so").stdout
    commands = launched(project)
    assert len(commands) == 2
    for words in map(str.split, commands):  # sccache needs this order
        assert words[0].endswith("nvcc") and words.index("-c") < words.index("-fatbin")

    project.reconfigure()
    assert project.compiled() == []
    units = set(project.units("lib", "fill"))
    project.write({"fill.json": kernel_spec("fill", axes=[{"name": "N", "values": [1, 7, 2]}])})
    compiled = set(project.compiled())
    assert len(compiled & units) == 1 and compiled - units - {"main.c"} == {"fill_table.c"}
    assert b"_Z4fillILi7EEvPi" in (project.binary / "liblib.so").read_bytes()

    project.write({"bias.h": "#define BIAS 1\n"})
    assert set(project.compiled()) == units


def test_make_with_a_forced_include_a_launch_rule_and_an_object_library(project):
    project.write({"first.h": "inline __device__ float3 first() { return make_float3(1, 2, 3); }"})
    configure(project, """
        set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "'${CMAKE_SOURCE_DIR}/logger'")
        add_library(lib OBJECT)
        target_compile_options(lib PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-include first.h>")
        instgen_add(lib SPEC fill.json MODE device UNITS 1 PRIVATE_VARIABLES)
        add_executable(app main.c)
        target_link_libraries(app lib)""", generator="Unix Makefiles")
    assert "warning" not in project.build()
    assert run(project.binary / "app").stdout in OK_OR_LOAD_FAILED
    [unit] = [line for line in launched(project) if " -fatbin " in line]
    assert unit.split()[0].endswith("nvcc")


def test_rules_for_architectures_hold_and_ptx_alone_will_do(project):
    project.write({"rules.json": kernel_spec("fill", rules=[
        {"name": "old", "when": "N == 1", "architectures": ["75"]},
        {"name": "hopper", "when": "N == 2", "architectures": ["90a"]}])})
    configure(project, "add_executable(app main.c)\ninstgen_add(app SPEC rules.json MODE device)",
              "-DCMAKE_CUDA_ARCHITECTURES=75-virtual;90a-real", "-DCMAKE_CUDA_FLAGS=-no-compress")
    project.build()
    assert run(project.binary / "app").stdout in OK_OR_LOAD_FAILED
    objects = [path.read_bytes() for path in project.binary.rglob("fill_u*.o")]
    assert sorted([text in content for text in (b"fillILi1", b".target sm_75", b"-arch sm_90a")]
                  for content in objects) == [[False, False, True], [True, True, False]]


@pytest.mark.parametrize("setting", [
    "set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION ON)",
    'set(CMAKE_CUDA_FLAGS "-rdc true")'])
def test_a_separable_target_is_refused(project, setting):
    body = f"add_executable(app main.c)\ninstgen_add(app SPEC fill.json MODE device)\n{setting}"
    assert "device has no device link" in configure(project, body, status=1)


def test_a_project_with_no_language_but_cuda(project):
    project.write({"main.cu": MAIN.replace(".N = 1", "1")})
    configure(project, """
        add_executable(app main.cu)
        instgen_add(app SPEC fill.json MODE device UNITS 1 PRIVATE_VARIABLES MEMORY 8G)""",
              languages="CUDA")
    assert "warning" not in project.build()
    assert run(project.binary / "app").stdout in OK_OR_LOAD_FAILED


def test_a_cross_build_makes_objects_for_the_targets_processor(project):
    configure(project, """
        set(CMAKE_SYSTEM_PROCESSOR aarch64)
        add_library(lib STATIC)
        instgen_add(lib SPEC fill.json MODE device UNITS 1)""")
    project.build("--target", "lib.fill.units")
    [unit] = project.binary.rglob("fill_u*.o")
    assert "AArch64" in run("readelf", "-h", unit).stdout
