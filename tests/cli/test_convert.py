"""instgen convert: a spec with the same rows as a matrix."""

import itertools
import json
import random

import pytest

from matrices import SHARED_MATRICES, model_rows, random_matrix
from support import needs_shared, write


@pytest.fixture
def convert(instgen, tmp_path):
    def call(matrix, *options, status=0):
        return instgen("convert", write(tmp_path / "scan_matrix.json", matrix), *options,
                       status=status)

    return call


@pytest.fixture
def check_rows(instgen, tmp_path):
    """Converts a matrix, and reads the rows back from the units. Returns the spec."""
    numbers = itertools.count()

    def check(matrix):
        rows = model_rows(matrix)
        names = sorted({name for row in rows for name in row})
        folder = tmp_path / str(next(numbers))
        text = write(folder / "row.in", "ROW" + "".join(f"|@{name}@" for name in names) + "|\n")
        spec = folder / "specs/spec.json"
        instgen("convert", write(folder / "m.json", matrix), "--input", text, "-o", spec,
                "--language", "c++")
        result = instgen("generate", spec, "--no-clang", "--units", "1", "-o", folder / "out")
        assert result.stderr == ""
        built = [line for unit in (folder / "out").glob("*.cpp")
                 for line in unit.read_text().splitlines() if line.startswith("ROW|")]
        assert sorted(built) == sorted({"|".join(["ROW", *(row.get(n, "") for n in names), ""])
                                        for row in rows}), matrix
        return json.loads(spec.read_text())

    return check


@needs_shared
def test_every_real_matrix_keeps_its_rows(check_rows, instgen, tmp_path):
    assert SHARED_MATRICES
    for path in SHARED_MATRICES:
        spec = check_rows(json.loads(path.read_text()))
        assert len(spec.get("rules", [])) <= 4, path
        assert max(len(axis.get("cases", axis.get("values"))) for axis in spec["axes"]) <= 13, path
        bare = write(tmp_path / "bare.json", instgen("convert", path).stdout)
        counts = json.loads(instgen("plan", bare, "--no-clang", "--json").stdout)["counts"]
        assert counts["built"] == len(json.loads(path.with_suffix(".rows.json").read_text()))


def test_random_matrices_keep_their_rows(check_rows):
    rng = random.Random(8)
    scalars = ["x", "y", "a b", "a_b", "", "it's", '"', "\\n", "@x@", "é", "true"]
    matrices = (random_matrix(rng, ["a", "b", "c_type", "d", "_g"], scalars) for _ in range(80))
    specs = [check_rows(matrix) for matrix in matrices if model_rows(matrix)]
    assert sum("rules" in spec for spec in specs) > 10


@pytest.mark.parametrize("fill", [0.05, 0.5, 0.97])
def test_any_subset_of_a_product_keeps_its_rows(check_rows, fill):
    rng = random.Random(8)
    product = model_rows({"a": [["-1", "0", "8"]], "b": ["true", "false"], "c": list("vwxyz"),
                          "d": list("123456")})
    # A value in a list is tied to none of its neighbours.
    spec = check_rows([{name: [value] for name, value in row.items()}
                       for row in product if rng.random() < fill])
    assert len(spec.get("rules", [])) <= 24
    assert len(spec["axes"]) == 4 or fill < 0.9


def test_more_variables_than_a_spec_has_axes(check_rows):
    spec = check_rows({**{f"k{i:02}": [f"v{i}"] for i in range(50)}, "z": ["1", "2"]})
    assert "z" in [axis["name"] for axis in spec["axes"]]


def test_the_spec_reads_as_one_would_write_it(convert):
    types = [{"data_type": "float", "data_abbrev": "f"}, {"data_type": "half", "data_abbrev": "h"}]
    team = [{"dim": "256", "team": "16"}, {"dim": "128", "team": "8"}]
    matrix = [{"_data": types, "_size": team, "bits": ["4", "8"], "smem": [True, "false"]},
              {"_data": types[:1], "_size": team, "bits": ["16"], "smem": [True, "false"]}]
    kernel = "scan<@data_type@, @dim@, @bits@>"
    assert json.loads(convert(matrix, "--kernel", kernel, "--include", "scan.cuh").stdout) == {
        "version": 1, "name": "scan", "include": ["scan.cuh"], "kernel": kernel,
        "axes": [{"name": "data", "cases": {"f": types[0], "h": types[1]}},
                 {"name": "size", "key": "team",
                  "cases": [{"dim": 256, "team": 16}, {"dim": 128, "team": 8}]},
                 {"name": "bits", "values": [4, 8, 16]},
                 {"name": "smem", "unused": True, "values": [True, False]}],
        "rules": [{"name": "data-bits", "when": "data == 'h'", "require": "bits != 16",
                   "why": "the matrix has no such row"}]}


def test_a_forgotten_hole_is_a_warning(convert):
    matrix = {"type": ["float", "int"], "bits": ["4", "8"], "constant": "x"}
    [warning] = convert(matrix, "--kernel", "scan<@type@>").stderr.splitlines()
    assert "the axis bits fills no hole" in warning and "@bits@" in warning
    assert convert(matrix, "--kernel", "scan<@type@, @bits@>").stderr == ""
    assert convert(matrix).stderr == ""


def test_what_changes_is_a_warning(convert, tmp_path):
    text = write(tmp_path / "x.cu.in", "using namespace n;\n  using data_t = @a@;\n@b@")
    warnings = convert([{"a": ["x", "x"]}, {"a": "y", "b": "z"}], "--input", text).stderr
    assert "2 of these 3 rows" in warnings and "some rows have no b" in warnings
    assert "x.cu.in:2:3: warning: rows that share a unit" in warnings and "--split rows" in warnings


@pytest.mark.parametrize("matrix, options, message", [
    ([], [], "no rows"),
    ({"n": ["1", "N"]}, [], "n is text here and an integer elsewhere"),
    ([{"n": 1}, {}], [], "n is missing from a row"),
    ({"n": "010"}, [], "would not keep the spelling of 010"),
    ({"class": "x"}, [], "reserved word"),
    ({"a-b": "x"}, [], "not a C identifier"),
    ({"type": "x"}, ["--class", "c<@typ@>"], "did you mean 'type'"),
    ({"a": "x"}, ["--class", "c", "--kernel", "k"], "not both"),
    ({"a": "x"}, ["--name", "../x"], "not a C identifier"),
    ({f"k{i}": [0, 1] for i in range(18)}, [], "too many to convert"),
])
def test_what_a_spec_cannot_say_is_an_error(convert, matrix, options, message):
    result = convert(matrix, *options, status=2)
    assert message in result.stderr and result.stdout == ""


def test_an_existing_file_is_not_replaced(convert, tmp_path):
    edited = write(tmp_path / "scan.json", "edited")
    assert "exists already" in convert({"a": "x"}, "-o", edited, status=2).stderr
    assert edited.read_text() == "edited"
