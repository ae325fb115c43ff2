"""The generator for Windows, run by Wine, agrees with the one for Linux. scripts/platforms.sh prepares
the folder $INSTGEN_WINDOWS with instgen.exe, libclang, CMake, Ninja and a compiler."""

import functools
import os
import shutil
from pathlib import Path

import pytest

from support import ROOT, run, write
from wine import MINGW, needs_wine, wine

TOOLS = Path(os.environ.get("INSTGEN_WINDOWS", ""))
pytestmark = [needs_wine, pytest.mark.skipif(not (TOOLS / "bin/instgen.exe").is_file(), reason="no $INSTGEN_WINDOWS")]

LINKED = ROOT / "templates/kernels/knn_filtered.json"
HEADER = """\
#pragma once
struct pair { long a, b; };
template <class T, int N> int f() { static_assert(N != 3, "three is odd"); return sizeof(T) * N * FACTOR; }
"""


def spec_with(*values):
    return {"version": 1, "name": "s", "language": "c++", "include": ["f.hpp"], "function": "f<@T@, @N@>",
            "axes": [{"name": "T", "types": ["pair", "char"]}, {"name": "N", "values": values}],
            "rules": [{"name": "small", "require": "sizeof(T) * N <= 16"}]}


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "a bé/f.hpp", HEADER)
    write(tmp_path / "a bé/s.json", spec_with(1, 2, 4))
    return tmp_path / "a bé"


@pytest.fixture
def windows(folder):
    """Runs one of the programs of TOOLS."""
    variables = {"WINEPATH": on_windows(TOOLS / "bin"), "XDG_CACHE_HOME": on_windows(folder.parent / "cache")}
    return functools.partial(wine, cwd=folder, env=variables)


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_the_output_is_the_same_as_on_linux(instgen, windows, folder, encoding):
    text = (ROOT / "specs/examples/host/vector_distance.json").read_text().replace("a step", "é€😀 a step")
    write(folder / "v.json", text.replace("\n", "\r\n").encode(encoding))
    shutil.copy(ROOT / "specs/examples/host/distance.hpp", folder)
    options = "--no-clang", "--jobs", 2
    instgen("generate", "v.json", "-o", "linux/out", *options, cwd=folder)
    windows("instgen", "generate", ".\\v.json", "-o", "windows\\out", *options)
    assert files_of(folder / "windows/out") == files_of(folder / "linux/out")
    windows("instgen", "generate", on_windows(folder / "v.json"), "-o", on_windows(folder / "windows/out"),
            "--check", *options)
    for command in ["plan", "v.json", "--jobs", 2], ["explain", "v.json", "T=double", "Metric=squared_l2", "Unroll=8"]:
        assert windows("instgen", *command, "--no-clang").stdout == instgen(*command, "--no-clang", cwd=folder).stdout


def test_facts_are_those_of_windows_and_follow_an_edit(windows, folder):
    command = "instgen", "generate", "s.json", "-o", "out", "-DFACTOR=1"
    assert "5 built" in windows(*command).stdout  # a long has 4 bytes
    write(folder / "f.hpp", HEADER.replace("long", "long long"))
    assert "4 built" in windows(*command).stdout


def test_check_finds_the_rows_that_do_not_compile(windows, folder):
    windows("instgen", "check", "s.json", "-DFACTOR=1")
    write(folder / "s.json", spec_with(1, 2, 3))
    result = windows("instgen", "check", "s.json", "-DFACTOR=1", status=1)
    assert "three is odd" in result.stdout + result.stderr


@pytest.mark.parametrize("words", ["audit x", "defer -- nvcc", "calibrate s.json", "generate s.json -o out --jit",
                                   "generate s.json -o out --mode device", "generate s.json -o out --mode deferred"])
def test_what_needs_linux_says_so(windows, words):
    assert "works on Linux only" in windows("instgen", *words.split(), status=2).stderr


def test_a_linked_axis_says_that_it_needs_linux(windows):
    assert "works on Linux only" in windows("instgen", "plan", on_windows(LINKED), "--no-clang", status=2).stderr


def test_instgen_add_builds_and_follows_a_header(windows, folder):
    write(folder / "CMakeLists.txt", """\
cmake_minimum_required(VERSION 3.22)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(user C CXX)
add_subdirectory("${INSTGEN_SOURCE}" instgen)
add_library(user STATIC main.c)
target_compile_definitions(user PRIVATE FACTOR=10)
instgen_add(user SPEC s.json)
""")
    write(folder / "main.c", """\
#include "s.h"
int main(void) {
    s_key key = {s_T_pair, 2};
    int result = 1;
    s_call(&key, &result);
    return result;
}
""")
    windows("cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
            f"-DINSTGEN_SOURCE=Z:{ROOT}",
            f"-DINSTGEN_EXECUTABLE=Z:{TOOLS}/bin/instgen.exe", f"-DCMAKE_AR=Z:{TOOLS}/bin/ar.exe",
            f"-DCMAKE_RANLIB=Z:{TOOLS}/bin/ranlib.exe", "-DCMAKE_C_COMPILER=cc", "-DCMAKE_CXX_COMPILER=c++")
    for member, status in ("long", 160), ("long long", 1):
        write(folder / "f.hpp", "#include <cstdlib>\n" + HEADER.replace("long", member))
        windows("ninja", "-C", "build")
        run(f"{MINGW}-gcc", "-Wl,--whole-archive", "build/libuser.a", "-Wl,--no-whole-archive",
            "-static", "-o", "user.exe", cwd=folder)
        windows("user.exe", status=status)
    assert "no work to do" in windows("ninja", "-C", "build").stdout
