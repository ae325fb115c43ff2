"""Which rows merge, and what is said when that loses something."""

import json

import pytest

from driver import host_spec
from support import write

CODE = """#include <stdint.h>
using pointer = int *;
#define POINTER int *
template <class T, int N> long f() { return N; }
template <class T> T g(const T *);
template <class T> void h(T, const T *);
#define NAMED(T) named_##T
struct named_int64_t; struct named_long;
"""
TWINS = {"name": "T", "types": ["int64_t", "long"]}


@pytest.fixture
def plan(instgen, tmp_path):
    def plan(*options, **members):
        write(tmp_path / "code.hpp", CODE)
        return instgen("plan", write(tmp_path / "demo.json", host_spec(**members)), "--json", *options)
    return plan


def states(result):
    return [row["state"] for row in json.loads(result.stdout)["rows"]]


@pytest.mark.parametrize("members", [
    {"function": "f<const @T@*, 1>"},
    {"function": "f<@T@ const &, 1>"},
    {"function": "f<@T@[2], 1>"},
    {"function": "g<@T@>", "signature": "@T@(const @T@ *)"},
    {"function": "h<@T@>", "signature": "void(@T@, const @T@ *)"},
    {"function": "f<const @T@ *, 1>", "axes": [{"name": "c", "cases": [{"T": "int64_t"}, {"T": "long"}]}]},
])
def test_qualified_types_merge_before_the_selection(plan, members):
    assert states(plan("--rows", "--only", "T == 'long'", **{"axes": [TWINS], **members})) == ["built", "served"]


@pytest.mark.parametrize("function, types", [
    ("f<const @T@, 1>", ["int *", "pointer"]),
    ("f<const @T@, 1>", ["POINTER", "pointer"]),
    ("f<NAMED(@T@) *, 1>", ["int64_t", "long"]),
    ("f<void(NAMED(@T@) *), 1>", ["int64_t", "long"]),
])
def test_a_hole_whose_spelling_matters_keeps_rows_apart(plan, function, types):
    assert states(plan("--rows", function=function, axes=[{"name": "T", "types": types}])) == ["built", "built"]


def test_the_json_says_whether_the_compiler_saw_only_a_sample(plan):
    for last, sampled in (2, False), (9000, True):
        result = plan(function="f<int, @N@>", axes=[{"name": "N", "range": [1, last]}])
        assert json.loads(result.stdout)["sampled"] is sampled


@pytest.mark.parametrize("function", ["f<@T@ *, 1>", "f<@T@, @Threads@ / 512>"])
def test_a_merge_that_changes_a_tied_integer_warns_once(plan, function):
    cases = {"a": {"T": "int64_t", "Threads": 64}, "b": {"T": "long", "Threads": 256},
             "c": {"T": "long", "Threads": 128}}
    warnings = plan(function=function, axes=[{"name": "c", "cases": cases}]).stderr
    assert "the row c=b merges with the row c=a, and demo_resolve gives Threads=64" in warnings
    assert warnings.count("warning:") == 1
