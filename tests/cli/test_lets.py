"""Values that follow from others, and what rules can share."""

import json

import pytest

from caller import Project
from driver import host_spec
from support import write

CODE = """
#ifndef LIMIT
#define LIMIT 4096
#endif
struct config { char bytes[LIMIT]; };
typedef float real;
template <class T, int N> long f() { return long(sizeof(T)) * N; }
"""


def test_a_let_needs_a_value_only_on_valid_rows(instgen, tmp_path):
    project = Project(instgen, tmp_path, CODE, function="f<@Sum@, @Lanes@>",
                      axes=[{"name": "T", "types": ["char", "real"]}, {"name": "N", "values": [0, 2, 4]}],
                      let={"Lanes": "Bytes / sizeof(T)", "Bytes": "64 / N", "Sum": "N > 2 ? 'double' : T",
                           "many": "Lanes > 8"},
                      rules=[{"name": "some", "require": "N != 0"}])
    project.run("main.cpp", """
        long result = 0;
        demo_key key = demo_for<float>::key({2}), actual;
        CHECK(demo_call(&key, &result) == INSTGEN_OK && result == 32);
        CHECK(demo_resolve(&key, &actual) == INSTGEN_OK && actual.Lanes == 8 && actual.Bytes == 32 && !actual.many);
        CHECK(demo_list(1, &actual) && actual.N == 4 && actual.Lanes == 16 && actual.many);""")
    assert json.loads(instgen("explain", project.spec, "T=char", "N=4", "--json").stdout)["let"] == {
        "Bytes": 16, "Lanes": 16, "Sum": "double", "many": True}
    write(project.header, project.header.read_text().replace("float real", "double real"))
    assert "sizeof(real) == 4" in project.compile(project.out / "demo_u000.cpp", status=1).stderr


def test_a_let_takes_each_rows_own_answer(instgen, tmp_path):
    write(tmp_path / "code.hpp", CODE)
    spec = write(tmp_path / "demo.json", host_spec(
        function="f<char, @Size@>", axes=[{"name": "N", "values": [3, 5]}], let={"Size": "sizeof('config')"},
        rules=[{"name": "limit", "flags": ["-DLIMIT=@N@"]}]))
    for size in (3, 5):
        assert f"instance  f<char, {size}>" in instgen("explain", spec, f"N={size}").stdout


TRAITS = """
template <int N> struct traits {
    static constexpr int bytes = N * 1024 - 2048;
    static constexpr float real = 2;
    static constexpr unsigned long long huge = ~0ULL;
    static constexpr __int128_t wide = (__int128_t(1) << 64) + 7;
    static int variable;
};
template <int N> long f() { return N; }
"""


def test_a_caller_picks_among_rows_by_a_constant_of_the_headers(instgen, tmp_path):
    project = Project(instgen, tmp_path, TRAITS, function="f<@N@>", axes=[{"name": "N", "values": [8, 4, 1]}],
                      let={"Bytes": "constant('traits<@N@>::bytes')"})
    project.run("main.cpp", """
        long result = 0;
        demo_key row;
        for (size_t index = 0; demo_list(index, &row) && row.Bytes > 4096;)
            index++;
        CHECK(demo_call(&row, &result) == INSTGEN_OK && result == 4 && row.Bytes == 2048);
        CHECK(demo_list(2, &row) && row.Bytes == -1024);""")
    write(project.header, project.header.read_text().replace("1024", "512"))
    assert "traits<8>::bytes" in project.compile(project.out / "demo_u000.cpp", status=1).stderr


@pytest.mark.parametrize("member, cause", [("real", "invalid operands"), ("huge", "does not fit int64_t"),
                                           ("wide", "does not fit int64_t"),
                                           ("variable", "constant expression"), ("absent", "no member named")])
def test_a_constant_is_an_integer_that_fits(instgen, tmp_path, member, cause):
    write(tmp_path / "code.hpp", TRAITS)
    spec = write(tmp_path / "demo.json", host_spec(
        function="f<@N@>", axes=[{"name": "N", "values": [1]}], let={"Own": f"constant('traits<@N@>::{member}')"}))
    said = instgen("plan", spec, status=None)
    assert said.returncode and f"constant(traits<@N@>::{member}) has no value" in said.stderr and cause in said.stderr


def test_guards_and_imported_rules_may_never_fire(instgen, tmp_path):
    write(tmp_path / "code.hpp", CODE)
    common = write(tmp_path / "common.json", {"rules": [{"name": "shared", "when": "N == 1", "require": "N > 1"}]})
    spec = write(tmp_path / "demo.json", host_spec(
        function="f<char, @N@>", axes=[{"name": "N", "values": [1, 2]}], let={"fits": "N <= macro(LIMIT)"},
        rules=[{"name": "guard", "require": "fits"}, {"name": "shared", "from": "common.json", "when": "N == 2"},
               {"name": "idle", "require": "N > 0"}]))
    warnings = [line for line in instgen("plan", spec).stderr.splitlines() if "warning" in line]
    assert len(warnings) == 1 and warnings[0].endswith("rule 'idle' never fires")
    assert str(common) in json.loads(instgen("info", spec).stdout)["files"]
