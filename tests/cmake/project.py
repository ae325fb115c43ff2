"""A small CMake project on disk that uses instgen_add(), and the spec that most tests share."""

import copy
import functools
import json
import os
import re
import tempfile
from pathlib import Path

from support import ROOT, run, write

CMAKE = os.environ.get("INSTGEN_TEST_CMAKE", "cmake")

HEADER = """\
#pragma once
#ifndef BIAS
#define BIAS 0
#endif
template <typename T, int N> int value() { return int(sizeof(T)) * 100 + N + BIAS; }
"""

SPEC = {
    "version": 1, "name": "demo", "language": "c++", "include": ["value.hpp"],
    "function": "value<@T@, @N@>",
    "axes": [{"name": "T", "types": ["char", "int"]}, {"name": "N", "values": [1, 2, 3]}],
}

# ask(n): what the instance for <int, n> returns, or minus the status of the miss.
ASK = """\
#include "demo.h"
int ask(int n) {
    demo_key key = {.T = demo_T_int, .N = n};
    instgen_entry entry;
    int status = demo_find(&key, &entry);
    return status == INSTGEN_OK ? ((int (*)(void))entry.function)() : -status;
}
"""

MAIN = """\
#include <stdio.h>
#include <stdlib.h>
int ask(int n);
int main(int argc, char **argv) { return argc != 2 || printf("%d", ask(atoi(argv[1]))) < 0; }
"""

APP = "add_executable(app main.c ask.c)\n"


def spec_with(**changes):
    """The shared spec with some keys replaced."""
    return {**copy.deepcopy(SPEC), **changes}


def flat(text):
    """Undoes the line breaks that CMake puts into messages."""
    return " ".join(text.split())


@functools.cache
def detected(languages, generator):
    """The files in which CMake keeps what it found out about the compilers, by their paths in a
    build folder. Finding it out again would be most of the work of each test."""
    with tempfile.TemporaryDirectory() as scratch:
        source, binary = Path(scratch), Path(scratch, "build")
        write(source / "CMakeLists.txt",
              f"cmake_minimum_required(VERSION 3.22)\nproject(user LANGUAGES {languages})")
        run(CMAKE, "-S", source, "-B", binary, "-G", generator)
        files = {path.relative_to(binary): path.read_text()
                 for path in binary.glob("CMakeFiles/[0-9]*/*.cmake")}
        entries = (binary / "CMakeCache.txt").read_text().splitlines(keepends=True)
    return {**files, "CMakeCache.txt": "".join(
        entry for entry in entries if entry.startswith("CMAKE_") and scratch not in entry)}


def kernel_spec(name, **changes):
    """A spec with two rows of the kernel `name`, from kernels.cuh."""
    return {"version": 1, "name": name, "include": ["kernels.cuh"], "kernel": name + "<@N@>",
            "axes": [{"name": "N", "values": [1, 2]}], **changes}


class Project:
    """Starts with the shared spec and its callers. The paths hold spaces, as users' paths do."""

    def __init__(self, folder, instgen):
        self.source = folder / "my project"
        self.binary = folder / "my build"
        self.instgen = instgen
        self.write({"value.hpp": HEADER, "demo.json": SPEC, "ask.c": ASK, "main.c": MAIN})

    def write(self, files):
        for name, content in files.items():
            write(self.source / name, content)

    def start(self, languages, generator):
        """Makes a build folder that knows the compilers."""
        for path, content in detected(languages, generator).items():
            write(self.binary / path, content)

    def configure(self, body, *options, languages="C CXX", generator="Ninja", status=0,
                  load=f'add_subdirectory("{ROOT}" instgen)', env=None):
        """Writes CMakeLists.txt around `body` and configures. Returns what went to stderr."""
        self.write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.22)\n"
                    f"project(user LANGUAGES {languages})\n{load}\n{body}\n"})
        own_tools = env or re.search("COMPILER=|TOOLCHAIN|SYSTEM_NAME", " ".join(map(str, options)))
        if not own_tools and not self.binary.exists():
            self.start(languages, generator)
        if self.instgen:
            options += (f"-DINSTGEN_EXECUTABLE={self.instgen}",)
        return self.reconfigure("-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options,
                                status=status, env=env)

    def reconfigure(self, *options, status=0, env=None):
        return flat(run(CMAKE, "-S", self.source, "-B", self.binary, *options,
                        status=status, env=env).stderr)

    def build(self, *options, status=0):
        """Builds, and returns the output."""
        result = run(CMAKE, "--build", self.binary, "--parallel", "2", *options, status=status)
        return result.stdout + result.stderr

    def compiled(self):
        """Builds, and returns the names of the sources that were compiled."""
        return sorted(re.findall(r"Building \w+ object .*/(.*)\.o\n", self.build()))

    def ask(self, n, program="app"):
        """Builds, then runs the program that prints ask(n)."""
        self.build()
        return int(run(self.binary / program, n).stdout)

    def output(self, target="app", name="demo"):
        return self.binary / f"{target}.instgen" / name

    def units(self, target="app", name="demo"):
        """The names of the generated units."""
        listed = (self.output(target, name) / f"{name}.sources").read_text().split()
        return [file for file in listed if file.endswith((".cu", ".cpp"))]

    def commands(self):
        """The compile command of each source, by file name."""
        entries = json.loads((self.binary / "compile_commands.json").read_text())
        return {os.path.basename(entry["file"]): entry["command"] for entry in entries}
