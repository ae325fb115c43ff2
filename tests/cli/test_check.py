"""`check` and prune_static_asserts, on plain C++."""

import itertools
import json
import os
import pty
import random
import subprocess

import pytest

from libclang import NO_LIBRARY, SUPPORTED, libclang
from support import needs_program, run, write

TYPES = {"char": 1, "short": 2, "int": 4, "double": 8}
AXES = [{"name": "T", "types": list(TYPES)}, {"name": "N", "range": [1, 4]}]
ENABLE_IF = """\
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
"""
ALL_SHORT = {("short", str(n)) for n in range(1, 5)}


class Case:
    """A header and a spec for f<T, N>."""

    def __init__(self, instgen, folder):
        self.instgen, self.folder, self.path = instgen, folder, folder / "demo.json"

    def write(self, header, **changes):
        write(self.folder / "f.hpp", header)
        kind = {} if {"class", "text"} & set(changes) else {"function": "f<@T@, @N@>"}
        self.spec = {"version": 1, "name": "demo", "language": "c++", "include": ["f.hpp"],
                     **kind, "axes": AXES, **changes}
        self.change()

    def change(self, **changes):
        write(self.path, {**self.spec, **changes})

    def check(self, *options, status=1, **more):
        return json.loads(self.instgen("check", self.path, "--json", *options, status=status,
                                       **more).stdout)

    def rows(self, *options, **more):
        plan = self.instgen("plan", self.path, "--json", "--rows", *options, **more).stdout
        return {key_of(row): row for row in json.loads(plan)["rows"]}

    def invalid(self, *options, **more):
        return {key: row.get("reason") for key, row in self.rows(*options, **more).items()
                if row["state"] == "invalid"}


def key_of(row):
    return tuple(row["key"].values())


def hits(cause):
    return {key_of(row) for row in cause["rows"]}


def asserting(*conditions, parameters="typename T, int N"):
    body = "".join(f'static_assert({condition}, "cause {i}");\n'
                   for i, condition in enumerate(conditions))
    return f"template <{parameters}> int f() {{\n{body}return 0; }}\n"


@pytest.fixture
def case(instgen, tmp_path):
    return Case(instgen, tmp_path)


@pytest.fixture(params=SUPPORTED)
def each_libclang(request, monkeypatch):
    monkeypatch.setenv(*libclang(request.param).popitem())


def test_a_clean_spec_passes_and_then_needs_no_libclang(case):
    case.write(asserting("N > 0"))
    expected = {"version": 1, "name": "demo", "checked": 16, "failed": 0, "causes": []}
    assert case.check(status=0) == expected
    assert case.check(status=0, env=NO_LIBRARY) == expected


def test_the_report_has_each_message_once_with_its_rows_and_a_rule(case):
    case.write(asserting("N != 3", "sizeof(T) < 8"))
    text = case.instgen("check", case.path, status=1).stdout
    assert case.instgen("check", case.path, status=1, env=NO_LIBRARY).stdout == text
    assert text.split("\n\n")[0] == f"""\
{case.folder}/f.hpp:2:15: static_assert: cause 0
  4 rows:
    T=char, N=3
    T=short, N=3
    T=int, N=3
    T=double, N=3
  a rule that excludes them:
    {{"name": "cause-0", "require": "N != 3", "why": "cause 0"}}"""
    assert text.count("static_assert: cause 1") == 1
    assert text.count("T=double, N=3") == 2
    assert text.endswith("demo: 16 built rows checked; 7 failed, for 2 causes\n")
    assert case.check("--only", "N == 1 && T != 'double'", status=0)["checked"] == 3


def test_a_long_list_of_rows_is_cut_unless_asked_for(case):
    case.write(asserting("N > 6"), axes=[AXES[0], {"name": "N", "range": [1, 8]}])
    assert "and 4 more" in case.instgen("check", case.path, status=1).stdout
    assert case.instgen("check", case.path, "--rows", status=1).stdout.count("    T=") == 24


@pytest.mark.parametrize("seed", range(2))
def test_verdicts_are_exact_when_rows_share_failing_helpers(case, seed, each_libclang):
    chance = random.Random(seed)
    bad_a = chance.sample(range(6), 1 + seed)
    bad_bc = chance.sample(list(itertools.product(range(4), range(4))), 3)
    case.write(f"""
        template <int A> struct shared {{
            static_assert({" && ".join(f"A != {a}" for a in bad_a)}, "bad A");
        }};
        template <int B, int C> int deep() {{
            static_assert({" && ".join(f"(B != {b} || C != {c})" for b, c in bad_bc)}, "bad B, C");
            return 0;
        }}
        template <int B, int C> int middle() {{ return deep<B, C>(); }}
        template <int A, int B, int C> int f() {{ return sizeof(shared<A>) + middle<B, C>(); }}
        """, function="f<@A@, @B@, @C@>", prune_static_asserts=True,
               axes=[{"name": name, "range": [0, last]} for name, last in zip("ABC", (5, 3, 3))])
    expected = {(str(a), str(b), str(c)): "bad A" if a in bad_a else "bad B, C"
                for a, b, c in itertools.product(range(6), range(4), range(4))
                if a in bad_a or (b, c) in bad_bc}
    assert case.invalid() == expected
    assert case.check(status=0)["checked"] == 96 - len(expected)


SHORT_FAILS = {
    "return-type": ("template <class T, int N> typename enable_if<sizeof(T) != 2>::type f() {}",
                    {}, "substitution failure"),
    "default-type": ("""template <class T, int N, class = typename enable_if<sizeof(T) != 2>::type>
                        void f(T *, int &, T &&) {}""", {}, "substitution failure"),
    "requires": ("template <class T, int N> requires(sizeof(T) != 2) void f(T) {}",
                 {}, "constraints not satisfied"),
    "signature": ("""template <class T, int N> typename enable_if<sizeof(T) != 2>::type f(int) {}
                     template <class T, int N> void f(char) {}""",
                  {"signature": "void(int)"}, "substitution failure"),
    "helper": ("""template <class T> typename enable_if<sizeof(T) != 2>::type g(T) {}
                  template <class T, int N> void f() { g(T()); }""", {}, "substitution failure"),
    "class-default": ("""template <class T, int N, class = typename enable_if<sizeof(T) != 2>::type>
                         struct f {};""", {"class": "f<@T@, @N@>"}, "substitution failure"),
    "class-trait": ("""template <class T> struct trait { using type = T; };
                       template <> struct trait<short> {};
                       template <class T, int N, class = typename trait<T>::type> struct f {};""",
                    {"class": "f<@T@, @N@>"}, "substitution failure: no type named 'type'"),
    "class-requires": ("template <class T, int N> requires(sizeof(T) != 2) struct f {};",
                       {"class": "f<@T@, @N@>"}, "constraints not satisfied"),
    "member": ('template <class T, int N> struct f { void g() { static_assert(sizeof(T) != 2, '
               '"in a member"); } };', {"class": "f<@T@, @N@>"}, "in a member"),
    "static-member": ('template <class T> struct c { static_assert(sizeof(T) != 2, "in a class");'
                      'template <int N> static void f() {} };',
                      {"function": "c<@T@>::f<@N@>"}, "in a class"),
    "virtual": ('template <class T> struct v { virtual void g() { static_assert(sizeof(T) != 2, '
                '"in a vtable"); } };\ntemplate <class T, int N> void f() { v<T> x; }',
                {}, "in a vtable"),
    "extern": (asserting("sizeof(T) != 2") + "extern template int f<short, 2>();", {}, "cause 0"),
    "text": (asserting("sizeof(T) != 2"),
             {"text": "int use_@T@_@N@() { return f<@T@, @N@>(); }"}, "cause 0"),
    "no-message": ("template <class T, int N> void f() {\n static_assert(N > 0 &&\n"
                   "    sizeof(T) != 2); }", {}, "static_assert(N > 0 && sizeof(T) != 2)"),
}


@pytest.mark.parametrize("name", SHORT_FAILS)
def test_each_form_of_failure_is_found_and_pruned(case, name, each_libclang):
    header, changes, reason = SHORT_FAILS[name]
    case.write(ENABLE_IF + header, **changes)
    [cause] = case.check("--std", "20")["causes"]
    assert hits(cause) == ALL_SHORT and reason in cause["message"]
    case.change(prune_static_asserts=True)
    invalid = case.invalid("--std", "20")
    assert set(invalid) == ALL_SHORT and set(invalid.values()) == {cause["message"]}


def test_another_error_keeps_its_rows_and_is_reported(case, each_libclang):
    case.write("""template <class T, int N> int f() {
                      static_assert(N != 1, "not one");
                      return T() % 2;
                  }""", prune_static_asserts=True)
    assert set(case.invalid()) == {(name, "1") for name in TYPES}
    warning = case.instgen("plan", case.path).stderr
    assert "keeps 3 rows" in warning and "f.hpp:3:34: invalid operands" in warning
    [cause] = case.check()["causes"]
    assert cause["kind"] == "error" and hits(cause) == {("double", n) for n in "234"}


def test_an_error_in_a_system_header_is_placed_where_the_user_reaches_it(case):
    write(case.folder / "system/odd.hpp", "template <class T> T odd(T x) { return x % 2; }\n")
    case.write("#include <odd.hpp>\ntemplate <class T, int N> T f() { return odd(T()); }\n")
    [cause] = case.check("--clang-arg", f"-isystem{case.folder}/system")["causes"]
    assert cause["place"] == f"{case.folder}/f.hpp:2:42" and len(cause["rows"]) == 4


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("changes, expected", [
    ({"function": "f<@T@, @N@, 1>"}, "check their number and kinds"),
    ({"function": "f<@N@, @T@>"}, "check their number and kinds"),
    ({"function": "g<@T@, @N@>"}, "'g'"),
    ({"axes": [{"name": "T", "types": ["int", "flaot"]}, AXES[1]]}, "'flaot' is no type"),
    ({"axes": [AXES[0], {"name": "N", "values": ["sizeof(int)", "two"]}]}, "'two' is no value"),
])
def test_a_mistake_in_the_spec_is_bad_input_and_never_pruned(case, prune, changes, expected):
    case.write(asserting("N > 0"), prune_static_asserts=prune, **changes)
    assert expected in case.instgen("check", case.path, status=2).stderr


def test_an_ambiguous_overload_is_not_taken_for_a_substitution_failure(case):
    case.write(ENABLE_IF + """
        template <class T, int N> void f(int) {}
        template <class T, int N> void f(char) {}
        template <class T, int N> typename enable_if<N == 0>::type f(int, int) {}
        """, prune_static_asserts=True)
    assert '"signature"' in case.instgen("plan", case.path, status=2).stderr


def test_a_failing_target_takes_the_rows_that_it_serves_and_aliases_still_merge(case):
    case.write("using same = int;\n" + asserting("N != 2 || sizeof(T) == 4", "N != 3"),
               axes=[{"name": "T", "types": ["char", "int", "same"]}, AXES[1]],
               rules=[{"name": "up", "when": "N in [1, 3]", "use": {"N": 2}}])
    [cause] = case.check()["causes"]
    case.change(rules=case.spec["rules"] + [cause["rule"]])
    by_rule = set(case.invalid())
    case.change(prune_static_asserts=True)
    assert case.invalid() == {("char", n): "cause 0" for n in "123"}
    assert by_rule == set(case.invalid())
    assert case.rows()["same", "3"]["target"] == {"T": "int", "N": "2"}


def test_rules_give_a_row_its_own_flags_and_headers(case):
    write(case.folder / "more.hpp", "#define LIMIT 3\n")
    case.write("#ifndef LIMIT\n#define LIMIT 1\n#endif\n"
               "template <int> constexpr bool is_unsigned = char(-1) > 0;\n"
               + asserting("N <= LIMIT || is_unsigned<N>"), prune_static_asserts=True,
               rules=[{"name": "signed", "flags": ["-fsigned-char"]},
                      {"name": "a", "when": "T == 'short'", "flags": ["-DLIMIT=2", "-Wall"]},
                      {"name": "b", "when": "T == 'int'", "flags": ["-include", "more.hpp"]},
                      {"name": "c", "when": "T == 'double'", "flags": ["-funsigned-char"]}])
    assert set(case.invalid()) == {
        ("char", "2"), ("char", "3"), ("char", "4"), ("short", "3"), ("short", "4"), ("int", "4")}


@pytest.mark.parametrize("condition, when, require", [
    ("A <= 4", None, "A <= 4"),
    ("A != 2 && A != 8", None, "!(A in [2, 8])"),
    ("!Fast || sizeof(T) != 2", "T == 'short'", "!Fast"),
    ("!Fast || A <= 2", "Fast", "A <= 2"),
    ("A <= B", None, "A <= B"),
    ("B % A == 0", None, "B % A == 0"),
    ("A * B <= 16", None, "A * B <= 16"),
    ("sizeof(T) <= A", None, "sizeof(T) <= A"),
    ("A * B * sizeof(T) <= 48", None, "A * B * sizeof(T) <= 48"),
    ("(A + B + sizeof(T) + Fast) % 3 != 0", None, None),
])
def test_the_suggested_rule_is_simple_and_excludes_exactly_the_failing_rows(case, condition, when,
                                                                            require):
    case.write(asserting(condition, parameters="typename T, bool Fast, int A, int B"),
               function="f<@T@, @Fast@, @A@, @B@>",
               axes=[{"name": "T", "types": ["char", "short", "double"]},
                     {"name": "Fast", "values": [False, True]},
                     {"name": "A", "values": [1, 2, 4, 8]}, {"name": "B", "values": [2, 4, 6]}])
    [cause] = case.check()["causes"]
    rule = cause["rule"] or {}
    assert (rule.get("when"), rule.get("require")) == (when, require)
    if rule:
        case.change(rules=[rule])
        assert set(case.invalid()) == hits(cause)


def test_a_header_edit_changes_the_verdicts(case):
    write(case.folder / "limit.hpp", "constexpr int limit = 3;\n")
    case.write('#include "limit.hpp"\n' + asserting("N <= limit"), prune_static_asserts=True)
    assert len(case.invalid()) == len(case.invalid(env=NO_LIBRARY)) == 4
    write(case.folder / "limit.hpp", "constexpr int limit = 2;\n")
    assert len(case.invalid()) == 8


def test_a_header_that_only_the_text_includes_counts_too(case):
    write(case.folder / "body.inc", "static_assert(LIMIT <= 3, \"too many\");\n")
    case.write("", axes=[AXES[1]], prune_static_asserts=True,
               text='#define LIMIT @N@\n#include "body.inc"\n#undef LIMIT')
    assert set(case.invalid()) == {("4",)}
    write(case.folder / "body.inc", "static_assert(LIMIT != 1, \"too few\");\n")
    assert case.invalid() == {("1",): "too few"}


@needs_program("c++")
def test_output_that_a_header_edit_made_stale_never_runs_another_row(case):
    header = 'template <class T, int N> int f() { static_assert(N != %d, "no \\"%%s\\" */"); ' \
        'return N; }'
    case.write(header % 2, prune_static_asserts=True)
    output = case.folder / "out"
    case.instgen("generate", case.path, "-o", output, "--units", "1")
    main = write(case.folder / "main.cpp", r"""
        #include "demo.h"
        #include <stdio.h>
        int main() {
            for (int n = 1; n <= 3; n++) {
                demo_key key = {demo_T_int, n};
                instgen_entry entry;
                char why[512];
                demo_explain(&key, why, sizeof why);
                if (demo_find(&key, &entry) == INSTGEN_OK)
                    printf("%d\n", ((int (*)())entry.function)());
                else
                    puts(why);
            }
        }""")
    build = ["c++", "-I", case.folder, "-I", output, main, *output.glob("*.cpp"),
             *output.glob("*.c"), "-o", case.folder / "app"]
    write(case.folder / "f.hpp", header % 3)
    assert "static assertion failed" in run(*build, status=1).stderr
    write(case.folder / "f.hpp", header % 0)
    run(*build)
    one, refusal, three = run(case.folder / "app").stdout.splitlines()
    assert (one, three) == ("1", "3") and 'no "%s" */' in refusal
    case.instgen("generate", case.path, "-o", output, "--units", "1", "--check", status=1)


def test_a_crash_of_libclang_costs_one_row(case):
    case.write("", axes=[{"name": "N", "values": {"a": '"once"', "b": '"clang __debug crash"',
                                                  "c": '"GCC diagnostic push"'}}],
               text="_Pragma(@N@)")
    [cause] = case.check()["causes"]
    assert hits(cause) == {("b",)} and "crashed" in cause["message"]


def test_it_needs_no_temporary_folder_and_leaves_nothing_in_one(case):
    case.write(asserting("N != 3"))
    (case.folder / "tmp").mkdir()
    reports = [case.check("--cache", case.folder / f"{name}.cache",
                          env={"TMPDIR": case.folder / name}) for name in ("tmp", "missing")]
    assert reports[0] == reports[1] and reports[0]["failed"] == 4
    assert not list((case.folder / "tmp").iterdir())


def test_what_cannot_be_checked_is_refused(case):
    case.write(asserting("N > 9"), prune_static_asserts=True)
    error = case.instgen("plan", case.path, status=2).stderr
    assert "no row is left" in error and "cause 0" in error
    for command in "plan", "check":
        assert "--no-clang forbids" in case.instgen(command, case.path, "--no-clang",
                                                    status=2).stderr
    case.write("inline int g() { return oops; }\n" + asserting("N > 0"), prune_static_asserts=True)
    error = case.instgen("plan", case.path, status=2).stderr
    assert "f.hpp:1:25: use of undeclared identifier 'oops'" in error and "--no-clang" in error


def test_progress_goes_only_to_a_terminal(case, instgen_path):
    case.write(asserting("N > 0"))
    reader, terminal = pty.openpty()
    subprocess.run([instgen_path, "check", case.path], stdout=subprocess.DEVNULL, stderr=terminal,
                   check=True)
    os.close(terminal)
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader)
    assert "instantiating [" in shown and shown.endswith("\r\033[K")
    assert case.instgen("check", case.path, "--cache", case.folder / "other").stderr == ""
