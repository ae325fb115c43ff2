"""libclang and calibration read a command's flags as the real compiler does."""

import json

import pytest

from driver import host_spec
from support import needs_nvcc, run, write

CODE = "template <int N> int f() { return N; }\n"
FILES = {"first/pick.h": "", "second/pick.h": "#define WIDE\n", "wide.h": "#define WIDE\n",
         "flags.txt": "-UWIDE\n\"-DWIDE=a b\"\n"}

# The target's flags, a rule's flags, a macro, and whether it is then defined.
HOST = [
    ("-UWIDE -DWIDE", "", "WIDE", True),
    ("-DWIDE", "-U WIDE", "WIDE", False),
    ("-UWIDE", "--define-macro=WIDE", "WIDE", True),
    ("-Wp,-DWIDE", "-UWIDE", "WIDE", True),
    ("-Xpreprocessor -UWIDE -DWIDE", "", "WIDE", False),
    ("-Xlinker -DWIDE", "", "WIDE", False),
    ("@flags.txt", "", "WIDE", True),
    ("-imacros wide.h", "", "WIDE", True),
    ("-include pick.h -isystem first", "-Isecond", "WIDE", True),
    ("-include pick.h -Ifirst", "-iquote second", "WIDE", True),
    ("-std=c++14", "--std=c++2a", "__cpp_concepts", True),
    ("-O2", "-O0", "__OPTIMIZE__", False),
    ("", "-Os", "__OPTIMIZE_SIZE__", True),
    ("", "-fopenmp", "_OPENMP", True),
    ("-funsigned-char", "-fsigned-char", "__CHAR_UNSIGNED__", False),
    ("-fno-exceptions", "", "__cpp_exceptions", False),
    ("", "-fsanitize=address", "__SANITIZE_ADDRESS__", True),
    ("-fstack-protector-all", "", "__SSP_ALL__", True),
    ("-fstack-protector-all", "-fno-stack-protector", "__SSP_ALL__", False),
]
X86 = [
    ("-march=x86-64", "-march=haswell", "__AVX2__", True),
    ("-mavx2 -mno-avx256-split-unaligned-load", "-mno-avx", "__AVX2__", False),
    ("", "-maes", "__AES__", True),
]
CUDA = [
    ("-DWIDE", "-Xcompiler -UWIDE", "WIDE", True),
    ("-Xcompiler=-Wp\\,-DWIDE", "-UWIDE", "WIDE", True),
    ("-DMY_A,WIDE=2", "--undefine-macro=MY_B,WIDE", "WIDE", False),
    ("--options-file flags.txt", "", "WIDE", True),
    ("--pre-include=pick.h --system-include=first", "--include-path second", "WIDE", True),
    ("-G", "", "__CUDACC_DEBUG__", True),
    ("-rdc=true", "-rdc false", "__CUDACC_RDC__", False),
    ("--default-stream per-thread", "", "CUDA_API_PER_THREAD_DEFAULT_STREAM", True),
]
on_x86 = pytest.mark.skipif(not run("uname", "-m").stdout.startswith("x86_64"), reason="needs x86-64")
CASES = ([("c++", *case) for case in HOST] + [pytest.param("c++", *case, marks=on_x86) for case in X86] +
         [pytest.param("cuda", *case, marks=needs_nvcc) for case in CUDA] +
         [pytest.param("cuda", "-Xcompiler -march=haswell", "", "__AVX2__", True, marks=[needs_nvcc, on_x86])])


def write_spec(folder, flags, macro, language="c++"):
    """The row N=2 is served by N=1 if the macro is defined."""
    for name, text in {"code.hpp": CODE, **FILES}.items():
        write(folder / name, text)
    rules = [{"name": "fold", "when": f"N == 2 && defined({macro})", "use": {"N": 1}}]
    rules += [{"name": "flags", "flags": flags}] if flags else []
    return write(folder / "demo.json", host_spec(function="f<@N@>", language=language, rules=rules,
                                                 axes=[{"name": "N", "values": [1, 2]}]))


def target_flags(words):
    return [f"--target-flag={word}" for word in words]


@pytest.mark.parametrize("language, target, rule, macro, defined", CASES)
def test_a_macro_is_what_the_compiler_makes_of_it(instgen, tmp_path, language, target, rule, macro, defined):
    spec = write_spec(tmp_path, rule.split(), macro, language)
    instgen("generate", spec, "-o", "out", *target_flags(target.split()), cwd=tmp_path)
    manifest = json.loads((tmp_path / "out/demo.manifest.json").read_text())
    assert manifest["counts"]["served"] == defined
    unit = tmp_path / "out" / manifest["units"][0]["file"]
    assert f"was generated when {macro} was" in unit.read_text()
    run("nvcc" if language == "cuda" else "g++", "-I.", *target.split(), *manifest["units"][0]["flags"], "-E", unit,
        cwd=tmp_path)


def test_a_flag_outside_the_table_that_no_unit_has_is_left_to_the_real_compiler(instgen, tmp_path):
    write(tmp_path / "code.hpp", CODE)
    spec = write(tmp_path / "demo.json", host_spec(function="f<@N@>", axes=[{"name": "N", "values": [1, 2]}], rules=[
        {"name": "flags", "when": "N == 2", "flags": ["-fcoroutines"]},
        {"name": "fold", "when": "N == 2 && !defined(__cpp_impl_coroutine)", "use": {"N": 1}}]))
    instgen("generate", spec, "-o", "out", cwd=tmp_path)
    assert "demo was generated when __cpp_impl_coroutine was not defined" in run(
        "g++", "-I.", "-fcoroutines", "-E", "out/demo_c000.cpp", cwd=tmp_path, status=1).stderr


def test_an_edited_file_of_flags_changes_the_answer(instgen, tmp_path):
    command = ("generate", write_spec(tmp_path, [], "WIDE"), "-o", "out", "--target-flag=@flags.txt", "--depfile", "d")
    for text, served in ("-DWIDE", 1), ("-UWIDE", 0):
        write(tmp_path / "flags.txt", text)
        instgen(*command, cwd=tmp_path)
        assert json.loads((tmp_path / "out/demo.manifest.json").read_text())["counts"]["served"] == served
    assert "flags.txt" in (tmp_path / "d").read_text()


@pytest.mark.parametrize("language", ["c++", pytest.param("cuda", marks=needs_nvcc)])
def test_samples_are_compiled_with_the_flags_in_order(instgen, tmp_path, language):
    spec = write_spec(tmp_path, ["-DWIDE"], "WIDE", language)
    write(tmp_path / "code.hpp",
          "#if !defined(AGAIN) || defined(__OPTIMIZE__) || __cplusplus != 201402L\n#error\n#endif\n"
          'constexpr int pair[] = {PAIR};\nstatic_assert(pair[1] == 7, "");\n' + CODE)
    instgen("calibrate", spec, "-o", tmp_path / "costs.json", "--jobs", 1, "-DPAIR=6,7",
            *target_flags(["-UAGAIN", "-DAGAIN", "-UWIDE", "--std", "c++14"]))
    assert "host" in json.loads((tmp_path / "costs.json").read_text())["costs"]
