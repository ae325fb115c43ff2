"""Follows docs/tutorial.md, and checks the spec in docs/migration.md.

A code block after a line that ends in `NAME`: is a file. In a console block, a command starts with
"$ ", its output follows, and a line of "..." stands for any lines.
"""

import json
import os
import re

from support import ROOT, run, write


def blocks(page):
    """Each code block's language and text, and the file that the line before it names."""
    text = (ROOT / "docs" / page).read_text()
    for name, language, body in re.findall(r"(?:`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", text,
                                           re.S | re.M):
        yield language, body, name


def test_the_tutorial_does_what_it_says(tmp_path, instgen_path):
    # As an install is laid out, around the program under test.
    prefix, folder = tmp_path / "prefix", tmp_path / "tutorial"
    write(prefix / "share/cmake/instgen/instgen-config.cmake",
          f'set(INSTGEN_EXECUTABLE "{instgen_path}" CACHE FILEPATH "")\n'
          f'include("{ROOT}/generator/cmake/instgen.cmake")')
    (prefix / "bin").mkdir()
    (prefix / "bin/instgen").symlink_to(instgen_path)
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    commands = 0
    for language, body, name in blocks("tutorial.md"):
        if language != "console":
            write(folder / name, body)
            continue
        for step in re.split(r"^\$ ", body, flags=re.M)[1:]:
            command, *expected = step.splitlines()
            pattern = "".join(r"(.*\n)*" if line == "..." else re.escape(line + "\n")
                              for line in expected)
            output = run("sh", "-c", command, cwd=folder, env=env).stdout
            assert re.fullmatch(pattern, output), f"$ {command}\n{output}"
            commands += 1
    assert commands == (ROOT / "docs/tutorial.md").read_text().count("\n$ ") > 0


def test_the_spec_that_replaces_a_script_has_its_rows(instgen, tmp_path):
    [spec] = [body for language, body, _ in blocks("migration.md") if language == "json"]
    plan = instgen("plan", write(tmp_path / "attn.json", spec), "--no-clang", "--json")
    assert json.loads(plan.stdout)["counts"]["built"] == 3 * 3 * 2 - 2
