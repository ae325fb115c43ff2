"""Follows README.md and docs/tutorial.md from an empty folder, and checks docs/migration.md's spec.

A code block after a line that ends in `NAME`: is a file. In a console block, a command starts with
"$ ", its output follows, and "..." stands for any lines, or within a line for any text.
"""

import json
import os
import re

import pytest

from support import ROOT, needs_nvcc, run, write


def blocks(page):
    """Each code block's language and text, and the file that the line before it names."""
    text = (ROOT / page).read_text()
    for name, language, body in re.findall(r"(?:`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", text,
                                           re.S | re.M):
        yield language, body, name


def pattern_of(line):
    return r"(.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"


@needs_nvcc
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_page_does_what_it_says(tmp_path, instgen_path, page):
    # As an install is laid out, around the program under test.
    prefix, folder = tmp_path / "prefix", tmp_path / "empty"
    write(prefix / "share/cmake/instgen/instgen-config.cmake",
          f'set(INSTGEN_EXECUTABLE "{instgen_path}" CACHE FILEPATH "")\n'
          f'include("{ROOT}/generator/cmake/instgen.cmake")')
    (prefix / "bin").mkdir()
    (prefix / "bin/instgen").symlink_to(instgen_path)
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    commands = 0
    for language, body, name in blocks(page):
        if name:
            write(folder / name, body)
        elif language == "console":
            for step in re.split(r"^\$ ", body, flags=re.M)[1:]:
                command, *expected = step.splitlines()
                output = run("bash", "-c", command, cwd=folder, env=env).stdout
                assert re.fullmatch("".join(map(pattern_of, expected)), output), f"$ {command}\n{output}"
                commands += 1
    assert commands == (ROOT / page).read_text().count("\n$ ") > 0


def test_the_spec_that_replaces_a_script_has_its_rows(instgen, tmp_path):
    spec = next(body for language, body, _ in blocks("docs/migration.md") if language == "json")
    plan = instgen("plan", write(tmp_path / "attn.json", spec), "--no-clang", "--json")
    assert json.loads(plan.stdout)["counts"]["built"] == 3 * 3 * 2 - 2
