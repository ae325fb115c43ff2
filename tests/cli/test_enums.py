"""The caller's enum as the key of an axis."""

import json

from caller import Project
from support import run, write

CODE = """
enum format { FORMAT_A = 2, FORMAT_B = 8, FORMAT_C = 0, FORMAT_DEFAULT = FORMAT_A, FORMAT_UNLISTED = 5 };
enum class metric : uint64_t { l2 = 1, l2_sqrt = UINT64_C(1) << 40, dot = 3 };
template <format F, int Width> long f() { return F * 100 + Width; }
"""
AXES = [{"name": "F", "enum": "format",
         "values": {"b": "FORMAT_B", "a": "FORMAT_A", "c": "::FORMAT_C", "d": "FORMAT_DEFAULT"}},
        {"name": "M", "enum": "metric", "cases": {"l2": {"Width": 4}, "dot": {"Width": 7}},
         "enumerators": {"l2": ["l2_sqrt", "l2"]}}]


def project_in(instgen, folder, *options):
    return Project(instgen, folder, CODE, *options, function="f<@F@, @Width@>", axes=AXES)


def test_callers_ask_by_their_own_enumerators(instgen, tmp_path):
    project = project_in(instgen, tmp_path)
    project.run("main.cpp", """
        long result = 0;
        char text[256];
        CHECK(demo_for<>::call({FORMAT_B, metric::l2}, &result) == INSTGEN_OK && result == 804);
        CHECK(demo_for<>::call({FORMAT_C, metric::l2_sqrt}, &result) == INSTGEN_OK && result == 4);
        CHECK(demo_row<FORMAT_DEFAULT, metric::dot>::call(&result) == INSTGEN_OK && result == 207);
        CHECK(demo_row<FORMAT_B, metric::l2>::call(&result) == INSTGEN_OK && result == 804);
        CHECK(demo_for<>::call({FORMAT_UNLISTED, metric::l2}, &result) == INSTGEN_UNKNOWN_VALUE);
        SAYS("demo(F=5, M=l2): unknown value: F=5 is not one of its values; available: c, a, b");
        demo_key key, actual;
        CHECK(demo_key_parse(&key, "F=FORMAT_B, M=dot") == INSTGEN_OK && key.F == FORMAT_B && key.M == 3);
        CHECK(demo_resolve(&key, &actual) == INSTGEN_OK && actual.Width == 7);
        demo_key_format(&actual, text, sizeof text);
        CHECK(!strcmp(text, "F=b, M=dot"));""")
    project.run("main.c", """
        long result = 0;
        demo_key key = {.F = demo_F_b, .M = demo_M_l2};
        CHECK(key.M == INT64_C(1) << 40 && demo_call(&key, &result) == INSTGEN_OK && result == 804);""")
    assert "no such value for F" in project.errors("bad.cpp", "demo_row<FORMAT_UNLISTED, metric::l2>::key();")[0]
    run(tmp_path / "main", env={"INSTGEN_PROFILE": tmp_path / "run.profile"})
    answer = instgen("explain", project.spec, "--profile", tmp_path / "run.profile", "F=8", "M=l2_sqrt", "--json")
    assert json.loads(answer.stdout) == {"version": 1, "key": {"F": "b", "M": "l2"}, "state": "built"}


def test_the_build_confirms_even_the_numbers_of_omitted_rows(instgen, tmp_path):
    project = project_in(instgen, tmp_path, "--only", "M == 'l2'")
    write(project.header, project.header.read_text().replace("dot = 3", "dot = 4"))
    assert "metric::dot) == 3" in project.compile(project.out / "demo_u000.cpp", status=1).stderr
    assert "an enumerator has changed since demo was generated" in project.errors("main.cpp", "")[0]


def test_init_writes_a_spec_that_answers_to_the_enum(instgen, tmp_path):
    write(tmp_path / "f.hpp", "typedef enum { A = 2, B = 8 } kind;\ntemplate <kind K> int f() { return K; }")
    spec = write(tmp_path / "f.json", instgen("init", "f.hpp", "f", cwd=tmp_path).stdout)
    assert instgen("explain", spec, "K=8").stdout.startswith("row       K=B\nstate     built\n")
    assert json.loads(spec.read_text())["axes"][0]["enum"] == "kind"
