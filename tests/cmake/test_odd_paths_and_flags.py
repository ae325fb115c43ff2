"""Paths and flags that mean something to CMake, Make or the shell stay what the user wrote."""

import json
import os

import pytest

from project import APP, SPEC, spec_with
from support import run, write

PRUNED = "template <class T, int N> int value() { static_assert(N != %d, \"no\"); return N; }\n"


def edit(path, content):
    """Writes a file so that it is newer than anything that the build made."""
    before = write(path, content).stat().st_mtime
    os.utime(path, (before + 0.01, before + 0.01))


@pytest.mark.parametrize("folder", [os.fsdecode(b"caf\xe9"), "a[1] > b,c#d"])
def test_edits_in_an_odd_folder_are_followed(project, folder):
    inner = project.source / folder
    spec = spec_with(prune_static_asserts=True)
    project.write({"name": os.fsencode(folder), f"{folder}/value.hpp": PRUNED % 2, f"{folder}/demo.json": spec})
    project.configure(APP + 'file(READ name folder)\ninstgen_add(app SPEC "${folder}/demo.json" UNITS 1)')
    assert project.ask(2) == -2
    edit(inner / "value.hpp", PRUNED % 1)
    assert project.ask(2) == 2
    spec["axes"][1]["values"].append(4)
    edit(inner / "demo.json", spec)
    assert project.ask(4) == 4


def test_a_watched_file_whose_path_would_break_a_list_hides_no_other(project):
    project.write({"a[b/first.hpp": "#define REFUSED 2\n", "c;d/second.hpp": "#define OFFSET 0\n",
                   "value.hpp": '#include "a[b/first.hpp"\n#include "c;d/second.hpp"\n' +
                                PRUNED.replace("%d", "REFUSED + OFFSET"),
                   "demo.json": spec_with(prune_static_asserts=True)})
    project.configure(APP + 'instgen_add(app SPEC demo.json UNITS 1 LAYOUT "e]f/layout.json")')
    assert project.ask(2) == -2
    edit(project.source / "c;d/second.hpp", "#define OFFSET 1\n")
    assert (project.ask(2), project.ask(3)) == (2, -2)
    assert (project.source / "e]f/layout.json").exists()


@pytest.mark.parametrize("call", ['SPEC "a[b/demo.json" ONLY "N == 1"', 'SPEC "a;b/demo.json"',
                                  'SPEC demo.json INCLUDE_DIRS "a[b"'])
def test_a_folder_that_no_include_path_can_hold_is_refused(project, call):
    project.write({"a[b/demo.json": SPEC, "a;b/demo.json": SPEC})
    errors = project.configure(APP + f"instgen_add(app {call})", status=1)
    assert "instgen_add(app): CMake cannot put a folder on the include path" in errors


def test_nor_can_the_build_folder_be_such_a_one(project):
    project.binary = project.binary.with_name("a[b")
    errors = project.configure(APP + "instgen_add(app SPEC demo.json)", status=1)
    assert "instgen_add(app): CMake cannot put a folder on the include path" in errors


def test_the_build_folder_may_have_a_hash(project):
    project.binary = project.binary.with_name("try#12")
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)")
    assert project.ask(2) == 402


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_flags_and_definitions_reach_the_compiler_as_written(project, generator):
    texts = {1: ["$<1:x>", "a>b;c", "$(HOME) $$ ${x}"], 2: ["[", "it's $<0:x> $$ #", "a\\;]]"]}
    rules = [{"name": f"r{n}", "when": f"N == {n}",
              "flags": ["-Inowhere\\"] * (n - 1) + [f"-DTEXT{i}={json.dumps(text)}" for i, text in enumerate(own)]}
             for n, own in texts.items()]
    header = "#include <stdio.h>\ntemplate <class T, int N> int value() {\n" \
             '    return printf("%s|%s|%s|%s|%d|", TEXT0, TEXT1, TEXT2, OPEN, OTHER(7)) * 0;\n}\n'
    project.write({"value.hpp": header, "demo.json": spec_with(
        rules=rules, axes=[{"name": "T", "types": ["int"]}, {"name": "N", "values": [1, 2]}])})
    project.configure(APP + 'instgen_add(app SPEC demo.json DEFINITIONS "OTHER(x)=x" [=[OPEN="[$"]=])',
                      generator=generator)
    project.build()
    for n, own in texts.items():
        assert run(project.binary / "app", n).stdout == "|".join(own) + "|[$|7|0"
