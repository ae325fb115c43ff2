"""plan --diff, against a spec and against a manifest."""

import copy
import json

import pytest

from driver import host_spec
from support import write

OLD = host_spec(function="f<@T@, @N@>",
                axes=[{"name": "T", "types": {"a": "int", "b": "float"}}, {"name": "N", "range": [1, 8]}],
                rules=[{"name": "small", "when": "T == 'b'", "require": "N < 8"}])
OPTIONS = ["--no-clang", "--units", "3"]


def edited(*, axes=None, rules=None, **members):
    spec = {**copy.deepcopy(OLD), **members}
    for index, axis in (axes or {}).items():
        spec["axes"][index:index + 1] = [axis]
    return {**spec, "rules": OLD["rules"] if rules is None else rules}


@pytest.fixture
def diff(instgen, tmp_path):
    """Generates OLD with a layout. Gives a function that compares a spec with it."""
    old = write(tmp_path / "old/demo.json", OLD)
    instgen("generate", old, "-o", tmp_path / "out", "--layout", tmp_path / "layout.json", *OPTIONS)

    def compare(spec, *options, against=tmp_path / "out/demo.manifest.json", **settings):
        result = instgen("plan", write(tmp_path / "new/demo.json", spec), "--diff", against, *OPTIONS, *options,
                         **settings)
        return json.loads(result.stdout) if "--json" in options and not result.returncode else result
    return compare


def names(rows):
    return [row["name"] for row in rows]


def test_no_change(diff, tmp_path):
    assert diff(OLD).stdout == diff(OLD, against=tmp_path / "old/demo.json").stdout
    assert diff(OLD).stdout == "demo: the same counts, built rows and units\n"
    report = diff(OLD, "--json")
    assert report["version"] == 1 and report["same"] and report["prediction"]["rebuild"]["cpu_seconds"] == 0


@pytest.mark.parametrize("spec, added, dropped", [
    (edited(rules=[]), ["f<float, 8>"], []),
    (edited(axes={1: {"name": "N", "range": [2, 9]}}), ["f<int, 9>"], ["f<int, 1>", "f<float, 1>"]),
    (edited(rules=[{"name": "few", "require": "T == 'a' && N == 3"}]), [],
     [f"f<int, {n}>" for n in (1, 2, 4, 5, 6, 7, 8)] + [f"f<float, {n}>" for n in range(1, 8)])])
def test_the_units_are_those_that_generate_then_writes(diff, instgen, tmp_path, spec, added, dropped):
    report, from_spec = diff(spec, "--json"), diff(spec, "--json", against=tmp_path / "old/demo.json")
    assert (names(report["added"]), names(report["dropped"])) == (added, dropped) and not report["same"]
    for row in from_spec["added"]:
        row.pop("note", None)
    assert report == from_spec

    def units():
        return {path.name: path.read_text() for path in (tmp_path / "out").glob("*.cpp")}
    before = units()
    instgen("generate", tmp_path / "new/demo.json", "-o", tmp_path / "out", "--layout", tmp_path / "layout.json",
            *OPTIONS)
    after = units()
    assert {unit["file"]: unit["change"] for unit in report["units"]} == {
        name: "added" if name not in before else "changed" if name in after else "dropped"
        for name in {*before, *after} if before.get(name) != after.get(name)}


def test_rows_that_change_or_move(diff, tmp_path):
    report = diff(edited(axes={0: {"name": "T", "types": {"b": "double", "c": "int"}}},
                         rules=OLD["rules"] + [{"name": "fast", "when": "N == 1", "flags": ["-O3"]}]), "--json")
    assert not report["added"] and not report["dropped"]
    assert report["axes"] == [{"name": "T", "change": "changed", "added": ["c"], "dropped": ["a"]}]
    assert report["rules"] == [{"name": "fast", "before": None, "after": 0}]
    assert [row["before"]["key"] for row in report["relabelled"]] == [{"T": "a", "N": str(n)} for n in range(2, 9)]
    notes = {row["name"]: row["note"] for row in report["changed"]}
    assert len(notes) == 8 and notes["f<int, 1>"] == "flags -O3, was none"
    assert notes["f<double, 2>"] == "f<double, 2>, was f<float, 2>"

    swapped = diff({**OLD, "axes": OLD["axes"][::-1]}, "--json")
    assert not any(swapped[change] for change in ("added", "dropped", "changed", "relabelled"))


def test_measured_costs_price_both_versions(diff, instgen, tmp_path):
    costs = write(tmp_path / "costs.json", {"version": 1, "name": "demo", "costs": {"host": {
        "units": {"code.hpp": 5}, "row": 2, "rows": {"T=a, N=1": 7},
        "factors": {"T": {"a": 3, "b": 1}, "N": {"1": 1, "7": 10}}}}})
    spec = edited(axes={0: {"name": "T", "types": {"b": "float"}}})
    report = diff(spec, "--json", "--costs", costs)
    plan = json.loads(instgen("plan", tmp_path / "old/demo.json", "--json", "--costs", costs, *OPTIONS,
                              "--layout", tmp_path / "layout.json").stdout)
    assert report["prediction"]["calibrated"]
    assert [row["seconds"] for row in report["dropped"]] == [-7, -6, -6, -60, -60, -60, -60, -60]
    assert report["prediction"]["before"]["cpu_seconds"] == plan["prediction"]["packed"]["cpu_seconds"]


def test_text_and_markdown(diff, tmp_path):
    spec = edited(axes={0: {"name": "T", "types": {"a": "int", "b": "float", "<b>|*": "char"}},
                        1: {"name": "N", "range": [1, 30]}},
                  rules=[{"name": "not-two", "require": "N != 2", "why": "it is\nslow"}])
    text = diff(spec, against="/dev/stdin", input=json.dumps(OLD)).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[0] == "demo: 74 built rows added, 2 dropped" and "built 15 87 +72" in lines
    assert "T=a, N=2 -0.25 s now invalid: rule 'not-two' (requires N != 2): it is slow" in lines
    assert "small 1 - -1" in lines and "and 54 more; --rows lists them" in lines
    whole = diff(spec, "--rows", against=tmp_path / "old/demo.json").stdout
    assert "more;" not in whole and "was invalid: rule 'small'" in whole

    markdown = diff(spec, "--markdown").stdout
    assert markdown.startswith("### demo: 74 built rows added") and "\n| built | 15 | 87 | +72 |\n" in markdown
    assert r"| T=\<b\>\|\*, N=1 | +0.25 s |  |" in markdown and "<b>" not in markdown
    assert markdown.count("<details>") == markdown.count("</details>") == 5


def test_the_older_spec_finds_headers_beside_the_new_one(instgen, tmp_path):
    write(tmp_path / "new/code.hpp", "template <class T, int N> int f() { return N; }\n")
    result = instgen("plan", write(tmp_path / "new/demo.json", edited(rules=[])), "--diff",
                     write(tmp_path / "old.json", edited(rules=[*OLD["rules"], {"name": "idle", "require": "true"}])))
    assert "1 built row added" in result.stdout and not result.stderr


def test_bad_input(diff, instgen, tmp_path):
    manifest = (tmp_path / "out/demo.manifest.json").read_text()
    for content, message in [
            ("[]", "expected an object"),
            (json.dumps({**OLD, "axis": 1}), "bad.json:1"),
            (manifest.replace('"N": "8"', '"N": "9"'), "N=9, which the axes of this manifest do not have"),
            (manifest.replace('"N": "8"', '"N": "7"'), "twice, or out of row order"),
            (manifest.replace('"objects"', '"fast"'), "expected the mode objects, device or deferred, saw 'fast'"),
            (manifest.replace("demo_u001", "demo_u1"), "the unit demo_u1.cpp of this manifest has a bad name"),
            (manifest.replace('["a", "b"]', "[]"), "the axis T of this manifest has no values")]:
        assert message in diff(OLD, against=write(tmp_path / "bad.json", content), status=2).stderr
    assert "missing.json" in diff(OLD, against=tmp_path / "missing.json", status=2).stderr
    assert "cannot go with --json" in diff(OLD, "--markdown", "--json", status=2).stderr
    assert "needs --diff" in instgen("plan", tmp_path / "old/demo.json", "--markdown", status=2).stderr
    assert "is of the spec demo, not other" in diff(edited(name="other")).stderr
