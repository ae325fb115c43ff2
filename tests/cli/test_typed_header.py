"""NAME.hpp and NAME_extern.hpp: a caller reaches every row, compiles none, and can name no other."""

import itertools

import pytest

from caller import Project
from support import needs_program, run, write

SCAN = """
template <class Index, class Out, class Lut, int Capacity, bool Fast>
long scan(const Lut *lut, Out *out, Index *indices, short count) noexcept {
    *out = Out(*lut) + Out(count);
    if (Capacity)
        *indices = Index(Capacity);
    return long(sizeof(Index)) * 1000 + Capacity * 10 + Fast;
}
"""
LEVELS = {"exact": ("double", "double"), "fast": ("double", "float"), "fastest": ("float", "float")}
SCAN_SPEC = {
    "function": "scan<@Index@, @Out@, @Lut@, @Capacity@, @Fast@>",
    "axes": [{"name": "Index", "types": ["uint32_t", "int64_t", "long"]},
             {"name": "level", "cases": {name: {"Out": out, "Lut": lut} for name, (out, lut) in LEVELS.items()}},
             {"name": "Capacity", "values": [0, 32, 64], "match": "at_least", "otherwise": 0},
             {"name": "Fast", "values": [False, True]}],
    "rules": [{"name": "narrow-is-short", "when": "level == 'fastest'", "require": "Index == 'uint32_t'",
               "why": "a \"float\" cannot count that far"},
              {"name": "fast-is-small", "when": "Fast", "require": "Capacity < 64"},
              {"name": "no-sort-no-index", "when": "Capacity == 0", "use": {"Index": "uint32_t"},
               "unused": ["indices"]}]}
ROWS = [(index, *LEVELS[level], capacity, fast)
        for index, level, capacity, fast in itertools.product(["uint32_t", "int64_t", "long"], LEVELS,
                                                              [0, 32, 64], [0, 1])
        if (level != "fastest" or index == "uint32_t") and (not fast or capacity < 64)]


@pytest.fixture(scope="module")
def scan(instgen, tmp_path_factory):
    return Project(instgen, tmp_path_factory.mktemp("scan"), SCAN, **SCAN_SPEC)


def every_row(call):
    """Checks `call` on every valid row. The result tells which instance ran."""
    return "\n".join(
        f"{{ {lut} lut = 2; {out} out = 0; {index} index = 0; long result = 0;\n"
        + call.format(types=f"{index}, {out}, {lut}", values=f"{capacity}, {str(bool(fast)).lower()}") +
        f"; CHECK(result == {(4 if index == 'uint32_t' or not capacity else 8) * 1000 + capacity * 10 + fast}"
        f" && out == 5 && index == {capacity}); }}" for index, out, lut, capacity, fast in ROWS)


@pytest.mark.parametrize("header, call", [
    ("demo.hpp", "CHECK(!demo_row<{types}, {values}>::call(&result, &lut, &out, &index, 3))"),
    ("demo_extern.hpp", "result = scan<{types}, {values}>(&lut, &out, &index, 3)")])
def test_a_caller_that_names_every_row_defines_none(scan, header, call):
    assert " scan<" not in scan.run("rows.cpp", every_row(call), header=header, before='#include "demo.h"')


def test_without_the_generated_headers_it_would(scan):
    source = scan.source("own.cpp", "return scan<long, float, float, 0, true>(0, 0, 0, 0) > 0;", header="code.hpp")
    scan.compile(source)
    assert " scan<" in run("nm", "-C", "--defined-only", f"{source}.o").stdout


@pytest.mark.parametrize("compiler, standard", [
    ("g++", "c++11"), pytest.param("clang++", "c++20", marks=needs_program("clang++"))])
def test_values_are_chosen_and_checked_at_run_time(scan, compiler, standard):
    scan.run("values.cpp", """
        typedef demo_for<int64_t, double, float> wide;
        const float lut = 2;
        double out = 0;
        int64_t index = 0;
        long result = 0;
        enum { THREE = 3, MANY = 1 << 20 };
        CHECK(wide::call({10, true}, &result, &lut, &out, &index, 3u) == INSTGEN_OK && result == 8321 && index == 32);
        CHECK(wide::call({65, false}, &result, &lut, &out, nullptr, THREE) == INSTGEN_OK && result == 4000);
        CHECK(wide::call({64, false}, nullptr, &lut, &out, &index, -32768L) == INSTGEN_OK && out == -32766);
        CHECK(wide::call({64, true}, &result, &lut, &out, &index, 1) == INSTGEN_INVALID);
        SAYS("fast-is-small");
        CHECK(wide::call({-1, true}, &result, &lut, &out, &index, MANY) == INSTGEN_UNKNOWN_VALUE);
        REFUSED(wide::call({1, true}, &result, &lut, &out, &index, 32768), "argument 5 does not fit");
        REFUSED(wide::call({1, true}, &result, &lut, &out, &index, UINT64_MAX), "argument 5 does not fit");
        REFUSED(wide::call({1, true}, &result, &lut, &out, &index, MANY), "Capacity=32, Fast=true");
        CHECK(out == -32766);
        demo_key key = demo_row<uint32_t, float, float, 32, true>::key();
        CHECK(key.Index == demo_Index_uint32_t && key.level == demo_level_fastest && key.Capacity == 32 && key.Fast);
        """, f"-std={standard}", compiler=compiler)


def test_what_the_spec_does_not_have_fails_to_compile(scan):
    faults = [
        ("demo_for<char, double, float>::key({})",
         "the spec demo has no such type for Index, only uint32_t, int64_t. To add it, list it in the axis Index"),
        ("demo_for<long, float, double>::key({})", "has each of these types, but not together. To add them"),
        ("demo_for<long, float, float>::key({})",
         "the spec demo rules out every row with these types: rule 'narrow-is-short'"),
        ("demo_row<long, double, float, 64, true>::key()",
         "rules this row out: rule 'fast-is-small' (when Fast, requires Capacity < 64). To add it, change that rule"),
        ("demo_row<long, double, float, 16, true>::key()",
         "has no such value for Capacity, only 0, 32, 64. To add it, list it in the axis Capacity"),
        ("demo_for<long, double, float>::call({}, nullptr, (double *)0, nullptr, nullptr, 1)",
         "an argument has the wrong type for the spec demo"),
        ("demo_row<long, double, float, 0, true>::call(nullptr, nullptr, nullptr, (uint32_t *)0, 1)", "wrong type"),
        ("demo_for<long, double, float>::call({}, nullptr, nullptr, nullptr, nullptr, 1.5)", "wrong type"),
        ("demo_for<long, double, float>::call({}, nullptr)", "the number of arguments is wrong")]
    errors = scan.errors("faults.cpp", "".join(f"{code};\n" for code, _ in faults))
    assert len(errors) == len(faults), errors
    assert all(message in error for error, (_, message) in zip(errors, faults)), errors


@pytest.mark.parametrize("options", [[], ["--no-clang"]])
def test_a_signature_that_depends_on_a_value(instgen, tmp_path, options):
    code = """
        #include <type_traits>
        struct text { int *copies; text(int *c) : copies(c) {} text(const text &t) : copies(t.copies) { ++*copies; } };
        template <class T, int Bits, class Word = typename std::conditional<Bits == 8, uint8_t, uint32_t>::type>
        void fill(Word *word, Word value, T &count, text) { *word = value; count += Bits; }
        """
    project = Project(instgen, tmp_path, code, "--only", "T == 'int'", *options, function="fill<@T@, @Bits@>",
                      axes=[{"name": "T", "types": ["int", "float"]}, {"name": "Bits", "values": [8, 16, 32]}])
    project.run("main.cpp", """
        uint8_t byte = 0;
        uint32_t word = 0;
        int count = 0, copies = 0;
        float other = 0;
        text given(&copies);
        CHECK(demo_for<int>::call({8}, &byte, 255, count, given) == INSTGEN_OK && byte == 255 && copies == 1);
        CHECK(demo_for<int>::call({32}, &word, 256, count, given) == INSTGEN_OK && word == 256 && count == 40);
        REFUSED(demo_for<int>::call({8}, &byte, 256, count, given), "argument 2");
        REFUSED(demo_for<int>::call({16}, &byte, 1, count, given), "the wrong types for the row T=int, Bits=16");
        CHECK(demo_for<float>::call({8}, &byte, 1, other, given) == INSTGEN_OMITTED && count == 40);
        """)
    [error] = project.errors("wrong.cpp", "int n; demo_row<int, 16>::call((uint8_t *)0, 1, n, text(&n));")
    assert "wrong type" in error


def test_a_class_row_names_the_class_that_was_built(instgen, tmp_path):
    code = """
        template <class T, int N> struct box { static int size(); int lanes() const; };
        template <class T, int N> int box<T, N>::size() { return int(sizeof(T)) * N; }
        template <class T, int N> int box<T, N>::lanes() const { return N; }
        """
    project = Project(instgen, tmp_path, code, "--only", "N != 8", **{"class": "box<@T@, @N@>"},
                      entry="&box<@T@, @N@>::size",
                      axes=[{"name": "T", "types": ["short"]}, {"name": "N", "values": [1, 4, 8]}],
                      rules=[{"name": "wider", "when": "N == 1", "use": {"N": "4"}}])
    assert " box<short, 4>::" not in project.run("main.cpp", """
        int size = 0;
        CHECK(demo_row<short, 1>::type().lanes() == 4);
        CHECK(demo_for<short>::call({1}, &size) == INSTGEN_OK && size == 8);
        demo_key key = demo_row<short, 8>::key();
        CHECK(demo_call(&key, &size) == INSTGEN_OMITTED);
        """)
    assert "this build omits it" in project.errors("omitted.cpp", "(void)demo_row<short, 8>::type();")[0]


def test_types_that_do_not_say_which_code_runs_are_refused(instgen, tmp_path):
    project = Project(instgen, tmp_path, "enum { a, b, c };\ntemplate <class T, int> void f() {}",
                      function="f<@T@, @T.label@>", axes=[{"name": "T", "types": {"a": "int", "b": "signed",
                                                                                  "c": "char"}}])
    [error] = project.errors("main.cpp", "demo_for<char>::call({}); demo_for<int>::call({});")
    assert "under two labels" in error


def test_two_spellings_of_a_type_are_one_under_a_selection_too(instgen, tmp_path):
    project = Project(instgen, tmp_path, "template <class P> void f(P) {}", "--only", "T == 'signed'",
                      function="f<const @T@ *>", axes=[{"name": "T", "types": ["int", "signed"]}])
    project.run("main.cpp", "int n = 0; CHECK(demo_for<int>::call({}, &n) == INSTGEN_OK);")


def test_a_text_spec_is_called_through_its_declarations(instgen, tmp_path):
    project = Project(instgen, tmp_path, "", "--no-clang", entry="twice_@T.label@",
                      text="@T.alias@ twice_@T.label@(@T@ x) { return 2 * x; }",
                      declare="@T.alias@ twice_@T.label@(@T@);",
                      axes=[{"name": "T", "types": {"f": "float", "u": "unsigned long"}}])
    project.run("main.cpp", """
        float real = 0;
        unsigned long count = 0;
        CHECK(demo_for<float>::call({}, &real, 1.25) == INSTGEN_OK && real == 2.5f);
        CHECK(demo_row<unsigned long>::call(&count, 4) == INSTGEN_OK && count == 8);
        REFUSED(demo_for<float>::call({}, &real, 1e300), "argument 2");
        REFUSED(demo_row<unsigned long>::call(&count, -1), "argument 2");
        """)


def test_a_spec_too_large_to_list_offers_what_it_can(instgen, tmp_path):
    axes = [{"name": "T", "types": ["int"]}, {"name": "N", "range": [1, 70000]}]
    project = Project(instgen, tmp_path, "template <class T, int N> T f() { return N; }", "--only", "N > 69997",
                      function="f<@T@, @N@>", axes=axes)
    assert project.out.joinpath("demo.hpp").stat().st_size < 24000
    project.run("main.cpp", "int n = 0; CHECK(demo_for<int>::call({69999}, &n) == INSTGEN_OK && n == 69999);")


def test_a_flag_that_changes_the_signature_is_noticed(instgen, tmp_path):
    project = Project(instgen, tmp_path, "#ifndef REAL\n#define REAL float\n#endif\ntemplate <int> void f(REAL) {}",
                      function="f<@N@>", axes=[{"name": "N", "values": [1, 2]}],
                      rules=[{"name": "precise", "when": "N == 2", "flags": ["-DREAL=double"]}])
    [error] = project.errors("main.cpp", "demo_row<1>::call(1.f); demo_row<2>::call(1.f);")
    assert "flags of a rule" in error


def test_two_libraries_and_two_specs_keep_their_own_tables(instgen, tmp_path):
    """The header of the spec is also called demo.hpp."""
    for value in (1, 2):
        folder = tmp_path / str(value)
        write(folder / "demo.hpp", f"#pragma once\ntemplate <class T> int demo(T) {{ return {value}; }}\n")
        spec = {"function": "demo<@T@>", "include": ["demo.hpp"], "axes": [{"name": "T", "types": ["int"]}]}
        project = Project(instgen, folder, "", "--no-clang", **spec)
        other = write(folder / "other.json", {"version": 1, "name": "other", "language": "c++", **spec,
                                              "axes": [{"name": "T", "types": ["char"]}]})
        instgen("generate", other, "-o", folder / "other", "--no-clang")
        user = write(folder / "user/user.cpp", f"""
            #include "demo.hpp"
            #include "../other/other.hpp"
            int ask{value}() {{
                int a = 0, b = 0;
                return demo_for<int>::call({{}}, &a, 0) || other_for<char>::call({{}}, &b, 0) ? 0 : 10 * a + b;
            }}""")
        hidden = [*project.out.glob("demo_*.c*"), *(folder / "other").glob("other_*.c*")]
        for source in hidden:
            run("gcc", "-c", "-fPIC", "-fvisibility=hidden", "-I", folder, source, cwd=folder)
        project.compile(user, "-fPIC")
        run("g++", "-shared", "-Wl,-z,defs", f"{user}.o", *folder.glob("*.o"), "-o", tmp_path / f"lib{value}.so")
    main = write(tmp_path / "main.cpp", "int ask1(), ask2();\nint main() { return ask1() != 11 || ask2() != 22; }")
    run("g++", main, tmp_path / "lib1.so", tmp_path / "lib2.so", "-o", tmp_path / "main")
    run(tmp_path / "main")


def test_a_trait_says_which_types_are_valid_and_built(instgen, tmp_path):
    project = Project(instgen, tmp_path, "template <class A, class B> int mix() { return 1; }",
                      "--only", "B == 'double'", function="mix<@A@, @B@>",
                      axes=[{"name": name, "types": ["float", "double"]} for name in "AB"],
                      rules=[{"name": "no-narrowing", "require": "sizeof(A) <= sizeof(B)"}])
    project.compile(project.source("main.cpp", """
        static_assert(demo_has<float, double>::valid && demo_has<float, double>::built, "built");
        static_assert(demo_has<float, float>::valid && !demo_has<float, float>::built, "omitted");
        static_assert(!demo_has<double, float>::valid && !demo_has<double, float>::built, "invalid");
        static_assert(!demo_has<char, double>::valid && !demo_has<char, double>::built, "unknown");"""), "-std=c++11")


def test_a_row_is_named_by_several_keys_or_a_step(instgen, tmp_path):
    code = "template <int A, int B> int f() { return A + B; }"
    project = Project(instgen, tmp_path, code, function="f<@Tile@, @N@>", axes=[
        {"name": "shape", "key": ["M", "Odd"], "match": "at_least", "cases": [
            {"M": 8, "Odd": False, "Tile": 100}, {"M": 4, "Odd": True, "Tile": 200}]},
        {"name": "N", "range": [4, 12], "step": 4}])
    project.run("main.cpp", """
        int result = 0;
        demo_key key;
        CHECK(demo_row<4, true, 8>::call(&result) == INSTGEN_OK && result == 208);
        CHECK(demo_key_parse(&key, "N=12 Odd=false M=3") == INSTGEN_OK);
        CHECK(demo_call(&key, &result) == INSTGEN_OK && result == 112);
        CHECK(demo_for<>::call({5, true, 4}, &result) == INSTGEN_UNKNOWN_VALUE);
        SAYS("M=5, Odd=true suits no case of shape; available: 4_true, 8_false");""")
    errors = project.errors("bad.cpp", "demo_row<4, true, 5>::key();")
    assert "no such value for N, only 4 to 12 in steps of 4" in errors[0]
