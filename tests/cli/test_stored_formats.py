"""The files of every release still open, and mean what they did.

tests/fixtures has a folder for each release that changed a format. Never edit one; add another.
"""

import json
import shutil

import pytest

from support import ROOT, run, write


@pytest.fixture(params=sorted((ROOT / "tests/fixtures").iterdir()), ids=lambda path: path.name)
def old(request, tmp_path, monkeypatch):
    """A copy of one release's files, as the working folder."""
    folder = shutil.copytree(request.param, tmp_path / "old")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def plan(instgen, old):
    return lambda *options: json.loads(
        instgen("plan", "spec.json", "--no-clang", "--json", "--rows", *options).stdout)


@pytest.fixture
def audit(instgen, old):
    """Audits an object with the instance for T=i8 alone."""
    source = write(old / "one.cpp", '#include "value.hpp"\ntemplate int value<char, 2>();\n')
    run("c++", "-c", source)
    return lambda *options, **more: instgen("audit", "one.o", "--json", *options, **more)


def test_spec(plan):
    assert [(*row["key"].values(), row["state"]) for row in plan()["rows"]] == [
        ("i32", "1", "built"), ("i32", "2", "built"), ("i32", "4", "built"),
        ("i8", "1", "served"), ("i8", "2", "built"), ("i8", "4", "invalid")]


def test_layout(plan):
    units = plan("--layout", "layout.json", "--units", "2", "--split", "T")["units"]
    assert [(unit["file"], unit["rows"]) for unit in units] == [("demo_u000.cpp", 3),
                                                                ("demo_u003.cpp", 1)]


def test_costs(plan):
    [unit] = plan("--costs", "costs.json", "--units", "1")["units"]
    assert unit["seconds"] == pytest.approx(2 + 1 + 1 + 30 + 0.5)


def test_profile(plan):
    rows = plan("--profile", "profile.jsonl")["rows"]
    assert [row["key"] for row in rows if row["state"] == "built"] == [{"T": "i32", "N": "1"},
                                                                       {"T": "i32", "N": "4"}]


def test_manifest_and_baseline(audit):
    report = json.loads(audit("--manifest", "manifest.json", "--baseline", "baseline.json").stdout)
    [spec] = report["specs"]
    assert (spec["name"], spec["rows"], spec["instances"]) == ("demo", 4, 1)
    changes = {change["name"]: change["instances_change"] for change in report["changes"]}
    assert changes["demo: T=i32"] == -3


def test_record_of_a_matrix(instgen, old):
    write(old / "out/2.txt", "2\n")
    (old / "matrix-record.json").rename(old / "out/.instgen-matrix-2dd91a718c1c")
    instgen("matrix", write(old / "matrix.json", {"n": "1"}), "--input", write(old / "x.in", "@n@"),
            "--output-format", "out/@n@.txt")
    assert [path.name for path in (old / "out").glob("*.txt")] == ["1.txt"]


def test_files_from_a_later_release_are_refused_by_name(instgen, audit, old):
    def plan(*options, **more):
        return instgen("plan", "spec.json", "--no-clang", *options, **more)

    for name, command, *option in [
            ("layout.json", plan, "--layout"), ("costs.json", plan, "--costs"),
            ("profile.jsonl", plan, "--profile"), ("manifest.json", audit, "--manifest"),
            ("baseline.json", audit, "--baseline"), ("axes.json", plan), ("spec.json", plan)]:
        write(old / name, (old / name).read_text().replace('"version": ', '"version": 9'))
        error = command(*option, *[name] * len(option), status=2).stderr
        assert error.startswith(name) and "version 91" in error
