"""The user's macros, texts and numbers pass through probes, units, headers and the table unharmed."""

import pytest

from caller import Project
from driver import host_spec
from support import needs_nvcc, needs_program, run, write

MACROS = "A As B Bs F H L Loose N P R Result Row S Size T Value X first holds index key list name of " \
         "row size test text type used value visibility".split()
# It has merged types and constants, facts, a served row and an overload, and axes named like macros.
CODE = """
typedef long wide;
constexpr int two = 2;
template <class Type, int Count> int pick(const Type *) { return Count; }
template <class Type, int Count> int pick(int, int);
"""
MEMBERS = {
    "function": "pick<@T@, @N@>", "signature": "int(const @T@ *)",
    "axes": [{"name": "T", "types": ["long", "wide", "float"]}, {"name": "N", "values": ["1 + 1", "two", "3 + 0"]}],
    "rules": [{"name": "whole", "require": "is_integral(T) && !is_same(T, 'char') && macro(value) == 1"},
              {"name": "same", "when": "N == '3 + 0'", "use": {"N": "two"}}]}
CALLER = """#include "demo.hpp"
#include "demo_extern.hpp"
static_assert(%s == %d, "the macros come back");
int main() {
    int got = 0;
    return demo_row<long, demo_N_two>::call(&got, nullptr) != INSTGEN_OK || got != 2;
}
""" % (" + ".join(MACROS), len(MACROS))


@pytest.mark.parametrize("where", ["flags", "header"])
def test_no_macro_breaks_generated_text(instgen, tmp_path, where):
    flags = [f"-D{name}=1" for name in MACROS if where == "flags"]
    defines = "".join(f"#define {name} 1\n" for name in MACROS if where == "header")
    project = Project(instgen, tmp_path, defines + CODE, *flags, **MEMBERS)
    instgen("check", project.spec, *flags)
    sources = [project.out / "demo_u000.cpp", project.out / "demo_table.c", write(tmp_path / "main.cpp", CALLER)]
    for source in sources:
        project.compile(source, *flags, *["-std=c++17"] * (source.suffix == ".cpp"))
    run("g++", *(f"{source}.o" for source in sources), "-o", tmp_path / "main")
    run(tmp_path / "main")
    project.compile(write(tmp_path / "c.c", '#include "demo.h"\n#if key\n#endif\n'), *flags, *["-Wundef"] * bool(flags))


@needs_program("clang++")
def test_the_specs_own_macros_stay_in_the_typed_header(instgen, tmp_path):
    project = Project(instgen, tmp_path, "#define T short\n#define R 7\n"
                      "template <class Type, int Count> int f(Type) { return Count; }",
                      function="f<@Type@, R>", axes=[{"name": "Type", "types": ["T"]}])
    project.run("main.cpp", "int got; CHECK(demo_row<T>::call(&got, 1) == INSTGEN_OK && got == R);",
                compiler="clang++")


@needs_nvcc
def test_nor_does_one_break_a_kernel_in_device_mode_or_for_nvrtc(instgen, tmp_path):
    names = "A F N P R X first key used".split()
    write(tmp_path / "k.cuh", "".join(f"#define {name} 1\n" for name in names) +
          "template <int Count> __global__ void k(int *out) { *out = Count; }\n")
    spec = write(tmp_path / "k.json", {"version": 1, "name": "k", "include": ["k.cuh"], "kernel": "k<@N@>",
                                       "signature": "void(int *)", "axes": [{"name": "N", "values": [1, 2]}]})
    instgen("generate", spec, "-o", tmp_path, "--mode", "device", "--arch", "90", "--jit", "--only", "N == 1")
    instgen("embed", "--", "nvcc", "-arch=sm_90", "-fatbin", "-c", "k_u000.cu", "-o", "k.o", cwd=tmp_path)
    run("nvcc", "-cuda", write(tmp_path / "main.cu", '#include "k.hpp"\nstatic_assert(key == 1, "");\n'), cwd=tmp_path)


@pytest.mark.parametrize("end", ["\\", "\\ \n", "??/"])
def test_a_backslash_at_the_end_of_a_text_joins_no_generated_line(instgen, tmp_path, end):
    project = Project(instgen, tmp_path, "", text="int f@N@() { return @N@; } // C:" + end,
                      declare="int f@N@(); // C:" + end, entry="&f@N@", axes=[{"name": "N", "values": [1, 2]}])
    instgen("check", project.spec)
    main = write(tmp_path / "main.cpp", '#include "demo_extern.hpp"\nint main() { return f1() + f2() - 3; }\n')
    run("g++", "-trigraphs", "-I", project.out, "-I", tmp_path, main, project.out / "demo_u000.cpp",
        project.out / "demo_table.c", "-o", tmp_path / "main")
    run(tmp_path / "main")


@pytest.mark.parametrize("text", ["SIZE_MAX", "0x8000000000000000", "((__int128)1 << 64)"])
def test_a_macro_outside_int64_is_an_error(instgen, tmp_path, text):
    write(tmp_path / "code.hpp", f"#include <stdint.h>\n#define MOST {text}\ntemplate <int N> void f() {{}}\n")
    spec = write(tmp_path / "demo.json", host_spec(
        function="f<@N@>", axes=[{"name": "N", "values": [0, 1]}],
        rules=[{"name": "fits", "require": "N == 0 || N <= macro(MOST)"}]))
    errors = instgen("plan", spec, status=2).stderr
    assert "macro(MOST) has no value" in errors and "the macro does not fit int64_t" in errors


def test_the_ends_of_int64_are_values_and_facts(instgen, tmp_path):
    code = "#define LEAST INT64_MIN\n#define NONE -1\ntemplate <int64_t N> int64_t f() { return N; }"
    project = Project(instgen, tmp_path, code, function="f<@N@>",
                      axes=[{"name": "N", "values": [-2**63, 0, 2**63 - 1]}],
                      rules=[{"name": "r", "require": "N >= macro(LEAST) && N != macro(NONE) + 1"}])
    project.run("main.cpp", """int64_t got;
        CHECK(demo_row<INT64_MIN>::call(&got) == INSTGEN_OK && got == INT64_MIN);
        CHECK(demo_row<INT64_MAX>::call(&got) == INSTGEN_OK && got == INT64_MAX);""")
    write(project.header, project.header.read_text().replace("NONE -1", "NONE SIZE_MAX"))
    errors = project.compile(project.out / "demo_u000.cpp", status=1).stderr
    assert "was generated when this held: (NONE) == -1" in errors
