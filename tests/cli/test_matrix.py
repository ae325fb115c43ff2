"""instgen matrix: the rows, and a file or a text for each."""

import json
import os
import random

import pytest

from matrices import SHARED_MATRICES, model_rows, random_matrix
from support import needs_shared, run, write


@pytest.fixture
def fill(instgen, tmp_path):
    """Writes a file for each row of a matrix, with paths that start in tmp_path."""

    def call(matrix, text, output_format, *options, status=0):
        return instgen("matrix", write(tmp_path / "m.json", matrix), "--input",
                       write(tmp_path / "x.in", text), "--output-format", output_format, *options,
                       cwd=tmp_path, status=status)

    return call


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


@needs_shared
def test_real_matrices_give_the_rows_of_their_own_script(instgen):
    assert SHARED_MATRICES
    for path in SHARED_MATRICES:
        result = instgen("matrix", path)
        assert (result.stdout, result.stderr) == (path.with_suffix(".rows.json").read_text(), "")


def test_random_documents_agree_with_the_model(instgen):
    rng = random.Random(8)
    keys = ["a", "B", "_a", "a_", "", "é", "\U0001F600", "\uFF5E", "z z", 'q"']
    scalars = ["x", "", "a;b", "\\", "\n", "é", 0, -7, 2**63 - 1, 0.1, 1e100, True, False, None]
    sizes = set()
    for _ in range(200):
        matrix = random_matrix(rng, keys, scalars)
        text = json.dumps(matrix, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        rows = json.loads(instgen("matrix", "-", input=text).stdout)
        assert json.dumps(rows) == json.dumps(model_rows(matrix), sort_keys=True), text
        sizes.add(len(rows))
    assert {0, 1} < sizes and max(sizes) > 50


@pytest.mark.parametrize("text, message", [
    ('[{"a": 1}, "x"]', "1:12: error: this value has no key"),
    ('{"a": [1, 2}', "invalid JSON"),
    ('{"a": 1, "a": 2}', "duplicate key"),
    (json.dumps({f"k{i}": [0, 1] for i in range(70)}), "more rows than the limit"),
])
def test_bad_matrices_are_refused(instgen, text, message):
    assert message in instgen("matrix", "-", input=text, status=2).stderr


def test_an_empty_list_empties_a_product_that_would_pass_the_limit(instgen):
    result = instgen("matrix", "-", input=json.dumps({**{f"k{i}": [0, 1] for i in range(70)},
                                                      "z": []}))
    assert json.loads(result.stdout) == [] and "'z' has no values" in result.stderr


def test_misleading_underscores_are_warnings(instgen):
    result = instgen("matrix", "-", input='{"_a": [1, 2], "g": [{"b": 1}], "_h": {"c": 1}}')
    assert result.stderr.count("warning") == 2
    assert "'_a' is a variable" in result.stderr and "call it '_g'" in result.stderr


def test_files_are_those_of_configure_file(fill, tmp_path):
    values = ["text", "", "@v@ ${v} \\n;", "é", True, False, None, 12, -3, 0.1, 2.0, 1e100,
              "off", "No", "x-NOTFOUND", "notfound", "0", "00", "two\nlines"]
    text = (b"\xef\xbb\xbf@v@ @@v@@ a@b c@ ${v} \\@v@ @outer@ @a.b/c+d-e@ @n@@n@\r\n"
            b"#cmakedefine v @v@\n  #  cmakedefine01 v\n// #\tcmakedefine outer 1\n"
            b"#cmakedefine absent @absent@\n#cmakedefine01 absent\n#cmakedefined v\n"
            b"#cmakedefine\nLatin-1: \xe9\n\rno line end @v@")
    rows = [{"n": str(n), "v": value} for n, value in enumerate(values)]
    printed = fill(rows, text, "ours/@n@/x", "-D", "outer=a=b", "-Da.b/c+d-e=odd", "-Dv=hidden")
    assert printed.stdout.split() == [f"ours/{n}/x" for n in range(len(values))]
    run("cmake", "-P", write(tmp_path / "reference.cmake", f"""
        cmake_minimum_required(VERSION 3.25)
        file(READ m.json rows)
        set(outer a=b)
        set(a.b/c+d-e odd)
        foreach(n RANGE {len(values) - 1})
          string(JSON v GET "${{rows}}" ${{n}} v)
          configure_file(x.in theirs/${{n}} @ONLY)
        endforeach()"""), cwd=tmp_path)
    for n in range(len(values)):
        assert (tmp_path / f"ours/{n}/x").read_bytes() == (tmp_path / f"theirs/{n}").read_bytes()


def test_a_script_stays_executable(fill, tmp_path):
    write(tmp_path / "x.in", "").chmod(0o755)
    fill({"a": "hello"}, "#!/bin/sh\necho @a@", "@a@.sh")
    assert run(tmp_path / "hello.sh").stdout == "hello\n"


def test_only_changed_files_are_written_and_only_our_stale_ones_go(fill, instgen, tmp_path):
    out = tmp_path / "out"
    fill({"a": ["1", "2", "3", "4"]}, "@a@", "out/x_@a@.cu")
    instgen("matrix", write(tmp_path / "other.json", {"a": "9"}), "--input", tmp_path / "x.in",
            "--output-format", "x_@a@.cu", "-o", out)
    write(out / "x_mine.cu", "mine")
    write(out / "x_4.cu", "edited")
    os.utime(out / "x_1.cu", (1, 1))
    (out / "x_2.cu").unlink()
    result = fill({"a": ["1", "2"]}, "@a@", "out/x_@a@.cu")
    assert names_in(out) == ["x_1.cu", "x_2.cu", "x_4.cu", "x_9.cu", "x_mine.cu"]
    assert (out / "x_1.cu").stat().st_mtime == 1 and "x_4.cu any more" in result.stderr
    fill({"a": "1"}, "@a@", "out/x_@a@.cu", "--keep-stale")
    assert (out / "x_2.cu").exists()
    fill([], "@a@", "out/x_@a@.cu")
    assert names_in(out) == ["x_4.cu", "x_9.cu", "x_mine.cu"]


def test_calls_that_share_a_folder_keep_each_others_files(instgen, tmp_path):
    def call(matrix, output_format, *options, tree="tree"):
        instgen("matrix", matrix, "--input", "x.in", "--output-format", output_format, *options,
                cwd=tmp_path / tree)

    for path, content in {"x.in": "@n@", "a/m.json": {"n": "1"}, "b/m.json": {"n": "2"}}.items():
        write(tmp_path / "tree" / path, content)
    call("a/m.json", "out/@n@")
    call("b/m.json", "out/@n@")
    for value in "pq":
        call("a/m.json", "out/@v@@n@", f"-Dv={value}")
        call("a/m.json", f"out/d@n@{value}/x")
    assert names_in(tmp_path / "tree/out") == ["1", "2", "d1p", "d1q", "p1", "q1"]
    assert (tmp_path / "tree/out/d1p/x").exists()

    # A call is still the same one after a move, and with its paths spelt in another way.
    moved = (tmp_path / "tree").rename(tmp_path / "moved")
    call(write(moved / "b/m.json", {"n": "3"}), f"{moved}/out/@n@", tree="moved")
    assert names_in(moved / "out") == ["1", "3", "d1p", "d1q", "p1", "q1"]


def test_a_record_cannot_reach_outside_its_folder(fill, tmp_path):
    fill({"a": "1"}, "@a@", "out/@a@")
    [record] = (tmp_path / "out").glob(".instgen-matrix-*")
    write(record, record.read_text().replace('"1"', '"../kept"'))
    kept = write(tmp_path / "kept", "1\n")
    assert "leaves the record's folder" in fill({"a": "2"}, "@a@", "out/@a@", status=2).stderr
    assert kept.exists()


@pytest.mark.parametrize("matrix, text, output_format, message", [
    ({"type": "f"}, "\n @tpye@", "out/x", "x.in:2:2: error: 'tpye' is undefined"),
    ({"type": "f"}, "", "out/@typ@", "did you mean 'type'?"),
    ([{"a": "1", "b": "x"}, {"a": "2"}], "@b@", "out/@a@", 'undefined in the row {"a": "2"}'),
    ({"a": ["1", "2"], "b": ["x", "y"]}, "@b@", "out/@a@", "rows 1 and 2 collide"),
    ({"a": ["x/y", "./x//y"]}, "", "out/@a@", "collide"),
    ({"a": ["ok", "../escaped"]}, "", "out/@a@.cu", "leaves the output folder"),
    ({"a": ["ok", "."]}, "", "out/.@a@/x", "leaves the output folder"),
    ({"a": ["out", "TMP/absolute"]}, "", "@a@/x", "leaves the output folder"),
    ({"a": ["ok", ""]}, "", "out/@a@", "no file's name"),
    ({"a": ["ok", "x"]}, "", "@a@.in", "overwrite the input"),
    ({"a": ["ok", "m"]}, "", "./@a@.json", "overwrite the input"),
    ({"a": "1"}, "@a@".encode("utf-16"), "out/x", "NUL"),
])
def test_a_fault_in_any_row_writes_nothing(fill, tmp_path, matrix, text, output_format, message):
    matrix = json.dumps(matrix).replace("TMP", str(tmp_path))
    assert message in fill(matrix, text, output_format, status=2).stderr
    assert sorted(os.listdir(tmp_path)) == ["m.json", "x.in"]


def test_items_are_joined(instgen):
    result = instgen("matrix", "-", "--item-format", "f<@a@, @b@>@semicolon@ ", "--glue", "\n",
                     "-Db=x", input='{"a": [1, true]}')
    assert result.stdout == "f<1, x>; \nf<ON, x>; "


@pytest.mark.parametrize("options, message", [
    (["--input", "x"], "--input needs --output-format"),
    (["--output-format", "x"], "--output-format needs --input"),
    (["--glue", "x"], "--glue needs --item-format"),
    (["-Dx"], "NAME=VALUE"),
    (["--input", "absent.in", "--output-format", "x"], "cannot read absent.in"),
])
def test_bad_usage(instgen, tmp_path, options, message):
    assert message in instgen("matrix", "-", *options, input="{}", cwd=tmp_path, status=2).stderr
