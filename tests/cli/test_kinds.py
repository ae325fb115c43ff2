"""Each kind of spec and form of hole, generated, compiled and called."""

import json

import pytest

from driver import BUILT, INVALID, OK, OMITTED, SERVED, UNKNOWN_VALUE, WARNINGS, ask, host_spec
from support import run, write

SIZE = "template <class T, int N> long size() { return long(sizeof(T)) * N; }\n"
TWO = {"name": "N", "values": [1, 2]}


@pytest.fixture
def generate(instgen, tmp_path):
    """Writes code.hpp and a spec, and returns the output folder."""
    def generate(header, *options, **members):
        write(tmp_path / "code.hpp", header)
        instgen("generate", write(tmp_path / "demo.json", host_spec(**members)), "-o", tmp_path / "out",
                "--units", 1, *options)
        return tmp_path / "out"
    return generate


def compile_unit(output, status=0):
    return run("g++", "-fsyntax-only", f"-I{output.parent}", *output.glob("*.cpp"), status=status).stderr


def test_two_spellings_of_one_type_merge_and_the_unit_asserts_it(generate, tmp_path):
    output = generate("#include <stdint.h>\nusing index_t = int64_t;\n" + SIZE, function="size<@T@, 3>",
                      axes=[{"name": "T", "types": ["int64_t", "long", "long long", "index_t"]}])
    answers = ask(output, "demo", [{"T": f"demo_T_{t}"} for t in ("int64_t", "long", "long_long", "index_t")])
    assert [(a.origin, a.name) for a in answers] == [
        (BUILT, "size<int64_t, 3>"), (SERVED, "size<int64_t, 3>"),
        (BUILT, "size<long long, 3>"), (SERVED, "size<int64_t, 3>")]
    write(tmp_path / "code.hpp", "#include <stdint.h>\nusing index_t = int;\n" + SIZE)
    assert "was generated when this held: std::is_same<index_t, int64_t>" in compile_unit(output, status=1)


@pytest.mark.parametrize("before, after, members", [
    ("enum { A = 1, B = 1 };", "enum { A = 1, B = 2 };",
     {"function": "size<int, @N@>", "axes": [{"name": "N", "values": ["A", "B"]}]}),
    ("const int K = 0;", "const int K = 1;",
     {"function": "size<int, @N@ * K>", "axes": [TWO]}),
    ("using T = int;", "using T = long;", {"rules": [{"name": "r", "require": "N * sizeof('T') < 8"}]}),
    ("", "#define WIDE", {"rules": [{"name": "r", "require": "N == 1 || defined(WIDE)"}]}),
    ("#define WIDE", "", {"rules": [{"name": "r", "require": "N == 1 || !defined(WIDE)"}]}),
    ("#define MOST 1", "#define MOST 2", {"rules": [{"name": "r", "require": "N <= macro(MOST)"}]}),
])
def test_a_header_edit_that_overturns_a_fact_fails_the_build(generate, tmp_path, before, after, members):
    output = generate(f"{before}\n{SIZE}", **{"function": "size<int, @N@>", "axes": [TWO], **members})
    assert json.loads((output / "demo.manifest.json").read_text())["counts"]["built"] == 1
    compile_unit(output)
    write(tmp_path / "code.hpp", f"{after}\n{SIZE}")
    assert "instgen: demo was generated when" in compile_unit(output, status=1)


def test_without_clang_the_compiler_refuses_a_use_that_changes_the_signature(generate):
    output = generate("template <class T> long twice(T x) { return 2 * x; }", "--no-clang",
                      function="twice<@T@>", axes=[{"name": "T", "types": ["int", "long"]}],
                      rules=[{"name": "one", "use": {"T": "long"}}])
    assert "changes the signature of the row T=int" in compile_unit(output, status=1)


def test_a_miss_shows_the_request_the_fault_and_what_is_available(generate):
    output = generate(SIZE, "--only", "N != 32", function="size<@T@, @N@>", axes=[
        {"name": "T", "types": {"f32": "float", "f64": "double"}},
        {"name": "N", "values": [8, 16, 32], "match": "at_least"}],
        rules=[{"name": "fits", "require": "sizeof(T) * N != 128 || N == 32", "why": "100% too wide"}])
    answers = ask(output, "demo", [
        {"T": "demo_T_f32", "N": 9}, {"T": "demo_T_f32", "N": 33}, {"N": 8}, {"T": 1, "N": 0},
        {"T": "demo_T_f64", "N": 9}, {"T": "demo_T_f32", "N": 32}])
    assert [(a.status, a.text) for a in answers] == [
        (OK, "demo(T=f32, N=9), which takes N=16: built as size<float, 16>"),
        (UNKNOWN_VALUE, "demo(T=f32, N=33): unknown value: N=33 is more than its largest value; "
                        "available: 8, 16, 32"),
        (UNKNOWN_VALUE, "demo(T=0, N=8): unknown value: T=0 was never set; available: f32, f64"),
        (UNKNOWN_VALUE, "demo(T=1, N=0): unknown value: T=1 is not one of its constants; available: f32, "
                        "f64. N=0 is not one of its values; available: 8, 16, 32"),
        (INVALID, "demo(T=f64, N=9), which takes N=16: invalid: rule 'fits' (requires sizeof(T) * N != 128 "
                  "|| N == 32): 100% too wide; available with one change: T=f32; or N=8"),
        (OMITTED, "demo(T=f32, N=32): omitted: it is outside the selection (N != 32); "
                  "available with one change: N=8, 16")]


def test_a_constant_of_another_axis_is_an_unknown_value(generate):
    types = ["int", "long"]
    output = generate("template <class A, class B> long f() { return 1; }", function="f<@A@, @B@>",
                      axes=[{"name": "A", "types": types}, {"name": "B", "types": types}])
    [answer] = ask(output, "demo", [{"A": "demo_B_int", "B": "demo_B_int"}])
    assert answer.status == UNKNOWN_VALUE


@pytest.mark.parametrize("axis", ["ladder", "K"])
def test_a_keyed_ladder_resolves_to_its_tied_integers(generate, axis):
    output = generate(SIZE, function="size<char[@K@], @Block@>", axes=[
        {"name": axis, "key": "K", "match": "at_least",
         "cases": {"big": {"K": 256, "Block": 64}, "small": {"K": 32, "Block": 128}}}])
    answers = ask(output, "demo", [{"K": 10}, {axis: 33}], show=["actual.K", "actual.Block"])
    assert [(a.actual, a.result) for a in answers] == [([32, 128], 32 * 128), ([256, 64], 256 * 64)]


def test_a_class_is_instantiated_whole_and_callers_link_to_it(generate, tmp_path):
    header = """template <int N> struct box { static long get(); static long other(); };
                template <int N> long box<N>::get() { return N; }
                template <int N> long box<N>::other() { return -N; }"""
    output = generate(header, **{"class": "box<@N@>"}, entry="&box<@N@>::@Member@",
                      axes=[TWO, {"name": "Member", "values": ["get", "other"]}])
    answers = ask(output, "demo", [{"N": 2, "Member": "demo_Member_get"}, {"N": 1, "Member": "demo_Member_other"}])
    assert [a.result for a in answers] == [2, -1]
    caller = write(tmp_path / "caller.cpp", '#include "demo_extern.hpp"\nlong f() { return box<2>::other(); }')
    run("g++", "-c", f"-I{output}", f"-I{tmp_path}", caller, cwd=tmp_path)
    assert "U box<2>::other()" in run("nm", "-C", tmp_path / "caller.o").stdout


def test_an_entry_must_compile_but_need_not_be_an_address(generate, instgen, tmp_path):
    header = "template <int N> struct box { static long get() { return N; } static auto pick() { return &get; } };"
    members = {"class": "box<@N@>", "axes": [TWO]}
    output = generate(header, entry="box<@N@>::pick()", **members)
    assert [a.result for a in ask(output, "demo", [{"N": 1}, {"N": 2}])] == [1, 2]
    spec = write(tmp_path / "demo.json", host_spec(entry="&box<@N@>::gte", **members))
    for command in (["generate", spec, "-o", output], ["check", spec]):
        assert ("the entry &box<1>::gte does not compile, on the row N=1: no member named 'gte'"
                in instgen(*command, status=2).stderr)
    write(tmp_path / "code.hpp", "template <int N> struct box { char a[-N]; static long gte(); };")
    assert instgen("check", spec, status=1).stdout.startswith(f"{tmp_path}/code.hpp:1:")
    instgen("plan", spec)


@pytest.mark.parametrize("signature", ["decltype(model)", "decltype(model())()"])
def test_a_function_that_a_signature_names_is_not_the_instance(generate, signature):
    output = generate("long model();\ntemplate <int N> long f() { return N; }\ntemplate <int N> long f(int);",
                      function="f<@N@>", signature=signature, axes=[TWO])
    assert [(a.origin, a.result) for a in ask(output, "demo", [{"N": 1}, {"N": 2}])] == [(BUILT, 1), (BUILT, 2)]


def test_without_an_entry_the_table_says_what_was_built(generate):
    output = generate("template <int N> struct box {};", "--only", "N == 2", **{"class": "box<@N@>"}, axes=[TWO])
    assert [(a.status, a.name) for a in ask(output, "demo", [{"N": 1}, {"N": 2}])] == [(OMITTED, ""), (OK, "box<2>")]


def test_text_from_a_file_with_labels_aliases_and_nested_values(generate, tmp_path):
    write(tmp_path / "row.cpp.in", "// a@@b\nDEFINE(size_@T.label@_@Pair.label@, @Pair.alias@)\n")
    output = generate("template <class A, class B> struct pair { A a; B b; };\n"
                      "#define DEFINE(name, type) long name() { return sizeof(type); }",
                      text={"file": "row.cpp.in"}, declare="long size_@T.label@_@Pair.label@();",
                      entry="size_@T.label@_@Pair.label@",
                      axes=[{"name": "T", "types": {"i8": "char", "i32": "int"}},
                            {"name": "Pair", "types": {"same": "pair<@T@, @T@>", "wide": "pair<@T@, long>"}}])
    answers = ask(output, "demo", [{"T": "demo_T_i8", "Pair": "demo_Pair_same"},
                                   {"T": "demo_T_i32", "Pair": "demo_Pair_wide"}])
    assert [(a.name, a.result) for a in answers] == [("size_i8_same", 2), ("size_i32_wide", 16)]
    assert "long size_i8_wide();" in (output / "demo_extern.hpp").read_text()
    assert "// a@b" in next(output.glob("*.cpp")).read_text()


def test_overloads_static_members_and_internal_templates(generate):
    header = """template <int N> long pick() { return N; }
                template <int N> long pick(int) { return 0; }
                template <int N> struct outer { template <int M> static long get() { return N * M; } };
                template <int N> static long local() { return N + 100; }"""
    for members, result in [({"function": "pick<@N@>", "signature": "long()"}, 2),
                            ({"function": "::outer<@N@>::get<5>"}, 10), ({"function": "local<@N@>"}, 102)]:
        assert ask(generate(header, axes=[TWO], **members), "demo", [{"N": 2}])[0].result == result


def test_a_header_without_a_guard_is_included_once_and_rules_split_units(generate, tmp_path):
    write(tmp_path / "extra.hpp", "struct extra { char bytes[7]; };")
    output = generate(SIZE, function="size<@T@, @N@>", axes=[{"name": "T", "types": ["int", "extra"]}, TWO],
                      rules=[{"name": "own-header", "when": "T == 'extra'", "include": ["code.hpp", "extra.hpp"]}])
    assert sorted("extra.hpp" in unit.read_text() for unit in output.glob("*.cpp")) == [False, True]
    answers = ask(output, "demo", [{"T": "demo_T_extra", "N": 2}, {"T": "demo_T_int", "N": 2}])
    assert [a.result for a in answers] == [14, 8]


@pytest.mark.parametrize("header", ["demo.h", "demo.hpp", "demo_extern.hpp", "demo_runtime.h"])
def test_the_users_header_may_have_the_name_of_a_generated_one(generate, tmp_path, header):
    write(tmp_path / header, SIZE)
    output = generate("", include=[header], function="size<int, @N@>", axes=[TWO])
    assert ask(output, "demo", [{"N": 2}], flags=[f"-I{output}"])[0].result == 8
    caller = write(output / "caller.cc", '#include "demo.hpp"\nlong f() { return size<int, 2>(); }')
    run("g++", "-fsyntax-only", f"-I{output}", f"-I{tmp_path}", caller)


def test_axes_and_the_spec_may_be_named_like_words_of_the_table(generate):
    output = generate(SIZE, name="write", function="size<char[@from@], @key@>",
                      axes=[{"name": "from", "values": [3, 5]}, {"name": "key", "values": [3, 5]}])
    assert ask(output, "write", [{"from": 3, "key": 5}])[0].name == "size<char[3], 5>"


@pytest.mark.parametrize("members, status, message", [
    ({"name": "features"}, 0, "features.h will hide the system's <features.h>"),
    ({"axes": [{"name": "N", "values": [1]}, {"name": "key", "values": ["get"], "unused": True}]}, 2,
     "becomes demo_key_get, which the generated header declares"),
])
def test_a_name_that_would_break_the_build_is_reported(instgen, tmp_path, members, status, message):
    spec = write(tmp_path / "demo.json", host_spec(**{"function": "f<@N@>", "axes": [TWO], **members}))
    assert message in instgen("plan", spec, "--no-clang", status=status).stderr


@pytest.mark.parametrize("when, effect, message", [
    ("Fast", {"flags": ["-ffast-math"]}, "the row T=int, Fast=false runs code compiled with rule 'r'"),
    ("!Fast", {"include": ["more.hpp"]}, "the row T=int, Fast=false runs code compiled without rule 'r'"),
    ("T == 'signed'", {"flags": ["-O1"]}, "the row T=signed, Fast=true runs code compiled without rule 'r'"),
    ("T == 'int'", {"include": ["more.hpp"]}, None),
    ("true", {"flags": ["-O1"]}, None),
])
def test_merging_rows_that_a_rule_compiles_differently_is_not_silent(instgen, tmp_path, when, effect, message):
    write(tmp_path / "code.hpp", SIZE)
    write(tmp_path / "more.hpp", "")
    spec = write(tmp_path / "demo.json", host_spec(
        function="size<@T@, 1>", rules=[{"name": "r", "when": when, **effect}],
        axes=[{"name": "T", "types": ["int", "signed"]}, {"name": "Fast", "values": [True, False], "unused": True}]))
    warnings = instgen("plan", spec).stderr
    assert message in warnings and warnings.count("runs code") == 1 if message else not warnings


def test_merging_steps_of_a_ladder_warns_that_resolve_gives_the_first(instgen, tmp_path):
    ladder = {"name": "K", "key": "K", "match": "at_least", "cases": [{"K": 32, "B": 128}, {"K": 64, "B": 128}]}
    spec = write(tmp_path / "demo.json", host_spec(function="f<@B@>", axes=[ladder]))
    assert "K=64 merges with the row K=32, and demo_resolve gives K=32" in instgen("plan", spec, "--no-clang").stderr
    write(spec, host_spec(function="f<@B@>", axes=[{**ladder, "unused": True}]))
    assert not instgen("plan", spec, "--no-clang").stderr


@pytest.mark.parametrize("members, message", [
    ({"function": "f<1>", "rules": [{"name": "r", "flags": ["-DK=@N@"]}]}, "the linker keeps one for both"),
    ({"class": "box<@N@>", "entry": "&box<@N@>::get", "rules": [{"name": "r", "use": {"N": 2}}]},
     "nothing checks that rule 'r' keeps the signature"),
])
def test_without_clang_what_nothing_can_check_is_a_warning(instgen, tmp_path, members, message):
    spec = write(tmp_path / "demo.json", host_spec(axes=[TWO], **members))
    assert message in instgen("plan", spec, "--no-clang").stderr


def test_a_large_table_has_the_cells_of_a_small_one(instgen, tmp_path):
    write(tmp_path / "code.hpp", "template <int A, int B> long f() { return A * 1000 + B; }")
    spec = write(tmp_path / "demo.json", host_spec(
        function="f<@A@, @B@>", axes=[{"name": "A", "range": [1, 100]}, {"name": "B", "range": [1, 100]}],
        rules=[{"name": "apart", "require": "A != 7"}, {"name": "one", "when": "B == 2", "use": {"B": 100}}]))
    instgen("generate", spec, "-o", tmp_path / "out", "--no-clang", "--units", 1, "--only", "A > 98 && B == 2")
    answers = ask(tmp_path / "out", "demo", [{"A": a, "B": b} for a, b in [(100, 100), (99, 2), (7, 1), (1, 1)]])
    assert [(answer.status, answer.origin, answer.result) for answer in answers] == [
        (OK, BUILT, 100100), (OK, SERVED, 99100), (INVALID, 0, 0),
        (OMITTED, 0, 0)]
    assert "rule 'one'" in answers[1].text and "rule 'apart'" in answers[2].text
    run("g++", "-x", "c++", "-std=c++11", *WARNINGS, "-fsyntax-only", tmp_path / "out/demo_table.c")
