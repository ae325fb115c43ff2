"""Which headers go into a bundle, and that NVRTC reads them as nvcc would."""

import shutil
from pathlib import Path

import pytest

import jit_program as jit
from support import needs_nvcc, run, write

pytestmark = needs_nvcc

SPEC = {"version": 1, "name": "demo", "include": ["kernel.cuh"], "kernel": "fill<@N@>",
        "axes": [{"name": "N", "values": [1]}]}
STANDARD = {"limits.h", "stddef.h", "stdint.h", "cstdint"}


def kernel(includes, value):
    return f"{includes}\ntemplate <int N> __global__ void fill(int *out) {{ *out = {value}; }}\n"


def compile_all(instgen, folder, arch="990", status=0, **env):
    """Compiles from the table alone. A GPU that NVRTC does not know gets PTX, which tests can read."""
    return instgen("precompile", jit.table_object(folder), "--arch", arch, "--timing", status=status,
                   env={"INSTGEN_JIT_CACHE": folder / "cache", "ASAN_OPTIONS": "detect_leaks=0",
                        **env})


def counts(result):
    return dict(line.split()[:2] for line in result.stdout.splitlines())


TREE = {
    "demo.json": {**SPEC, "include": ["src/kernel.cuh"]},
    "src/kernel.cuh": kernel('''\ufeff#include "a/one.hpp"
#  include /* spaced */ "./b/../b/two.hpp"
#include \\
    <lib/detail/x.hpp>
#include "../link/detail/x.hpp"
#include <cstdint>
#include "limits"
// #include "commented.hpp"
/*
#include "commented.hpp" */
#define QUOTE '"'
constexpr const char *text = R"x(
#include "commented.hpp"
)x";
#ifndef __CUDACC_RTC__
#include "host.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1000
#include "new_gpus.hpp"
#endif
#if 0 || !defined(__CUDACC_RTC__) && defined(ANYTHING)
#include "host.hpp"
#endif
#if __has_include("optional.hpp") && !__has_include(<absent.hpp>)
#define FOUND 1'0000
#endif
static_assert(__LINE__ == 26, "lines keep their numbers");
#if __CUDA_ARCH__ < 1000
#define NEW 0
#endif
#define HAS(name) __has_include(name)
#define MY_HAS_INCLUDE HAS
#define HAVE_X MY_HAS_INCLUDE(<lib/detail/x.hpp>)
#if HAS ("a/same.hpp") && HAVE_X && !HAS(<absent.hpp>)
#define WRAPPED 80000000
#else
#define WRAPPED 0
#endif
#if 0 && __has_include(<absent.hpp>) || __CUDA_ARCH__
#include "optional.hpp"
#endif''', "x::value + ONE + TWO + OWN + FOUND + NEW + NEXT + WRAPPED"),
    "src/a/one.hpp": '#include "same.hpp"\n#include "../../inc/lib/detail/x.hpp"\n',
    "src/a/same.hpp": "#define ONE 20\n",
    "src/b/two.hpp": '#include "same.hpp"\n#include <wrapped.hpp>\n',
    "src/b/same.hpp": "#define TWO 300\n",
    "src/limits": "#define OWN 4000\n",
    "src/optional.hpp": "",
    "src/new_gpus.hpp": "#define NEW 600000\n",
    "src/commented.hpp": "#error\n",
    "src/host.hpp": "",
    "inc/lib/detail/x.hpp": "#pragma once\nstruct x { enum { value = 1 }; };\n",
    "inc/wrapped.hpp": "#include_next <wrapped.hpp>\n",
    "later/wrapped.hpp": "#define NEXT 7000000\n",
}


@pytest.mark.parametrize("options", [[], ["--no-clang"]])
def test_each_file_is_stored_once_and_found_as_nvcc_finds_it(instgen, tmp_path, options):
    def generate(folder):
        folder.mkdir()
        (folder / "link").symlink_to("inc/lib")
        jit.generate(instgen, folder, TREE, "-I", folder / "inc", "-I", folder / "later", *options,
                     "--bundle-list", folder / "list")
        return (folder / "out/demo_table.c").read_text()

    tree = tmp_path / "tree"
    assert generate(tree) == generate(tmp_path / "another place")
    listed = [str(Path(line).relative_to(tree)) for line in (tree / "list").read_text().split()]
    assert sorted(listed) == sorted({*TREE, "src/../link/detail/x.hpp"} - {
        "demo.json", "src/commented.hpp", "src/host.hpp"})
    assert {name for name in jit.bundled(tree) if not name.startswith("bundle/")} == STANDARD
    for sources in ("src", "inc", "later"):
        shutil.rmtree(tree / sources)
    compile_all(instgen, tree, INSTGEN_CUDA_PATH=tree, INSTGEN_NVRTC=next(
        jit.toolkit().glob("lib*/libnvrtc.so")))
    assert ", 87614321;" in jit.code(tree / "cache")


def test_rules_macros_and_overloads_reach_nvrtc(instgen, tmp_path, monkeypatch):
    spec = {**SPEC, "include": ["kernel.cuh"], "signature": "void(int *)",
            "axes": [{"name": "N", "values": [1, 2]}],
            "rules": [{"name": "own", "when": "N == 2",
                       "flags": ["-D", 'PART="parts/two.h"', "-O3", "-Xcompiler", "-Wall",
                                 "--maxrregcount", "40"]}]}
    header = kernel('#ifndef PART\n#define PART "parts/one.h"\n#endif\n#include PART\n'
                    '#if __has_include("local.h")\n#error\n#endif\n'
                    "template <int N> __global__ void fill(float *) {}", "VALUE + FORCED")
    jit.generate(instgen, tmp_path, {
        "demo.json": spec, "kernel.cuh": header, "parts/one.h": "#define VALUE 111\n",
        "parts/two.h": "#define VALUE 222\n", "forced.h": "#define FORCED 5000\n"},
        "--target-flag=-include", f"--target-flag={tmp_path}/forced.h")
    assert str(tmp_path).encode() not in jit.table_object(tmp_path).read_bytes()
    for stray in ("local.h", "bundle/local.h"):  # in the folder that the program runs in
        write(tmp_path / "run" / stray, "")
    monkeypatch.chdir(tmp_path / "run")
    compile_all(instgen, tmp_path)
    code = jit.code(tmp_path / "cache")
    assert ", 5111;" in code and ", 5222;" in code and code.count("-maxrregcount=40") == 1


FLAGS = ["-DMY_A=1,MY_B=20", "--define-macro", "MY_C=300", "-Xcompiler=-Wall,-DMY_D=4000",
         "-Xcompiler", "-D MY_E=50000 -Wall", r"-DPAIR=6\,7", '-DTEXT="a,b"']
CLAIM = ("constexpr int pair[] = {PAIR};\n"
         "static_assert(MY_A + MY_B + MY_C + MY_D + MY_E == 54321);\n"
         "static_assert(pair[1] == 7 && sizeof TEXT == 4);")


def test_nvcc_libclang_and_nvrtc_read_a_rules_macros_alike(instgen, tmp_path):
    spec = {**SPEC, "rules": [{"name": "macros", "flags": FLAGS}]}
    files = {"demo.json": spec, "kernel.cuh": kernel(CLAIM, "N")}
    jit.generate(instgen, tmp_path, files)
    instgen("check", tmp_path / "demo.json")
    run("nvcc", *FLAGS, "-ptx", "-x", "cu", tmp_path / "kernel.cuh", "-o", tmp_path / "k.ptx")


def test_a_link_that_is_pointed_elsewhere_refreshes_the_bundle(instgen, tmp_path):
    link = tmp_path / "config.h"
    for name, content in {"demo.json": SPEC, "kernel.cuh": kernel('#include "config.h"', "K"),
                          "one.h": "#define K 111", "two.h": "#define K 222"}.items():
        write(tmp_path / name, content)
    tables = set()
    for target in ("one.h", "two.h"):
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        for _ in range(2):
            jit.generate(instgen, tmp_path, {}, "--no-clang", "--bundle-list", tmp_path / "out/list")
        assert str(link) in (tmp_path / "out/list").read_text().split()
        tables.add((tmp_path / "out/demo_table.c").read_text())
    assert len(tables) == 2


def test_a_projects_own_libcudacxx_gets_along_with_stdint(instgen, tmp_path):
    [original] = jit.toolkit_include().glob("**/cuda/std/cstdint")
    header = kernel("#include <cstdint>\n#include <cuda/std/cstdint>", "sizeof(int64_t)")
    jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": header,
                                     "cccl/cuda/std/cstdint": original.read_text()},
                 "--no-clang", "-I", tmp_path / "cccl")
    assert "bundle/cuda/std/cstdint" in jit.bundled(tmp_path)


def test_the_libcudacxx_of_cuda_12_gets_along_with_stdint(instgen, tmp_path):
    prelude = ("typedef signed long long int64_t;\n#define _LIBCUDACXX_ADDITIONAL_INTS(N) \\\n"
               "  typedef int##N##_t int_fast##N##_t\n_LIBCUDACXX_ADDITIONAL_INTS(16);\n")
    header = kernel("#include <cstdint>\n#include <cuda/std/__cuda/cstdint_prelude.h>\n"
                    "static_assert(sizeof(int_fast16_t) == 8);", "N")
    jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": header,
                                     "cccl/cuda/std/__cuda/cstdint_prelude.h": prelude},
                 "--no-clang", "-I", tmp_path / "cccl")


def test_the_standard_headers_agree_with_the_hosts(instgen, tmp_path):
    claims = (jit.SOURCES / "standard.cuh").read_text()
    run("c++", "-std=c++17", "-fsyntax-only", "-x", "c++", jit.SOURCES / "standard.cuh")
    jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": kernel(claims, "N")},
                 "--no-clang")


def test_the_common_headers_need_no_toolkit_in_any_standard(instgen, tmp_path):
    includes = "".join(f"#include <{name}>\n"
                       for name in ("cstdint", "stdint.h", "type_traits", "limits", "cmath"))
    macros = "".join(f"#define {name} 1\n" for name in "ABCFILRSTUVX")
    files = {"demo.json": SPEC, "kernel.cuh": kernel(
        macros + includes, "std::numeric_limits<std::make_signed<uint16_t>::type>::max()")}
    for standard in ("11", "20"):
        jit.generate(instgen, tmp_path, files, "--no-clang", "--std", standard)
    compile_all(instgen, tmp_path, INSTGEN_CUDA_PATH=tmp_path, INSTGEN_NVRTC=next(
        jit.toolkit().glob("lib*/libnvrtc.so")))
    assert ", 32767;" in jit.code(tmp_path / "cache")


def test_toolkit_headers_are_embedded_only_on_request(instgen, tmp_path):
    files = {"demo.json": SPEC, "kernel.cuh": kernel("#include <cuda_fp16.h>", "sizeof(__half)")}
    bare = {"INSTGEN_CUDA_PATH": tmp_path,
            "INSTGEN_NVRTC": next(jit.toolkit().glob("lib*/libnvrtc.so"))}
    jit.generate(instgen, tmp_path, files, "--no-clang")
    assert [name for name in jit.bundled(tmp_path) if "bundle/" in name] == ["bundle/kernel.cuh"]
    assert "--bundle-toolkit" in compile_all(instgen, tmp_path, status=2, **bare).stderr
    assert counts(compile_all(instgen, tmp_path))["compile"] == "1"

    # Another toolkit's header is another key.
    write(tmp_path / "other/include/cuda_runtime_api.h", "")
    write(tmp_path / "other/include/cuda_fp16.h", '#include "cuda_fp16.hpp"')
    for size in (4321, 4322):
        write(tmp_path / "other/include/cuda_fp16.hpp", f"struct __half {{ char bytes[{size}]; }};")
        compile_all(instgen, tmp_path, **{**bare, "INSTGEN_CUDA_PATH": tmp_path / "other"})
        assert f", {size};" in jit.code(tmp_path / "cache")

    jit.generate(instgen, tmp_path, files, "--no-clang", "--bundle-toolkit")
    assert "bundle/cuda_fp16.hpp" in jit.bundled(tmp_path)
    assert counts(compile_all(instgen, tmp_path, **bare))["compile"] == "1"


@pytest.mark.skipif(not Path("/usr/include/glm").is_dir(), reason="no libglm-dev")
def test_glm_compiles_in_one_pass(instgen, tmp_path):
    header = kernel("#include <glm/glm.hpp>\n#include <glm/gtc/matrix_transform.hpp>",
                    "(glm::ivec3(1, 2, 3) * glm::ivec3(400) + glm::ivec3(4, 5, 2000)).z")
    jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": header})
    names = [name for name in jit.bundled(tmp_path) if name.startswith("bundle/")]
    assert len(names) > 100 and all(name.startswith("bundle/glm/") for name in names[1:])
    assert {"compile": "1", "failed": "0"}.items() <= counts(compile_all(instgen, tmp_path)).items()
    assert ", 3200;" in jit.code(tmp_path / "cache")


@pytest.mark.parametrize("text, options, message", [
    ("#include <unistd.h>", [], 'source file "unistd.h"'),
    ("#include <vector>\ninline void host(std::vector<int> v) { v.clear(); }", [], "kernel.cuh(2): error"),
    ("#include <string>\nstruct named { std::string name; };", ["-D_GLIBCXX_USE_CXX11_ABI=0"], "incomplete"),
    ("#include <string>\nstruct named { std::string name; };", ["--target-flag=-Xcompiler=-stdlib=libc++"],
     "incomplete"),
    ("#if __CUDA_ARCH__ < 900\n#error old\n#endif", ["--arch", "80,90"], "for sm_80"),
    ("", ["--jit-flag=--no-such-flag"], "--no-such-flag"),
    ("// \0", [], "NUL byte"),
    ("", ["--cuda-path", "/nowhere"], "needs a CUDA toolkit"),
])
def test_what_nvrtc_cannot_take_stops_the_build(instgen, tmp_path, text, options, message):
    result = jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": kernel(text, "N")},
                          "--no-clang", *options, status=2)
    assert message in result.stderr
    assert not (tmp_path / "out/demo_table.c").exists()


def test_a_parameter_that_differs_under_nvrtc_stops_the_build(instgen, tmp_path):
    header = ("struct args {\n#ifndef __CUDACC_RTC__\n    void *stream;\n#endif\n    int *out;\n};\n"
              "template <int N> __global__ void fill(args a) { *a.out = N; }\n")
    result = jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": header}, status=2)
    assert "a parameter has another size under NVRTC" in result.stderr


def test_the_build_warns_of_what_it_cannot_check(instgen, tmp_path):
    text = ('#define TUNING "tuning.h"\n#if __has_include(TUNING)\n#include TUNING\n#endif\n'
            "#define HAS(name) __has_include(name)")
    result = jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": kernel(text, "N")},
                          "--no-clang", env={"INSTGEN_NVRTC": "/nowhere"})
    assert "warning: NVRTC was not found" in result.stderr
    assert "kernel.cuh:2: a macro gives the name in this __has_include" in result.stderr


def test_nvrtc_gets_the_targets_flags_in_order_and_none_of_libclangs(instgen, tmp_path):
    header = kernel('#include "pick.h"\n#include <pick.h>\n'
                    "#if defined(GONE) || defined(PARSING) && defined(__CUDACC_RTC__)\n#error\n#endif\n"
                    "static_assert(__cplusplus == 202002L);", "QUOTED + ANGLED + KEPT + FILED + LAST")
    flags = ["-UKEPT", "-DKEPT=300,GONE", "-Xcompiler=-UKEPT,-iquote,quote", "-isystem", "system", "-Iown",
             "-optf", "flags.txt", "--std", "c++20", "-Xptxas=-O3,-warn-spills", "-fhosts-own", "-rdc=true"]
    for name, text in {"demo.json": {**SPEC, "rules": [{"name": "undefine", "flags": ["-UGONE"]}]},
                       "kernel.cuh": header, "flags.txt": "-DFILED=4000", "system/pick.h": "#error",
                       "quote/pick.h": "#define QUOTED 1", "own/pick.h": "#define ANGLED 20"}.items():
        write(tmp_path / name, text)
    for options in [], ["--no-clang"]:
        instgen("generate", "demo.json", "-o", "out", "--jit", "--only", "false", "--clang-arg=-DPARSING",
                "--bundle-list", "list", *options, *[f"--target-flag={flag}" for flag in flags],
                cwd=tmp_path, env={"NVCC_APPEND_FLAGS": "-DLAST=50000"})
        assert str(tmp_path / "flags.txt") in (tmp_path / "list").read_text().splitlines()
    compile_all(instgen, tmp_path)
    assert ", 54321;" in jit.code(tmp_path / "cache")


@pytest.mark.parametrize("caller, options", [(1, []), (2, ["--target-flag=-rdc=true"])])
def test_a_device_function_of_another_file_stops_the_build(instgen, tmp_path, caller, options):
    files = {"demo.json": {**SPEC, "axes": [{"name": "N", "values": [1, 2]}]},
             "kernel.cuh": kernel("__device__ int helper();", f"N == {caller} ? helper() : 0")}
    error = jit.generate(instgen, tmp_path, files, "--no-clang", *options, status=2).stderr
    assert "There is no device link" in error and "helper" in error


def test_a_row_that_only_ptxas_refuses_draws_a_warning(instgen, tmp_path):
    header = "template <int N> __global__ void fill(int *p) { __shared__ volatile int big[1 << 20]; *p = big[*p]; }"
    error = jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": header}, "--no-clang").stderr
    assert "warning: NVRTC cannot make machine code" in error and "too much shared data" in error


def test_a_toolkit_that_is_too_old_is_refused(instgen, tmp_path):
    write(tmp_path / "old/include/cuda_runtime_api.h", "#define CUDART_VERSION  12060\n")
    result = jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": kernel("", "N")}, "--no-clang",
                          "--arch", "80", "--cuda-path", tmp_path / "old", status=2)
    assert f"--jit needs CUDA 12.8 or later, and the toolkit in {tmp_path}/old is 12.6" in result.stderr


def test_headers_may_lie_in_several_of_pips_packages(instgen, tmp_path):
    header = kernel("#include <cuda/std/cstdint>\n#include <math_constants.h>", "sizeof(cuda::std::int16_t) + 7000")
    jit.generate(instgen, tmp_path, {"demo.json": SPEC, "kernel.cuh": header}, "--no-clang")
    include, packages = jit.toolkit_include(), tmp_path / "nvidia"
    env = {"INSTGEN_CUDA_PATH": packages, "INSTGEN_NVRTC": next(jit.toolkit().glob("lib*/libnvrtc.so"))}

    def install(package, entries):
        (packages / package / "include").mkdir(parents=True)
        for entry in entries:
            (packages / package / "include" / entry.name).symlink_to(entry)

    install("cuda_runtime", include.glob("*.h*"))
    assert "such as cuda/std/" in compile_all(instgen, tmp_path, status=2, **env).stderr
    install("cuda_cccl", [include / "nv", *include.glob("cuda"), *include.glob("cccl/cuda")])
    compile_all(instgen, tmp_path, **env)
    assert ", 7002;" in jit.code(tmp_path / "cache")


def test_a_gpu_between_those_that_nvrtc_knows_gets_ptx_and_no_tegras_code(instgen, tmp_path):
    spec = {**SPEC, "axes": [{"name": "N", "values": [1, 2]}],
            "rules": [{"name": "ampere", "when": "N == 2", "architectures": ["80", "87"]}]}
    jit.generate(instgen, tmp_path, {"demo.json": spec, "kernel.cuh": kernel("", "N")}, "--no-clang", "--arch", "80,87")
    compile_all(instgen, tmp_path, arch="89,95")
    assert sorted(key.split("\n")[:2] for key in jit.entries(tmp_path / "cache").values()) == [
        ["&fill<1>", "sm_89"], ["&fill<1>", "sm_95"], ["&fill<2>", "sm_80"]]
    assert ".target sm_90" in jit.code(tmp_path / "cache")
