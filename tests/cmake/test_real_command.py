"""The build's first step generates with the real compile command, whatever configure could estimate."""

import json
import re

import pytest

from project import APP, CMAKE, HEADER, kernel_spec, spec_with
from support import needs_nvcc, needs_program, run

INVALID = -2
GENERATORS = pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
SPEC = spec_with(prune_static_asserts=True)


def two_needs(condition):
    """A header in which N=2 compiles only under a condition. No unit can assert the verdict."""
    return (f"#if {condition}\n#define HAS_TWO true\n#else\n#define HAS_TWO false\n#endif\n" +
            HEADER.replace("{ return", '{ static_assert(N != 2 || HAS_TWO, "no two"); return'))


@GENERATORS
def test_one_build_takes_every_setting_and_the_units_that_follow_from_it(project, generator):
    macros = "LOUD ADDED IMPORTED FROM_FILE FROM_SHELL PER_CONFIG __SSP_ALL__".split()
    project.write({
        "value.hpp": two_needs(" && ".join(f"defined({name})" for name in macros)),
        "demo.json": {**SPEC, "rules": [{"name": "own", "when": "N == 2", "flags": ["-DBIAS=50", "-O1"]}]},
        "flags.txt": "-DFROM_FILE",
        "dep/CMakeLists.txt": """
            add_library(local INTERFACE IMPORTED)
            target_compile_definitions(local INTERFACE IMPORTED)
            add_library(dep INTERFACE)
            target_link_libraries(dep INTERFACE local)"""})
    project.configure(APP + """
        add_subdirectory(dep)
        target_link_libraries(app dep)
        add_definitions("-DOTHER -DADDED")
        set_property(TARGET app PROPERTY COMPILE_FLAGS "`echo -DFROM_SHELL`")
        target_compile_definitions(app PRIVATE $<UPPER_CASE:loud> "$<$<IN_LIST:$<CONFIG>,Debug>:PER_CONFIG>")
        target_compile_options(app PRIVATE "@${CMAKE_SOURCE_DIR}/flags.txt" -fstack-protector-all -O1)
        instgen_add(app SPEC demo.json UNITS 1)""", "-DCMAKE_BUILD_TYPE=Debug", generator=generator)
    assert len(project.units()) == 1
    assert project.ask(2) == 452 and len(project.units()) == 2
    project.reconfigure()
    assert project.compiled() == []
    project.write({"flags.txt": "-UFROM_FILE"})
    assert project.ask(2) == INVALID


def test_an_edit_of_a_file_of_flags_compiles_the_units_again(project):
    project.write({"flags.txt": "-DBIAS=50"})
    project.configure(APP + """
        target_compile_options(app PRIVATE "@${CMAKE_SOURCE_DIR}/flags.txt")
        instgen_add(app SPEC demo.json UNITS 1)""")
    assert project.ask(2) == 452
    project.write({"flags.txt": "-DBIAS=60"})
    assert project.ask(2) == 462


@GENERATORS
def test_a_header_that_the_build_writes_stops_it_only_if_rows_change(project, generator):
    project.write({"value.hpp": '#if __has_include(<made.hpp>)\n#include <made.hpp>\n#endif\n' + two_needs("TWO"),
                   "demo.json": SPEC, "made.in": "#define TWO 1\n"})
    project.configure(APP + """
        add_custom_command(OUTPUT made.hpp DEPENDS made.in
                           COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/made.in made.hpp)
        target_sources(app PRIVATE made.hpp)
        target_include_directories(app PRIVATE ${CMAKE_BINARY_DIR})
        instgen_add(app SPEC demo.json UNITS 1)""", generator=generator)
    assert "was written during this build" in project.build(status=None)
    assert project.ask(2) == 402
    project.write({"made.in": "#define TWO 2\n"})
    assert project.ask(2) == 402


@GENERATORS
def test_headers_that_only_the_real_command_finds_wait_for_the_build(project, generator):
    project.write({"value.hpp": "#include <extra.hpp>\n" + HEADER, "extra/extra.hpp": ""})
    assert "the build will try again with the real compile command" in project.configure(APP + """
        target_include_directories(app PRIVATE "${CMAKE_SOURCE_DIR}/$<LOWER_CASE:EXTRA>")
        instgen_add(app SPEC demo.json UNITS 1 MEMORY 64G)""", generator=generator)
    assert project.ask(1) == 401
    assert "try again" not in project.reconfigure()


@GENERATORS
def test_an_error_stops_only_its_target_and_any_remedy_takes_effect(project, generator):
    body = APP + "add_library(other STATIC main.c)\ninstgen_add(app SPEC demo.json UNITS 1)\n"
    project.configure(body, generator=generator)
    project.build()
    project.write({"value.hpp": '#include "new.hpp"\n' + HEADER, "new.hpp": "#error unfinished\n"})
    project.build("--target", "other")
    assert "new.hpp:1:2: unfinished" in project.build(status=None)
    project.write({"new.hpp": "#ifndef READY\n#error not ready\n#endif\n"})
    assert "new.hpp:2:2: not ready" in project.build(status=None)
    lists = project.source / "CMakeLists.txt"
    lists.write_text(lists.read_text() + "target_compile_definitions(app PRIVATE $<UPPER_CASE:ready>)")
    assert project.ask(1) == 401


def test_each_configuration_gets_its_own_rows(project):
    project.write({"demo.json": SPEC, "value.hpp": two_needs("!defined(NDEBUG)")})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)", generator="Ninja Multi-Config")
    for config, result in ("Release", INVALID), ("Debug", 402), ("Release", INVALID):
        project.build("--config", config)
        assert int(run(project.binary / config / "app", 2).stdout) == result


@pytest.mark.parametrize("compiler, keyword", [("g++", ""), *(
    pytest.param("clang++", keyword, marks=needs_program("clang++")) for keyword in ("", "EXPORT"))])
def test_a_precompiled_header_counts_before_and_after_it_is_compiled(project, compiler, keyword):
    project.write({"demo.json": SPEC, "value.hpp": two_needs("defined(EARLY)"), "early.hpp": "#define EARLY\n"})
    project.configure(APP + "target_precompile_headers(app PRIVATE early.hpp)\n"
                      f"instgen_add(app SPEC demo.json UNITS 1 {keyword})", f"-DCMAKE_CXX_COMPILER={compiler}")
    assert project.ask(2) == 402
    project.write({"early.hpp": "#define LATE\n"})
    assert project.ask(2) == INVALID


def test_a_macro_of_a_script_that_wraps_the_compiler_counts(project):
    project.write({"demo.json": SPEC, "value.hpp": two_needs("WRAPPED == 7"),
                   "wrapper": '#!/bin/sh\nexec g++ -DWRAPPED=7 "$@"\n'})
    (project.source / "wrapper").chmod(0o755)
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)", f"-DCMAKE_CXX_COMPILER={project.source}/wrapper")
    assert project.ask(2) == 402


@GENERATORS
@pytest.mark.parametrize("language", ["CXX", pytest.param("CUDA", marks=needs_nvcc)])
def test_a_right_estimate_costs_no_parse_and_no_configure(project, generator, language):
    project.write({"kernels.cuh": "template <int N> __global__ void demo() {}", "inc/a.h": "", "sys/b.h": "",
                   **({"demo.json": kernel_spec("demo")} if language == "CUDA" else {})})
    project.configure(f"""
        add_library(base INTERFACE)
        target_include_directories(base INTERFACE inc)
        target_include_directories(base SYSTEM INTERFACE sys)
        add_definitions(-DONE=1)
        add_library(lib SHARED)
        target_link_libraries(lib PRIVATE base)
        target_compile_features(lib PRIVATE cxx_std_20)
        instgen_add(lib SPEC demo.json DEFINITIONS TWO {"MODE deferred" * (language == "CUDA")})""",
                      "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CUDA_ARCHITECTURES=80", generator=generator,
                      languages="C CXX" + " CUDA" * (language == "CUDA"))

    def state():
        files = [*project.binary.glob("CMakeFiles/instgen-cache/*"), *project.output("lib").iterdir()]
        return {file.name: file.stat().st_mtime_ns for file in files}

    before = state()
    assert "Configuring" not in project.build("--target", "lib.demo.confirm")
    assert state() == before and list(project.binary.glob("CMakeFiles/instgen/*.stamp"))
    if generator == "Ninja":
        assert "no work to do" in project.build("--target", "lib.demo.confirm", "--", "-n")


@needs_nvcc
def test_nvccs_environment_at_build_time_reaches_the_table_and_the_jit_rows(project, instgen, monkeypatch):
    project.write({"kernels.cuh": "template <int N> __global__ void demo() {}", "demo.json": kernel_spec("demo")})
    project.configure('add_library(app STATIC)\ninstgen_add(app SPEC demo.json JIT ONLY "N == 1" NO_CLANG)',
                      "-DCMAKE_CUDA_ARCHITECTURES=80-real", languages="C CUDA")
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "--fmad=false -gencode=arch=compute_75,code=sm_86")
    project.build()
    assert json.loads((project.output() / "demo.manifest.json").read_text())["units"][0]["architectures"] == [
        "80-real", "86-real"]
    assert "--fmad=false" in (project.output() / "demo_u000.cu").read_text()
    cache = project.binary / "kernels"
    instgen("precompile", project.binary / "libapp.a", "--arch", 80, env={"INSTGEN_JIT_CACHE": cache})
    assert any(b"-fmad=false" in path.read_bytes() for path in cache.iterdir())


def test_builds_with_different_rows_share_a_layout_in_peace(project):
    project.write({"demo.json": spec_with(rules=[{"name": "debug", "when": "N == 2", "require": "!defined(NDEBUG)"}])})
    layouts = set()
    for config in "Debug", "Release":
        project.binary = project.binary.with_name(config)
        project.configure(APP + "instgen_add(app SPEC demo.json UNITS 2 LAYOUT rows.json)",
                          f"-DCMAKE_BUILD_TYPE={config}")
        layouts.add((project.source / "rows.json").read_text())
    assert len(layouts) == 1


@pytest.mark.parametrize("arguments", ["", "MEMORY 16G"])
@pytest.mark.parametrize("setting, value", [("COMPILE_DEFINITIONS", "BIAS=50"), ("COMPILE_OPTIONS", "-DBIAS=50"),
                                            ("INCLUDE_DIRECTORIES", "/usr/include")])
def test_a_setting_of_one_unit_is_ignored_with_a_warning(project, setting, value, arguments):
    body = APP + f"instgen_add(app SPEC demo.json UNITS 2 DEFINITIONS KEPT {arguments})\n"
    assert "is ignored" not in project.configure(body)
    said = project.configure(body + 'set_property(SOURCE "${CMAKE_BINARY_DIR}/app.instgen/demo/demo_u001.cpp" '
                             f"PROPERTY {setting} {value})")
    assert f"{setting} of" in said and f"demo_u001.cpp is ignored ({value})" in said
    assert [project.ask(n) for n in (1, 2)] == [401, 402]


def test_a_build_that_cannot_have_the_step_says_so(project):
    assert "the rows rest on an estimate" in project.configure(
        APP + "instgen_add(app SPEC demo.json UNITS 1)", "-DCMAKE_SUPPRESS_REGENERATION=ON")
    assert project.ask(1) == 401


@needs_program("clang++")
def test_a_project_with_old_policies_compiles_the_table_as_cxx_without_a_warning(project):
    project.configure("cmake_policy(SET CMP0119 OLD)\nadd_library(app STATIC)\n"
                      "target_compile_options(app PRIVATE -Werror)\ninstgen_add(app SPEC demo.json NO_CLANG UNITS 1)",
                      "-DCMAKE_CXX_COMPILER=clang++", languages="CXX")
    assert "demo_table.c" in project.compiled()


def test_learn_finds_objects_with_short_names(project):
    if tuple(map(int, re.findall(r"\d+", run(CMAKE, "--version").stdout)[:2])) < (4, 2):
        pytest.skip("needs CMake 4.2")
    project.write({"demo.costs.json": {"version": 1, "name": "demo",
                                       "costs": {"host": {"units": {"value.hpp": 0.001}, "row": 1}}}})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 2)", "-DCMAKE_INTERMEDIATE_DIR_STRATEGY=SHORT")
    assert "learned 6 rows from 2 units" in project.build("--target", "app.demo.learn")
