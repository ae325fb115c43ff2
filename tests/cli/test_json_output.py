"""The commands' JSON keeps users' text byte for byte, and its figures short."""

import json
import os
import subprocess

import pytest

from driver import host_spec
from support import write

HEADER = 'template <int N> void run() { static_assert(N < 3, "tröp \\"grand\\""); }\n'
SPEC = host_spec(function="run<@N@>", axes=[{"name": "N", "range": [1, 3]}])


@pytest.mark.parametrize("name", ["café".encode(), "café".encode("latin-1"), '\U0010ffe9 "\\'.encode()],
                         ids=["utf-8", "latin-1", "private-use"])
def test_a_path_keeps_its_bytes(instgen_path, tmp_path, name):
    folder = tmp_path / os.fsdecode(name)
    header, spec = write(folder / "code.hpp", HEADER), write(folder / "demo.json", SPEC)

    def document(*words, status=0):
        result = subprocess.run([instgen_path, *words, spec], capture_output=True)
        assert result.returncode == status, result.stderr
        return json.loads(os.fsdecode(result.stdout))

    assert document("info")["files"] == [str(spec)]
    assert document("headers", "--json")["groups"][0]["includes"][0]["path"] == str(header)
    cause, = document("check", "--json", status=1)["causes"]
    assert cause["place"].startswith(f"{header}:1:") and cause["message"] == cause["rule"]["why"]


def test_seconds_have_at_most_three_decimals(instgen, tmp_path):
    spec = write(tmp_path / "demo.json", SPEC)
    older = write(tmp_path / "older.json", {**SPEC, "axes": [{"name": "N", "range": [1, 7]}]})
    figures = []
    json.loads(instgen("plan", spec, "--diff", older, "--json", "--no-clang").stdout, parse_float=figures.append)
    assert max(len(figure.partition(".")[2]) for figure in figures) == 3
