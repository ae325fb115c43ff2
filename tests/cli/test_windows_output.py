"""Output that was generated here builds on Windows. MSVC's branches are compiled by clang-cl, over
stand-ins for MSVC's headers. The tests that run a program need mingw-w64 and Wine."""

import collections
import json
import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, needs_nvcc, needs_program, run, write
from wine import MINGW, needs_wine, wine

needs_clang = needs_program("clang")
SOURCES = Path(__file__).parent / "windows"
CRT = "errno intrin io stdio stdlib string".split()
# What clang-cl takes and MSVC does not.
GNU = r"__attribute__|__builtin_(?!va_)\w+|__atomic_\w+|__asm__|__extension__|__thread\b|__typeof__|__int128|pragma GCC"

HEADER = """\
#pragma once
template <class T, int N> T scale(T value) { return T(value * N); }
"""
SPEC = {"version": 1, "name": "scaled", "language": "c++", "include": ["scale.hpp"], "function": "scale<@T@, @N@>",
        "axes": [{"name": "T", "types": ["int", "float"]}, {"name": "N", "values": [2, 3, 4]}],
        "rules": [{"name": "small", "when": "N == 4", "use": {"N": "3"}}]}
MAIN = """\
#include "scaled.h"
#include <stdio.h>

int main(void) {
    scaled_key key = {scaled_T_int, 4};
    int value = 5, result = 0;
    float wrong = 5;
    for (int i = 0; i < 20000; i++)
        scaled_call(&key, INSTGEN_BYTES(result), INSTGEN_BYTES(value));
    printf("%d %d\\n", result, scaled_call(&key, INSTGEN_BYTES(result), INSTGEN_BYTES(wrong)));
    key.N = 7;
    char text[200];
    scaled_explain(&key, text, sizeof text);
    printf("%d %s\\n", scaled_call(&key, INSTGEN_BYTES(result), INSTGEN_BYTES(value)), text);
    return 0;
}
"""
TYPED = """\
#include "scaled.hpp"
#include "scaled_extern.hpp"

int class_of(float value) { return INSTGEN_BYTES(value).type_class; }
"""


@pytest.fixture(scope="module")
def output(instgen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    write(folder / "scale.hpp", HEADER)
    write(folder / "main.c", MAIN)
    write(folder / "typed.cpp", TYPED)
    instgen("generate", write(folder / "spec.json", SPEC), "-o", folder, "--units", 1, "--export")
    for name in CRT:
        write(folder / f"crt/{name}.h", f'#include "{SOURCES}/crt.h"\n')
    # Of the C++ library, the output uses only <type_traits>, which needs no system.
    write(folder / "crt/features.h", "#define __GLIBC_PREREQ(major, minor) 0\n")
    for name in "bits/wordsize.h", "bits/timesize.h":
        write(folder / "crt" / name, "")
    return folder


def system_folders(output):
    search = run("g++", "-E", "-v", "-xc++", "/dev/null").stderr
    return [output / "crt", *re.findall(r"^ (\S*/c\+\+/?\S*)$", search, re.M)]


def clang_cl(output, *arguments, **options):
    """Without __clang__, the output takes the branches that MSVC itself takes."""
    folders = system_folders(output)
    return run("clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "-U__clang__", "-D__STRICT_ANSI__",
               "/W4", "/WX", "/GS-", "/Zl",
               "-Wno-unused-command-line-argument", "/clang:-ffreestanding", *(f"-imsvc{path}" for path in folders),
               f"-I{output}", *arguments, cwd=output, **options)


def check_for_msvc(output, source, language):
    clang_cl(output, language, "/Zs", "--", source)
    parts = re.split(r'^#(?:line)? \d+ "(.*)".*$', clang_cl(output, language, "/E", "--", source).stdout, flags=re.M)
    own = "".join(text for path, text in zip(parts[1::2], parts[2::2]) if not path.startswith("/usr/"))
    assert "instgen" in own
    assert not re.findall(GNU, own)


@needs_clang
@pytest.mark.parametrize("source, language", [
    ("scaled_table.c", "/TC"), ("scaled_table.c", "/TP"), ("main.c", "/TC"),
    ("typed.cpp", "/TP"), ("scaled_u000.cpp", "/TP")])
def test_host_output_has_no_gnu_extension_for_msvc(output, source, language):
    check_for_msvc(output, source, language)


@needs_clang
def test_a_unit_with_a_signature_has_no_gnu_extension_for_msvc(instgen, output):
    spec = write(output / "signature.json", {**SPEC, "name": "typed", "signature": "@T@(@T@)"})
    instgen("generate", spec, "-o", output / "signature", "--units", 1)
    check_for_msvc(output, "signature/typed_u000.cpp", "/TP")


@needs_clang
def test_a_large_table_of_kernels_has_no_gnu_extension_for_msvc(output):
    check_for_msvc(output, ROOT / "generated/ivfpq_scan/ivfpq_scan_table.c", "/TC")


@needs_clang
@needs_nvcc
def test_device_mode_says_that_it_needs_linux(instgen, output, tmp_path):
    instgen("generate", ROOT / "tests/cuda/launch_kernels.json", "-o", tmp_path,
            "--mode", "device", "--arch", 80, "--no-clang")
    said = clang_cl(output, "/Zs", "--", tmp_path / "report_table.c", status=1).stderr
    assert "work on Linux only" in re.search("error.*", said)[0]


@needs_clang
@needs_program("lld-link")
def test_instgen_add_reads_the_flags_of_clang_cl(instgen_path, output, tmp_path):
    write(tmp_path / "scale.hpp", HEADER)
    write(tmp_path / "spec.json", {**SPEC, "rules": [{"name": "fits", "require": "N <= macro(MOST)"}]})
    write(tmp_path / "CMakeLists.txt", f"""\
cmake_minimum_required(VERSION 3.22)
project(user CXX)
add_subdirectory("{ROOT}" instgen)
add_library(user OBJECT)
target_compile_options(user PRIVATE /DMOST=3 /WX /std:c++17)
instgen_add(user SPEC spec.json)
""")
    (tmp_path / "clang-cl").symlink_to(shutil.which("clang"))
    flags = " ".join(f"-imsvc{folder}" for folder in system_folders(output))
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen_path}",
        "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_CXX_COMPILER={tmp_path}/clang-cl",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        "-DCMAKE_LINKER=lld-link", f"-DCMAKE_CXX_FLAGS=/clang:-ffreestanding -D__STRICT_ANSI__ {flags}",
        env={"CPLUS_INCLUDE_PATH": ":".join(map(str, system_folders(output)))})
    run("cmake", "--build", tmp_path / "build")
    table = next((tmp_path / "build").rglob("scaled_table.c")).read_text()
    assert "scale<int, 3>" in table and "scale<int, 4>" not in table


@needs_wine
@pytest.mark.parametrize("compiler", ["mingw", pytest.param("clang-cl", marks=needs_clang)])
def test_a_program_calls_explains_and_records(output, tmp_path, compiler):
    sources = ["main.c", "scaled_table.c", "scaled_u000.cpp"]
    if compiler == "clang-cl":
        clang_cl(output, "/O2", "/c", "/GR-", "/Gs99999", "/Zc:threadSafeInit-", *sources)
        sources = [str(Path(source).with_suffix(".obj")) for source in sources]
        sources += [write(tmp_path / "float.c", "int _fltused;\n"), "-fuse-ld=lld", f"-B{tmp_path}"]
        (tmp_path / "ld.lld").symlink_to(shutil.which("ld.lld") or pytest.skip("no ld.lld on PATH"))
    run(f"{MINGW}-gcc", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-static", "-I.", *sources,
        "-o", tmp_path / "main.exe", cwd=output)
    write(tmp_path / "profile", "")
    for _ in range(2):
        lines = wine(tmp_path / "main.exe", cwd=tmp_path, env={"INSTGEN_PROFILE": "profile"}).stdout.splitlines()
    assert lines[0] == "15 8"
    assert lines[1].startswith("1 ") and "7" in lines[1]
    calls = collections.Counter()
    for line in map(json.loads, (tmp_path / "profile").read_text().splitlines()):
        calls[line["row"]["N"]] += line["calls"]
    assert calls == {"4": 40002, "7": 2}
