"""Values that follow from others, and what rules can share."""

import json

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
