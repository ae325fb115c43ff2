#!/usr/bin/env python3
"""Checks the #include lines of generator/ against the Layers table of generator/README.md.

usage: layers.py   (from the root)
"""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

GENERATOR = Path("generator")
PAGE = Path("generator/README.md")

# Where any header of the system may be included. Other files have ISO C, and the libraries below.
SYSTEM_CODE = ("base/os_posix.c", "base/windows/", "runtime/")
ISO_C = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
    stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype""".split()
# Each further header, and how the paths of the files that may include it begin.
LIBRARIES = {"jansson.h": "", "xxhash.h": "base/", "elf.h": "", "gelf.h": "audit/", "demangle.h": "audit/",
             "clang-c/Index.h": "probe/clang/", "commands.inc": "cli/"}
# What a part of a folder must not include, even by way of other headers.
APART = {"runtime/load/": ("runtime/table/", "runtime/nvrtc/", "runtime/link/"),
         "runtime/link/": ("runtime/table/", "runtime/nvrtc/")}


def folder_of(name: str) -> str:
    return name.partition("/")[0] + "/"


def read_layers() -> dict[str, set[str]]:
    """Each folder of the table, and all the folders and single headers that it may include.
    Exits if the table is unsound."""
    section = PAGE.read_text().partition("## Layers\n")[2].partition("\n#")[0]
    rows = dict(re.findall(r"^\| `(\w+/)` \|.*\| (.*) \|$", section, re.MULTILINE))
    uses = {folder: set(rows) - {folder} if cell == "All" else set(re.findall(r"`(.+?)`", cell))
            for folder, cell in rows.items()}
    graph = {folder: sorted(map(folder_of, used)) for folder, used in uses.items()}
    for folder, others in graph.items():
        if unknown := set(others) - set(rows):
            sys.exit(f"{PAGE}: {folder} uses {min(unknown)}, which has no row in the Layers table")
    try:
        order = list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as error:
        sys.exit(f"{PAGE}: the Layers table has a circle: {' uses '.join(reversed(error.args[1]))}")
    allowed: dict[str, set[str]] = {}
    for folder in order:
        allowed[folder] = {folder}.union(*(allowed.get(used, {used}) for used in uses[folder]))
    return allowed


def includes(name: str) -> Iterator[tuple[int, str, bool]]:
    """For each #include of a file: its line, its header, and whether that is a file of generator/."""
    for number, line in enumerate((GENERATOR / name).read_text().splitlines(), 1):
        if match := re.match(r'\s*#\s*include\s*([<"])(.+?)[>"]', line):
            beside = [os.path.join(os.path.dirname(name), match[2])] if match[1] == '"' else []
            own = [os.path.normpath(path) for path in [*beside, match[2]] if (GENERATOR / path).is_file()]
            yield number, own[0] if own else match[2], bool(own)


def reached(header: str, seen: set[str]) -> set[str]:
    """Adds to `seen` a header of generator/, and those that it includes."""
    seen.add(header)
    for _, other, is_own in includes(header):
        if is_own and other not in seen:
            reached(other, seen)
    return seen


def judge(name: str, header: str, is_own: bool, allowed: set[str]) -> str | None:
    """Why a file may not include a header, or None if it may."""
    if not is_own:
        if name.startswith(SYSTEM_CODE) or header.removesuffix(".h") in ISO_C:
            return None
        if header not in LIBRARIES:
            return f"{header} is not ISO C; reach the operating system through base/os.h"
        return None if name.startswith(LIBRARIES[header]) else f"only {LIBRARIES[header]} may include {header}"
    if not header.startswith(tuple(allowed)):
        return f"{folder_of(name)} may not include {header}; see the Layers table of {PAGE}"
    for part, others in APART.items():
        if name.startswith(part) and (found := [path for path in reached(header, set()) if path.startswith(others)]):
            return f"{part} may not include {header}" + ("" if header in found else f", which leads to {min(found)}")
    return None


def problems() -> Iterator[str]:
    layers = read_layers()
    for file in sorted(GENERATOR.rglob("*.[ch]")):
        name = file.relative_to(GENERATOR).as_posix()
        if folder_of(name) not in layers:
            yield f"{file}: its folder has no row in the Layers table of {PAGE}"
            continue
        for number, header, is_own in includes(name):
            if reason := judge(name, header, is_own, layers[folder_of(name)]):
                yield f"{file}:{number}: {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or 0)
