"""Runs the golden cases. Each folder of tests/cases has input files and a `transcript`: commands
after "$ ", each followed by its output and, unless it is 0, its exit status in brackets.

INSTGEN_UPDATE_CASES=1 rewrites the transcripts; read the diff before you commit it.
"""

import os
import shlex
import shutil

import pytest

from support import ROOT

CASES = sorted(path.parent for path in (ROOT / "tests/cases").glob("*/transcript"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, instgen, tmp_path):
    folder = shutil.copytree(case, tmp_path / "case")
    expected = (case / "transcript").read_text()
    actual = ""
    for line in expected.splitlines():
        if line.startswith("$ instgen"):
            result = instgen(*shlex.split(line)[2:], cwd=folder, status=None)
            actual += f"{line}\n{result.stderr}{result.stdout}".replace(f"{folder}/", "")
            actual += f"[{result.returncode}]\n" if result.returncode else ""
    if os.environ.get("INSTGEN_UPDATE_CASES"):
        (case / "transcript").write_text(actual)
    assert actual and actual == expected
