"""instgen_defer(), and MODE deferred. None of this needs a GPU."""

import json
import re

import pytest

from project import flat, kernel_spec
from support import needs_nvcc, run

pytestmark = needs_nvcc

KERNELS = """\
#pragma once
template <int N> __global__ void fill(int *out) { *out = N; }
template <int N> void start(int *out) { fill<N + 10><<<1, 1>>>(out); }
"""
MAIN = """\
#include "fill.h"
#include <stdio.h>
int main(void) {
    fill_key key = {.N = 1};
    instgen_entry entry;
    int status = fill_find(&key, &entry);
    return printf("%d %d", status, instgen_defer_precompile(NULL, 80)) < 0;
}
"""


def profile_of(*kernels):
    return "".join(json.dumps({"version": 1, "spec": "instgen_defer", "calls": 1, "row": {"kernel": name}}) + "\n"
                   for name in kernels)


def configure(project, body, *options, **settings):
    start = {key: value for key, value in kernel_spec("start").items() if key != "kernel"}
    project.write({"kernels.cuh": KERNELS, "main.c": MAIN, "fill.json": kernel_spec("fill"),
                   "start.json": {**start, "function": "start<@N@>"},
                   **{f"{name}.cu": f'extern "C" __global__ void {name}() {{}}\n' for name in "abc"}})
    return project.configure(body, "-DCMAKE_CUDA_ARCHITECTURES=80-real", "-DINSTGEN_NO_CLANG=ON", *options,
                             languages="C CUDA", **settings)


def kernels(instgen, path, cache):
    """How many deferred kernels a binary has that are not prelinked, and how many that are."""
    said = instgen("precompile", path, "--arch", "80", env={"INSTGEN_JIT_CACHE": cache}).stdout
    counts = {what: int(count) for count, what in re.findall(r"(\d+) (compiled|cached|prelinked)", said)}
    return counts["compiled"] + counts["cached"], counts.get("prelinked", 0)


def test_specs_of_each_kind_and_ordinary_files_in_an_object_library(project, instgen, tmp_path):
    project.write({"run.profile": profile_of("_Z4fillILi11EEvPi")})
    configure(project, """
        add_library(parts OBJECT a.cu b.cu)
        instgen_defer(parts EXCLUDE b.cu)
        instgen_add(parts SPEC fill.json MODE deferred UNITS 1)
        instgen_add(parts SPEC start.json MODE deferred UNITS 1 PROFILE run.profile)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE parts)""")
    assert "compiled whole" not in project.build()
    assert kernels(instgen, project.binary / "app", tmp_path / "cache") == (1 + 2 + 1, 1)
    assert run(project.binary / "app", env={"INSTGEN_JIT_CACHE": tmp_path / "cache"}).stdout == "0 0"
    assert project.compiled() == []
    project.write({"run.profile": profile_of("_Z4fillILi11EEvPi", "_Z4fillILi12EEvPi")})
    assert len(project.compiled()) == 1
    assert kernels(instgen, project.binary / "app", tmp_path / "cache") == (3, 2)


def test_sources_chooses_files_for_one_target_and_make_notices_options(project, instgen, tmp_path):
    project.write({"run.profile": profile_of("a")})
    body = """
        add_library(some SHARED a.cu b.cu)
        instgen_defer(some SOURCES a.cu %s)
        add_library(other STATIC EXCLUDE_FROM_ALL a.cu)"""
    configure(project, body % "", generator="Unix Makefiles")
    project.build()
    assert kernels(instgen, project.binary / "libsome.so", tmp_path / "cache") == (1, 0)
    assert "INSTGEN_DEFER" not in (project.binary / "CMakeFiles/other.dir/flags.make").read_text()
    configure(project, body % "PROFILE run.profile", generator="Unix Makefiles")
    project.build()
    assert kernels(instgen, project.binary / "libsome.so", tmp_path / "cache") == (0, 1)


def test_a_device_link_passes_deferred_objects_by(project):
    project.write({"empty.c": "void a(void);\nint main(int argc, char **argv) { if (argc > 9) a(); }\n"})
    configure(project, """
        add_library(lazy STATIC a.cu)
        instgen_defer(lazy)
        add_executable(app empty.c b.cu)
        set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION ON)
        instgen_defer(app)
        target_link_libraries(app PRIVATE lazy)""")
    assert "b.cu is compiled whole: its device code is relocatable" in project.build()
    run(project.binary / "app")


@pytest.mark.parametrize("call, message", [
    ("instgen_defer(none)", "there is no such target"),
    ("instgen_defer(lib STRIP)", "STRIP and COVERAGE need a PROFILE"),
    ("instgen_defer(lib FILES a.cu)", "unknown argument 'FILES'"),
    ("instgen_defer(lib SOURCES)", "SOURCES needs a value"),
    ("instgen_defer(lib EXCLUDE c.cu)", "c.cu is not a source of the target"),
    ("instgen_defer(lib PROFILE none)", "cannot read the profile"),
    ("instgen_defer(lib)\ninstgen_defer(lib)", "called for this target already"),
    ("instgen_add(lib SPEC fill.json STRIP)", "STRIP needs MODE deferred")])
def test_bad_calls(project, call, message):
    assert message in flat(configure(project, f"add_library(lib a.cu)\n{call}", status=1))
