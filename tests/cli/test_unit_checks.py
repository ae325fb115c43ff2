"""In any build system, the real compiler refuses a unit that it would compile otherwise than planned."""

import json
import platform
import re
import shutil

import pytest

from driver import host_spec
from support import needs_nvcc, run, write

AXES = [{"name": "N", "values": [1, 2]}]
CODE = "template <int N> int f() { return N; }\n"
KERNEL = "template <int N> __global__ void k() {}\n"
IS_X86 = platform.machine() == "x86_64"
CUDA = {"language": "cuda", "kernel": "k<@N@>"}


@pytest.fixture
def generate(instgen, tmp_path):
    """Returns the generator's messages."""
    def generate(code, *options, status=0, **members):
        write(tmp_path / "code.hpp", code)
        kind = {} if "kernel" in members else {"function": "f<@N@>"}
        write(tmp_path / "demo.json", host_spec(**{**kind, "axes": AXES, **members}))
        return instgen("generate", "demo.json", "-o", "out", "--units", 1, *options, status=status, cwd=tmp_path).stderr
    return generate


@pytest.fixture
def errors(tmp_path):
    """Of compiling a generated file."""
    def errors(file, *flags):
        command = ["nvcc", "-fatbin"] if file.endswith(".cu") else ["g++", "-fsyntax-only"]
        result = run(*command, "-I.", *flags, f"out/{file}", status=None, cwd=tmp_path)
        return result.stderr if result.returncode else ""
    return errors


def listed_flags(tmp_path):
    return json.loads((tmp_path / "out/demo.manifest.json").read_text())["units"][0]["flags"]


@pytest.mark.parametrize("flags, wrong, is_marked", [
    (["-DSCALE=100"], [], False), (["-D", "SCALE=100"], ["-DSCALE=1"], False), (["-Wp,-DON"], ["-DON=0"], False),
    (["-UOLD"], ["-DOLD"], False), (["-DA=1", "-DA=-2", "-DB", "-g"], ["-DA=1", "-DB"], False),
    (["-DREAL=double"], ["-DREAL=float"], True), (["-DOCTAL=08"], [], True), (["-DF(x)=x"], [], True),
    (["-ffp-contract=off"], [], True), (["-DON", "-ffast-math"], ["-DON"], True), (["-fwrapv"], [], True)])
def test_a_unit_needs_its_rules_flags(generate, errors, tmp_path, flags, wrong, is_marked):
    generate(CODE, "--no-clang", rules=[{"name": "own", "flags": flags}])
    listed = listed_flags(tmp_path)
    assert listed[:len(flags)] == flags and len(listed) == len(flags) + is_marked
    assert all(listed[-1] in (tmp_path / "out" / name).read_text() for name in ("demo.mk", "demo.cmake"))
    assert not errors("demo_u000.cpp", *listed)
    assert "instgen: this unit lacks flags that its rules ask for" in errors("demo_u000.cpp", *wrong)


@pytest.mark.parametrize("flags, wrong", [
    (["-DMODE=fast"], ["-DMODE=faster"]), (["-DPAIR=pair<int, (2)>", '-DNAME="a b"', "-DNONE="], ["-DNONE"]),
    (["-ffast-math", "-DON", "-g"], ["-fno-fast-math"]), (["-O2"], ["-O0"]), (["-std=c++20"], ["-std=c++17"]),
    (["-funsigned-char"], ["-fsigned-char"]),
    *[(["-mavx2", "-msse4.1"], ["-mno-avx2"]), (["-march=x86-64-v3"], ["-march=x86-64-v2"])] * IS_X86])
def test_flags_that_show_in_a_unit_need_no_mark(generate, errors, flags, wrong):
    generate(CODE, "--no-clang", rules=[{"name": "own", "flags": flags}])
    assert not errors("demo_u000.cpp", *flags, *STRICT_CXX)
    for given in [], flags + wrong:
        assert "instgen: this unit lacks flags that its rules ask for" in errors("demo_u000.cpp", *given)


def test_one_flag_that_does_not_show_needs_the_mark(generate, errors):
    generate(CODE, "--no-clang", rules=[{"name": "own", "flags": ["-DMODE=fast", "-ffp-contract=off"]}])
    assert "It needs: defined(INSTGEN_FLAGS_" in errors("demo_u000.cpp", "-DMODE=fast")


@needs_nvcc
def test_flags_of_nvcc_that_show_need_no_mark(generate, errors):
    flags = ["-DMODE=fast", "-Xcompiler=-ffast-math", "--expt-relaxed-constexpr"]
    generate(KERNEL, "--no-clang", **CUDA, rules=[{"name": "own", "flags": flags}])
    assert not errors("demo_u000.cu", "-Werror=all-warnings", *flags)
    assert "this unit lacks flags" in errors("demo_u000.cu", *flags[:-1])


LANES = "#ifdef __clang__\n#define LANES 1\n#else\n#define LANES {}\n#endif\n"
FITS = "template <int N> struct fits { static_assert(N <= LANES, \"too wide\"); };\n"


@pytest.mark.parametrize("members, code", [
    ({}, "template <int N> int f() { return sizeof(fits<N == 4 ? 3 : N>); }"),
    pytest.param(CUDA, "template <int N> __global__ void k() { (void)fits<N>(); }", marks=needs_nvcc)])
def test_the_real_compiler_confirms_pruned_rows_if_a_header_tells_it_from_clang(generate, members, code):
    def messages(lanes):
        return generate(LANES.format(lanes) + FITS + code, "--compiler", "g++", **members, prune_static_asserts=True,
                        axes=[{"name": "N", "range": [1, 4]}])

    assert not messages(1)
    said = messages(2)
    assert re.search(r"drops 1 row that libclang refuses and \S+ accepts; the first is N=2\n", said)
    assert "code.hpp names __clang__" in said


@needs_nvcc
def test_a_unit_needs_its_architectures(generate, errors):
    def passes(*numbers):
        return errors("demo_u000.cu", *(f"-gencode=arch=compute_{n},code=compute_{n}" for n in numbers))

    generate(KERNEL, "--no-clang", "--arch", "80;90", **CUDA)
    assert not passes(80, 90)
    assert "for the architectures 80, 90, and is compiled for another" in passes(86, 90)
    assert "for the architectures 80, 90, and is compiled for fewer" in passes(90)


WORD = "#ifdef WIDE\ntypedef long word;\n#else\ntypedef int word;\n#endif\n"


def test_a_fact_that_only_omitted_rows_have_is_asserted_in_a_unit(generate, errors, tmp_path):
    generate(WORD + "template <class T> int f() { return 0; }", "--only", "sizeof(T) == 1",
             function="f<@T@>", axes=[{"name": "T", "types": ["char", "word"]}])
    assert (tmp_path / "out/demo.sources").read_text() == "demo_u000.cpp\ndemo_table.c\n"
    assert "when this held: sizeof(word) == 4" in errors("demo_u000.cpp", "-DWIDE")


def test_a_fact_that_no_unit_can_assert_gets_a_file_of_its_own(generate, errors, tmp_path):
    members = {"include": ["code.hpp", "@N@.hpp"], "rules": [{"name": "small", "require": "sizeof('word') == 1"}]}
    write(tmp_path / "1.hpp", "typedef char word;")
    write(tmp_path / "2.hpp", WORD)
    generate(CODE, **members)
    assert (tmp_path / "out/demo.sources").read_text() == "demo_u000.cpp\ndemo_c000.cpp\ndemo_table.c\n"
    assert not errors("demo_c000.cpp")
    assert "when this held: sizeof(word) == 4" in errors("demo_c000.cpp", "-DWIDE")
    write(tmp_path / "2.hpp", "typedef char word;")
    generate(CODE, **members)
    assert not (tmp_path / "out/demo_c000.cpp").exists()


@needs_nvcc
def test_rows_that_are_all_left_to_jit_have_their_facts_asserted(generate, errors, instgen, tmp_path):
    generate(WORD + KERNEL, "--jit", "--only", "false", "--mode", "device", "--arch", "80", **CUDA,
             rules=[{"name": "small", "require": "N == 1 || sizeof('word') == 4"}])
    assert not errors("demo_c000.cu", "-arch=sm_80", "-o", "checks.fatbin")
    instgen("embed", "checks.fatbin", "-o", "checks.o", cwd=tmp_path)
    assert "when this held: sizeof(word) == 4" in errors("demo_c000.cu", "-arch=sm_80", "-DWIDE")


@needs_nvcc
def test_a_built_row_has_the_macros_of_its_jit_twins(generate, errors):
    code = ("#ifndef GUARD\n#define GUARD\n"
            "#if defined(FAST) and \\\n  CUDART_VERSION > 1 || OWN // not UNUSED\n#endif\n"
            "template <int N> __global__ void k(int *out) { *out = SCALE; }\n#endif\n")
    generate(code, "--jit", "--only", "N == 1", "--no-clang", "-DSCALE=2", "-DIDLE", **CUDA,
             rules=[{"name": "own", "flags": ["-DOWN"]}])
    assert not errors("demo_u000.cu", "-DOWN", "-DSCALE=2", "-DUNUSED")
    refusal = errors("demo_u000.cu", "-DOWN", "-DSCALE=3", "-DFAST")
    for condition in "!defined(FAST)", "defined(SCALE) && SCALE + 0 == 2":
        assert f"rows that are compiled at run time have {condition}, and this compile does not" in refusal


@pytest.mark.parametrize("after", ["typedef float level;", "typedef int level;", "enum level : long { low };"])
def test_an_enum_parameter_must_stay_one(generate, errors, tmp_path, after):
    code = "template <int N> int f(level) { return N; }"
    generate("enum level { low };" + code)
    assert not errors("demo_u000.cpp")
    write(tmp_path / "code.hpp", after + code)
    assert "a signature has changed" in errors("demo_u000.cpp")


@needs_nvcc
def test_a_macro_decides_host_code_only_if_both_sides_agree_or_with_a_warning(generate, errors):
    members = {"language": "cuda", "rules": [{"name": "fold", "when": "!defined(WIDE)", "use": {"N": 1}}]}
    on_host = "#if !defined(__CUDA_ARCH__) && defined(HOST)\n#define WIDE\n#endif\n"
    assert "it differs between the sides: 1 on the host, 0 on the device" in generate(
        on_host + CODE, "-DHOST", status=2, **members)
    generate(on_host + CODE, **members)
    assert "generated when WIDE was not defined" in errors("demo_u000.cu", "-DHOST", "-MD", "-MF", "deps")
    assert "the rules take WIDE as the device side defines it" in generate(
        "#ifdef __CUDA_ARCH__\n#define WIDE\n#endif\n" + CODE, **members)


@needs_nvcc
def test_jit_rows_merge_only_if_they_are_the_same_on_every_architecture(generate):
    code = ("#if __CUDA_ARCH__ >= 900\ntypedef float sum;\n#else\ntypedef double sum;\n#endif\n"
            "template <class T> __global__ void k() {}")
    members = {"language": "cuda", "kernel": "k<@T@>", "axes": [{"name": "T", "types": ["float", "sum"]}]}
    generate(code, "--jit", "--only", "false", "--arch", "90;100", **members)
    assert "the rows T=float and T=sum are one C++ instance on only some architectures" in generate(
        code, "--jit", "--only", "false", "--arch", "80;90", status=2, **members)


STRICT = ("-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wcast-align -Wundef "
          "-Wformat=2 -Wdouble-promotion -Wmissing-declarations -Wredundant-decls -Werror").split()
STRICT_CXX = [*STRICT, "-Wold-style-cast", "-Wzero-as-null-pointer-constant", "-Wextra-semi"]


@pytest.mark.parametrize("compiler", ["g++", "clang++", "clang++-22", "nvcc"])
def test_generated_code_is_clean_under_strict_warnings(generate, tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler} on PATH")
    is_cuda = compiler == "nvcc"
    mark = "__global__ " * is_cuda
    generate(f"#pragma once\nenum level {{ low }};\n#define MOST 2\ntypedef int word;\n"
             f"template <class T, int N> {mark}void f(T *, level) {{}}\n"
             f"template <> {mark or 'inline '}void f<char, 2>(char *, level) {{}}\n",
             *["--arch", "80;90"] * is_cuda, **{"kernel" if is_cuda else "function": "f<@T@, @N@>"},
             language="cuda" if is_cuda else "c++",
             axes=[{"name": "T", "types": ["char", "int", "word"]}, *AXES],
             rules=[{"name": "fits", "require": "N <= macro(MOST) && sizeof(T) <= 4"},
                    {"name": "on", "flags": ["-DON"]},
                    {"name": "fold", "when": "T != 'char' && N == 2", "use": {"N": 1}}])
    headers = "".join(f'#include "{path.name}"\n' for path in sorted((tmp_path / "out").glob("demo*.h*"))
                      if "runtime" not in path.name)
    extension = "cu" if is_cuda else "cpp"
    write(tmp_path / f"caller.{extension}", headers)
    sources = [f"out/demo_u000.{extension}", f"caller.{extension}"]
    if is_cuda:
        run(compiler, "-I.", "-Iout", "-DON", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Wshadow,-Werror",
            "-gencode=arch=compute_80,code=compute_80", "-gencode=arch=compute_90,code=compute_90", "-c", *sources,
            cwd=tmp_path)
        return
    check = [compiler, "-I.", "-Iout", "-DON", "-fsyntax-only"]
    run(*check, "-std=c++17", *STRICT_CXX, *sources, cwd=tmp_path)
    run(*check, *STRICT, "-xc++", "out/demo_table.c", cwd=tmp_path)
    run(*check, *STRICT, "-Wstrict-prototypes", "-Wmissing-prototypes", "-xc", "-std=c11", "out/demo_table.c",
        cwd=tmp_path)
