"""Facts and merging where rows have different headers or flags."""

import json

import pytest

from driver import ask, host_spec
from support import run, write

CODE = "template <class T, int N> long f() { return N; }\n"
AXES = [{"name": "T", "types": {"a": "int", "b": "long"}}, {"name": "N", "values": [1, 2]}]
REQUESTS = [{"T": "demo_T_a", "N": 2}, {"T": "demo_T_b", "N": 2}]
HOLES = {"include": ["code.hpp", "@T.label@.hpp"]}
SMALL, LARGE = "typedef char cfg[4];", "typedef char cfg[64];"
REAL = "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
SIZE = "template <class T, int N> long size() { return sizeof(T); }\n"


@pytest.fixture
def generate(instgen, tmp_path):
    """Writes NAME.hpp for each of `headers`, and returns the output folder, or the error."""
    def generate(headers, status=0, **members):
        for name, text in {"code": CODE, **headers}.items():
            write(tmp_path / f"{name}.hpp", text)
        spec = write(tmp_path / "demo.json", host_spec(**{"function": "f<@T@, @N@>", "axes": AXES, **members}))
        result = instgen("generate", spec, "-o", tmp_path / "out", "--units", 1, status=status)
        return result.stderr if status else tmp_path / "out"
    return generate


def fold(when, **use):
    return {"name": "fold", "when": when, "use": use or {"N": 1}}


def own_headers(a, b):
    return [{"name": "a", "when": a, "include": ["a.hpp"]}, {"name": "b", "when": b, "include": ["b.hpp"]}]


def manifest(output):
    return json.loads((output / "demo.manifest.json").read_text())


def errors(output):
    """Of compiling each unit with its flags."""
    return "".join(run("g++", "-fsyntax-only", f"-I{output.parent}", *unit["flags"], output / unit["file"],
                       status=None).stderr for unit in manifest(output)["units"])


@pytest.mark.parametrize("a, b, when, members", [
    (SMALL, LARGE, "sizeof('cfg') == 4", HOLES),
    (SMALL, LARGE, "sizeof('cfg') == 4", {"rules": own_headers("T == 'a'", "T == 'b'")}),
    (SMALL, LARGE, "sizeof('cfg') == 4", {"rules": own_headers("sizeof(T) == 4", "sizeof(T) == 8")}),
    ("", "#define WIDE", "!defined(WIDE)", HOLES),
    ("#define MOST 1", "#define MOST 2", "N > macro(MOST)", HOLES),
])
def test_a_fact_is_that_of_the_rows_own_headers_and_is_asserted_there(generate, tmp_path, a, b, when, members):
    output = generate({"a": a, "b": b}, **{**members, "rules": [fold(when), *members.get("rules", [])]})
    assert [answer.result for answer in ask(output, "demo", REQUESTS)] == [1, 2]
    write(tmp_path / "a.hpp", b)
    assert "demo was generated when" in errors(output)


@pytest.mark.parametrize("flags", [["-Wp,-DWIDE"], ["--define-macro", "WIDE"], ["-D", "WIDE"]])
def test_a_rules_macro_is_seen_in_any_spelling(generate, flags):
    output = generate({}, rules=[{"name": "wide", "when": "T == 'b'", "flags": flags}, fold("!defined(WIDE)")])
    assert manifest(output)["counts"]["served"] == 1


def test_a_row_served_from_other_headers_has_its_fact_asserted_with_its_own(generate, tmp_path):
    output = generate({"a": SMALL, "b": SMALL}, **HOLES, rules=[fold("N == 2 && sizeof('cfg') == 4", T="a")])
    assert not errors(output)
    write(tmp_path / "b.hpp", LARGE)
    assert "demo was generated when" in errors(output)


def test_an_invalid_row_needs_no_header_and_no_value_for_a_when(generate, tmp_path):
    output = generate({"code": "typedef long wide;" + CODE, "a": ""}, **HOLES,
                      axes=[{"name": "T", "types": {"a": "int", "b": "wide"}}, {"name": "N", "values": [0, 1]}],
                      rules=[{"name": "narrow", "require": "sizeof(T) == 4 && N != 0"},
                             {"name": "flag", "when": "2 / N == 2", "flags": ["-DONE"]}])
    assert manifest(output)["counts"]["built"] == 1 and not errors(output)
    write(tmp_path / "code.hpp", "typedef int wide;" + CODE)
    assert "demo was generated when" in errors(output)


def test_a_type_that_only_other_rows_have_is_borrowed_if_they_agree(generate):
    members = {**HOLES, "axes": [{"name": "T", "types": {"a": "int", "b": "long", "c": "char"}}, AXES[1]],
               "rules": [fold("sizeof('cfg') == 4")]}
    assert manifest(generate({"a": SMALL, "b": SMALL, "c": ""}, **members))["counts"]["built"] == 3
    assert "sizeof(cfg) has no value on the row T=c" in generate({"b": LARGE}, status=2, **members)


def test_a_header_with_holes_may_declare_what_the_others_need(generate):
    output = generate({"a": SMALL, "b": LARGE, "code": "extern cfg one;" + CODE},
                      include=["@T.label@.hpp", "code.hpp"], rules=[fold("sizeof('cfg') == 4")])
    assert manifest(output)["counts"]["built"] == 3


@pytest.mark.parametrize("flag", ["-O2", "-DOTHER", "-fno-rtti"])
def test_a_flag_that_cannot_set_a_macro_leaves_it_asserted(generate, tmp_path, flag):
    output = generate({"code": "#define NARROW 1\n" + CODE},
                      rules=[fold("macro(NARROW)"), {"name": "flag", "flags": [flag]}])
    assert not errors(output)
    write(tmp_path / "code.hpp", "#define NARROW 0\n" + CODE)
    assert "demo was generated when" in errors(output)


@pytest.mark.parametrize("effect", [{"flags": ["-DWIDE"]}, {"flags": ["-Wp,-DWIDE"]}, {"include": ["a.hpp"]}])
def test_a_rule_may_set_a_macro_because_it_is_not_set(generate, effect):
    assert not errors(generate({"a": "#define WIDE"}, rules=[{"name": "r", "when": "!defined(WIDE)", **effect}]))


def test_facts_see_the_flags_of_rules_that_need_none(generate):
    rules = [{"name": "wide", "when": "T == 'b'", "flags": ["-DWIDE"]}, fold("sizeof('real') == 4")]
    output = generate({"code": REAL + CODE}, rules=rules)
    assert manifest(output)["counts"]["built"] == 3 and not errors(output)
    rules[0]["when"] = "sizeof(T) == 8"
    assert "sizeof(real) changes on the row T=b" in generate({"code": REAL + CODE}, status=2, rules=rules)


@pytest.mark.parametrize("when, built", [({}, 4), ({"when": "N == 2"}, 3), ({"when": "N * sizeof('int') == 8"}, 3)])
def test_types_merge_only_where_the_flags_leave_them_the_same(generate, when, built):
    output = generate({"code": REAL + SIZE}, function="size<@T@, @N@>",
                      axes=[{"name": "T", "types": ["float", "real"]}, AXES[1]],
                      rules=[{"name": "wide", **when, "flags": ["-DWIDE"]}])
    assert manifest(output)["counts"]["built"] == built and not errors(output)
    run("g++", "-fsyntax-only", f"-I{output.parent}", "-x", "c++", output / "demo.hpp")


def test_types_merge_only_where_the_headers_leave_them_the_same(generate):
    output = generate({"code": SIZE, "1": REAL, "2": "#define WIDE\n" + REAL}, function="size<@T@, @N@>",
                      include=["code.hpp", "@N@.hpp"], axes=[{"name": "T", "types": ["float", "real"]}, AXES[1]])
    assert manifest(output)["counts"]["built"] == 3 and not errors(output)


def test_too_many_settings_are_refused_before_any_is_parsed(generate):
    assert "than the limit of 4,096" in generate(
        {}, status=2, axes=[AXES[0], {"name": "N", "range": [1, 5000]}],
        rules=[fold("defined(WIDE)"), {"name": "flag", "flags": ["-DN=@N@"]}])


@pytest.mark.parametrize("rule", ["N <= 2 && !defined(WIDE)", "sizeof(T) * N <= 8"])
def test_invalid_rows_and_built_in_types_need_no_setting(generate, rule):
    output = generate({}, axes=[{"name": "T", "types": ["int"]}, {"name": "N", "range": [1, 5000]}],
                      rules=[{"name": "few", "require": rule}, {"name": "flag", "flags": ["-DMY_N=@N@"]}])
    assert manifest(output)["counts"]["built"] == 2


def test_a_row_whose_headers_do_not_parse_takes_no_other_rows_answer(generate):
    assert "'absent.hpp' file not found" in generate(
        {"a": SMALL, "b": '#include "absent.hpp"\n' + LARGE}, status=2, **HOLES,
        rules=[{"name": "fits", "require": "sizeof('cfg') == sizeof(T)"}])


def test_one_spelling_may_name_two_types(generate):
    output = generate({"code": SIZE, "a": REAL, "b": "#define WIDE\n" + REAL}, function="size<@T@, 1>",
                      axes=[{"name": "P", "cases": {"a": {"T": "real"}, "b": {"T": "real"}}}],
                      rules=own_headers("P == 'a'", "P == 'b'"))
    answers = ask(output, "demo", [{"P": "demo_P_a"}, {"P": "demo_P_b"}])
    assert [answer.result for answer in answers] == [4, 8]
