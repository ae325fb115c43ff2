"""instgen convert: a spec with the same rows as a matrix."""

import itertools
import json
import random

import pytest

from matrices import SHARED_MATRICES, model_rows, random_matrix
from support import needs_shared, run, write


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
        "axes": [{"name": "data_type", "types": {"f": "float", "h": "half"}},
                 {"name": "dim", "values": [256, 128]},
                 {"name": "bits", "values": [4, 8, 16]}],
        "rules": [{"name": "data_type-bits", "when": "data_type == 'h'", "require": "bits != 16",
                   "why": "the matrix has no such row"}]}
    axes = json.loads(convert(matrix, "--kernel", "scan<@data_abbrev@, @dim@, @team@>").stdout)["axes"]
    assert axes == [{"name": "data_abbrev", "values": ["f", "h"]},
                    {"name": "size", "key": "team", "cases": [{"dim": 256, "team": 16}, {"dim": 128, "team": 8}]},
                    {"name": "bits", "unused": True, "values": [4, 8, 16]}]


def test_a_forgotten_hole_is_a_warning(convert):
    matrix = {"type": ["float", "int"], "bits": ["4", "8"], "constant": "x"}
    [warning] = convert(matrix, "--kernel", "scan<@type@>").stderr.splitlines()
    assert "the axis bits fills no hole" in warning and "@bits@" in warning
    assert convert(matrix, "--kernel", "scan<@type@, @bits@>").stderr == ""
    assert convert(matrix).stderr == ""


def test_what_changes_is_a_warning(convert, tmp_path):
    text = write(tmp_path / "x.cu.in", "f(@a@, @b@);")
    warnings = convert([{"a": ["x", "x"]}, {"a": "y", "b": "z"}], "--input", text).stderr
    assert "2 of these 3 rows" in warnings and "some rows have no b" in warnings


HEADER = """#pragma once
template <class T, int N> struct box { T value = N; };
template <class T, int N> int scale_up() { return N * int(sizeof(T)); }
"""
STANDS_ALONE = """// @brief One row.
#include "code.hpp"
#define SCALE scale_@way@
namespace {
using data_t = @type@;
typedef box<data_t, @n@> box_t;
constexpr int value = @n@;
struct helper : box_t { int get() const { return int(this->value); } };
int twice() { return 2 * helper().get() + value - @n@; }
}
template struct box<data_t, value>;
template int SCALE<data_t, value>();
namespace lib { int run(box_t) { return twice() + SCALE<data_t, value>(); } }
"""
MATRIX = {"_t": [{"type": "char", "abbrev": "c"}, {"type": "unsigned int", "abbrev": "u"}],
          "n": ["-1", "3"], "way": "up"}


def build(instgen, convert, folder, text):
    """Converts a C++ file, and compiles its units. Returns the warnings, the spec and the objects."""
    write(folder / "code.hpp", HEADER)
    warnings = convert(MATRIX, "--input", write(folder / "row.cpp.in", text), "-o", folder / "scan.json").stderr
    assert instgen("generate", folder / "scan.json", "-o", folder / "out", "--units", 1).stderr == ""
    run("g++", "-I", folder, "-c", *(folder / "out").glob("*.cpp"), cwd=folder)
    assert (folder / "row.cpp.in").read_text() == text
    return warnings, json.loads((folder / "scan.json").read_text()), list(folder.glob("*.o"))


def test_a_file_that_stood_alone_shares_a_unit(instgen, convert, tmp_path):
    warnings, spec, objects = build(instgen, convert, tmp_path, STANDS_ALONE)
    assert (warnings, len(objects), spec["language"]) == ("", 1, "c++")
    assert spec["axes"][0] == {"name": "type", "types": {"c": "char", "u": "unsigned int"}}
    main = write(tmp_path / "main.cpp", """#include "code.hpp"
        namespace lib { int run(box<char, 3>), run(box<unsigned, 3>); }
        int main() { return lib::run(box<char, 3>()) != 9 || lib::run(box<unsigned, 3>()) != 18; }""")
    run("g++", main, *objects, "-o", tmp_path / "main")
    run(tmp_path / "main")


@pytest.mark.parametrize("text, warning", [
    ("namespace { using T = @type@; }\nint size() { return sizeof(T) * @n@; }",
     "2:5: warning: several rows define size"),
    ('#include "code.hpp"\ntemplate struct box<int, @n@>;\n// @type@', "2:17: warning: several rows repeat box"),
    ('using T = @type@;\n#include "code.hpp"\n// @n@', "2:1: warning: this header may depend on T"),
])
def test_rows_that_would_clash_get_a_unit_each(instgen, convert, tmp_path, text, warning):
    warnings, spec, objects = build(instgen, convert, tmp_path, text)
    assert f"row.cpp.in:{warning}, so each row gets a unit of its own" in warnings
    assert len(objects) == 4 and spec["text"] == {"file": "row.cpp.in"}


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
