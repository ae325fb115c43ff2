"""CUDA specs: linking in each of nvcc's modes, and architectures. None of this needs a GPU."""

import re

import pytest

from project import kernel_spec
from support import needs_nvcc, run

pytestmark = needs_nvcc

KERNELS = """\
#pragma once
template <int N> __global__ void fill(int *out) { *out = N; }
template <int N> __global__ void add(int *out) { *out += N; }
"""

CALLER = """\
#include "fill.h"
int ask_fill(int n) {
    fill_key fill = {.N = n};
    instgen_entry entry;
    return fill_find(&fill, &entry);
}
"""


def images(command):
    """The code that an nvcc command line asks for."""
    return {image for codes in re.findall(r",code=(\S+)", command)
            for image in re.findall(r"(?:sm|compute)_\w+", codes)}


def nvcc_images(command, folder):
    """The code that nvcc says it would put into the fatbin."""
    steps = run("sh", "-c", f"{command} --dryrun", cwd=folder).stderr
    return set(re.findall(r"kind=(elf|ptx),sm=(\w+)", steps))


def table_images(table):
    """The code that each group of rows has, as its table believes; the smallest group first."""
    image = re.compile(r"(\d+), (?:'(.)'|0), (\w+), (\w+)")
    return sorted(({(kind, number + suffix) for number, suffix, *flags in image.findall(line)
                    for kind, flag in zip(("elf", "ptx"), flags) if flag == "true"}
                   for line in re.findall(r"images_\d+\[\] = .*", table.read_text())), key=len)


def test_two_specs_link_without_warnings_by_default_with_extern_stubs_and_with_rdc(project):
    project.write({"kernels.cuh": KERNELS, "ask.c": CALLER,
                   "ask_add.c": CALLER.replace("fill", "add"),
                   "fill.json": kernel_spec("fill"), "add.json": kernel_spec("add")})
    body = """
        add_link_options($<HOST_LINK:LINKER:-z,defs>)
        foreach(mode plain stubs rdc)
          add_library(${mode} SHARED ask.c)
          instgen_add(${mode} SPEC fill.json UNITS 1)
        endforeach()
        # Only a separable build can suffer from two specs in one target.
        instgen_add(rdc SPEC add.json UNITS 1)
        target_sources(rdc PRIVATE ask_add.c)
        target_compile_options(stubs PRIVATE
          $<$<COMPILE_LANGUAGE:CUDA>:-static-global-template-stub=false>)
        set_property(TARGET rdc PROPERTY CUDA_SEPARABLE_COMPILATION ON)"""
    assert not project.configure(body, "-DCMAKE_CUDA_ARCHITECTURES=80-real", languages="C CUDA")
    output = project.build()
    assert "warning" not in output.lower() and "cmake_device_link" in output
    for mode in ("plain", "stubs", "rdc"):
        library = project.binary / f"lib{mode}.so"
        assert "void fill<2>" in run("nm", "-C", library).stdout
        assert "fill<2>" not in run("nm", "-DC", library).stdout
    assert "void add<2>" in run("nm", "-C", project.binary / "librdc.so").stdout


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
    assert "rule 'hopper' omits 1 row" in project.reconfigure("-DCMAKE_CUDA_ARCHITECTURES=80",
                                                              "-DINSTGEN_NO_CLANG=ON")


@pytest.mark.parametrize("architectures, flags", [
    ("all", ""), ("all-major", ""), ("native", ""),
    ("75-virtual;80-real;90a;100f-real;120a-virtual", ""),
    ("OFF", "-gencode arch=compute_80,code=[sm_80,compute_80] -arch=sm_90a"),
    ("80-real", "--generate-code=arch=compute_90,code=sm_90")])
def test_the_table_knows_exactly_the_images_that_nvcc_makes(project, architectures, flags):
    project.write({"kernels.cuh": KERNELS, "fill.json": kernel_spec("fill", rules=[
        {"name": "all-but-one", "when": "N == 2", "architectures": ["75", "80", "100+"]}])})
    # With no GPU, nvcc takes its default for `native`, and CMake must be told to go on.
    output = project.configure(f"""
        set(CMAKE_CUDA_ARCHITECTURES_NATIVE 75)
        add_library(lib STATIC)
        set_property(TARGET lib PROPERTY CUDA_ARCHITECTURES {architectures})
        target_compile_options(lib PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:{flags}>")
        instgen_add(lib SPEC fill.json NO_CLANG)""", languages="C CUDA")
    assert output == ""
    known = table_images(project.output("lib", "fill") / "fill_table.c")
    made = images_of_units(project, "fill")
    assert known[-1] == made[-1] != set()
    assert known[0] == made[0]


def images_of_units(project, name):
    """What nvcc makes of each unit when the build runs it, with its launchers; the smallest first."""
    commands = run("ninja", "-C", project.binary, "-t", "commands").stdout.splitlines()
    return sorted((nvcc_images(command, project.binary) for command in commands
                   if re.search(rf" -c .*/{name}_u\d+\.cu", command)), key=len)


@pytest.mark.parametrize("setting", [
    'set(CMAKE_CUDA_ARCHITECTURES "75;90a-real")',
    'set(CMAKE_CUDA_ARCHITECTURES OFF)\nset(CMAKE_CUDA_FLAGS "-arch=sm_75 -gencode arch=compute_90a,code=sm_90a")'],
    ids=["property", "flags"])
def test_a_call_s_own_architectures_replace_the_target_s(project, setting):
    project.write({"kernels.cuh": KERNELS, "add.json": kernel_spec("add"), "fill.json": kernel_spec(
        "fill", rules=[{"name": "hopper", "when": "N == 2", "architectures": ["90"]}])})
    project.configure(f"""{setting}
        add_library(lib STATIC)
        instgen_add(lib SPEC fill.json NO_CLANG ARCHITECTURES 8.0 9.0+PTX)
        instgen_add(lib SPEC add.json NO_CLANG UNITS 1)""", languages="C CUDA")
    hopper = {("elf", "90"), ("ptx", "90")}
    known = table_images(project.output("lib", "fill") / "fill_table.c")
    assert images_of_units(project, "fill") == known == [hopper, hopper | {("elf", "80")}]
    assert images_of_units(project, "add") == [{("elf", "75"), ("ptx", "75"), ("elf", "90a")}]


@pytest.mark.parametrize("arguments, message", [
    ("fill.json ARCHITECTURES", "ARCHITECTURES needs a value"), ('fill.json ARCHITECTURES ""', "needs a value"),
    ("fill.json ARCHITECTURES 9", "saw '9'"), ("demo.json ARCHITECTURES 90", "ARCHITECTURES needs a CUDA spec")])
def test_architectures_that_cannot_be_meant_are_refused(project, arguments, message):
    project.write({"fill.json": kernel_spec("fill")})
    assert message in project.configure(f"add_library(lib STATIC)\ninstgen_add(lib SPEC {arguments})",
                                        languages="C CXX CUDA", status=1)
