"""Linked axes, without a GPU: the fragments, their links, and what must stop the build."""

import hashlib
import json
import re
import shutil

import pytest

import jit_program as jit
from linked_cubins import code_sections, linked_code
from linked_specs import SOURCES, scan_spec
from support import needs_nvcc, run, write

pytestmark = needs_nvcc


def generate(instgen, folder, spec, *options, status=0):
    write(folder / "demo.json", spec)
    return instgen("generate", folder / "demo.json", "-o", folder / "out", "--arch", "90", "--cache",
                   folder / "cache", "-I", SOURCES, *options, status=status)


def test_rows_have_the_machine_code_of_nvcc_and_a_new_value_compiles_alone(instgen, tmp_path):
    flags = ["--no-clang", "--target-flag=--use_fast_math"]
    assert "compiling 6 of 6 fragments" in generate(instgen, tmp_path, scan_spec((2, 1, 2)), *flags).stderr
    assert "compiling 1 of 7 fragments" in generate(instgen, tmp_path, scan_spec((2, 2, 2)), *flags).stderr
    assert "compiling" not in generate(instgen, tmp_path, scan_spec((2, 2, 2)), *flags).stderr
    linked = dict(linked_code(instgen, tmp_path))
    totals = json.loads(instgen("audit", jit.table_object(tmp_path), "--json").stdout)["totals"]
    assert (totals["linked_rows"], totals["data_bytes"]) == (8, 0)
    assert totals["fragment_bytes"] == totals["stored_bytes"] > 7 * 1000
    write(tmp_path / "whole.cu", '#include "scan.cuh"\nvoid *kernels[] = {'
          + ", ".join(f"(void *)&{name}" for name in linked) + "};\n")
    run("nvcc", "-arch=sm_90", "--use_fast_math", "-cubin", "-I", SOURCES, "whole.cu", cwd=tmp_path)
    whole = {tuple(re.findall(r"ILi(\d+)E", symbol)[:3]): code
             for symbol, code in code_sections((tmp_path / "whole.cubin").read_bytes()).items()}
    assert len(set(whole.values())) == 8
    assert {tuple(re.findall(r"<(\d+)>", name)): code for name, code in linked.items()} == whole


def test_two_clean_builds_give_the_same_table(instgen, tmp_path):
    if "frandom-seed" not in run("nvcc", "--help").stdout:
        pytest.skip("this nvcc puts its process ID into the names of static functions")
    write(tmp_path / "members.cuh", """\
static __device__ __noinline__ float helper(float x) { return 3 * x; }
namespace { struct hidden { static __device__ float get(float x) { return helper(x); } }; }
struct plain { static constexpr __host__ __device__ float get(float x) { return x; } };
template <class V> __global__ void take(float *x) { *x = V::get(*x); }
""")
    tables = []
    for _ in range(2):
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        generate(instgen, tmp_path, member_spec(["hidden", "plain"]), "--no-clang")
        tables.append(hashlib.sha256((tmp_path / "out/demo_table.c").read_bytes()).hexdigest())
    assert tables[0] == tables[1]


def test_plan_and_explain_show_the_fragments(instgen, tmp_path):
    spec = write(tmp_path / "demo.json", scan_spec((4, 3, 2)))
    options = ["--no-clang", "--arch", "90"]
    assert re.search(r"-24 +linked .* from 1 skeleton and 9 fragments", instgen("plan", spec, *options).stdout)
    assert json.loads(instgen("plan", spec, "--json", *options).stdout)["linked"] == {
        "skeletons": 1, "fragments": 9}
    assert "the skeleton of Capacity=8 + Metric=v3 + Codec=v1 + Filter=v0\n" in instgen(
        "explain", spec, "Metric=v3", "Codec=v1", "Filter=v0", "Capacity=8", *options).stdout


def test_a_program_finds_linked_rows_and_its_own_values(instgen, tmp_path):
    generate(instgen, tmp_path, scan_spec((2, 1, 1)), "--jit", "--only", "Metric == 'v0'")
    out = tmp_path / "out"
    slot = re.search(r"^SLOT\((\w+)\)", (out / "demo_table.c").read_text(), re.MULTILINE)[1]
    write(tmp_path / "slot.c", f'const void *const {slot} = "whole";\n')
    run("cc", "-std=c11", "-D_GNU_SOURCE", *jit.STRICT, "-I", out, "-o", tmp_path / "finds",
        out / "demo_table.c", tmp_path / "slot.c", jit.SOURCES / "runtime.c", "-x", "c",
        SOURCES / "finds.c.in", "-pthread", "-ldl")
    env = {"MOCK_GPUS": "90", "INSTGEN_JIT_CACHE": tmp_path / "kernels"}
    said = run(tmp_path / "finds", env={**env, "INSTGEN_PROFILE": tmp_path / "run.profile"}).stdout
    for expected in [r"built: 0 1 ivf::scan<ivf::metric<0>", r"bad: 7 1 demo: NVRTC failed: source\(1\).*\n.*oops",
                     r"linked: 0 3 ivf::scan<ivf::metric<1>", r"user: 0 3 .*, with mine as Metric",
                     r"resolved: 1", r"misplaced: 1 0", r"signature: 7 0 .*keep must have the signature",
                     r'namesakes: 7 0 .*"helper" has already been defined', r"links: 2"]:
        assert re.search(f"^{expected}", said, re.MULTILINE), said
    assert "0 compiled, 1 cached" in instgen("precompile", tmp_path / "finds", "--arch", "90", "--profile",
                                             tmp_path / "run.profile", env=env).stdout
    assert len({code for _, code in linked_code(instgen, tmp_path)}) == 3
    cached = run(tmp_path / "finds", env={**env, "INSTGEN_NVRTC": "/nowhere", "INSTGEN_NVJITLINK": "/nowhere"})
    assert "\nuser: 0 3" in cached.stdout and "\nlinks: 0" in cached.stdout


FREE_HEADER = """\
#pragma once
template <class T> __device__ T weigh(T x);
extern "C" __device__ float bias();
static __device__ int never_used;
template <class T, bool Biased> __global__ void apply(T *x) {
    *x = weigh(*x);
    if constexpr (Biased)
        *x += bias();
}
"""
WEIGH = "template <> __device__ @T@ weigh<@T@>(@T@ x) { return x * @Weight@; }"
BIAS = "__device__ float bias() { return 7; }"


def free_spec(weigh=WEIGH, bias=BIAS, weights=(3,), biased=(True,), **more):
    return {"version": 1, "name": "demo", "include": ["free.cuh"], "kernel": "apply<@T@, @Biased@>",
            "axes": [{"name": "T", "types": ["float"]},
                     {"name": "Weight", "values": list(weights), "link": {"define": weigh}},
                     {"name": "Biased", "values": list(biased),
                      "link": {"define": bias, "when": "Biased", **more}}]}


def test_free_functions_may_be_optional_and_have_flags(instgen, tmp_path):
    write(tmp_path / "free.cuh", FREE_HEADER)
    own = HELPER.replace("inline", "static __noinline__")
    spec = free_spec(own % 1 + WEIGH.replace("x * ", "helper() * x * "), own % 2 + BIAS.replace("7", "helper()"),
                     weights=(3, 5), biased=(False, True), flags=["--maxrregcount=32"])
    assert "compiling 5 of 5" in generate(instgen, tmp_path, spec).stderr
    assert len({code for _, code in linked_code(instgen, tmp_path)}) == 4
    assert sum(b"-maxrregcount=32" in path.read_bytes() for path in (tmp_path / "kernels").iterdir()) == 2
    write(tmp_path / "free.cuh", FREE_HEADER + "#error edited\n")
    assert "edited" in generate(instgen, tmp_path, spec, "--no-clang", status=2).stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One folder, so that the cases below share the fragments that are sound."""
    made = tmp_path_factory.mktemp("faults")
    write(made / "free.cuh", FREE_HEADER)
    write(made / "members.cuh", """\
struct one { static __device__ float get() { return 1; } };
struct two { static __device__ double get() { return 2; } };
struct three {};
static __device__ int calls;
struct four { static __device__ float get() { return calls++; } };
template <class V> __global__ void take(float *x) { *x = V::get(); }
""")
    write(made / "tested.cuh", "template <class V> struct scale;\ntemplate <> struct scale<one> {};\n")
    return made


def member_spec(types, kernel="take<@V@>", include=()):
    return {"version": 1, "name": "demo", "include": ["members.cuh", *include], "kernel": kernel,
            "axes": [{"name": "V", "types": types, "link": ["get"]}]}


HELPER = "inline __device__ float helper() { return %d; }\n"
SHARED = "__shared__ float own[8000]; own[threadIdx.x] = 1; __syncthreads(); "
FAULTS = {
    "missing": (free_spec(when="!Biased"), "does not link.*bias"),
    "inline": (free_spec(weigh=WEIGH.replace("<> ", "<> inline ")), "does not link.*weigh"),
    "twice": (free_spec(bias=BIAS + WEIGH), "weigh.* is defined for .* and again"),
    "helpers": (free_spec(HELPER % 1 + WEIGH.replace("x * ", "helper() * "),
                          HELPER % 2 + BIAS.replace("7", "helper()")), "helper.* is defined for .* and again"),
    "result": (free_spec(bias=BIAS.replace("float", "int")), "fragment of Biased does not compile"),
    "c-linkage": (free_spec(bias='extern "C" ' + BIAS.replace("()", "(int)")), "Biased does not compile"),
    "state": (free_spec(bias="__device__ int n;\n" + BIAS.replace("7", "n++")), "writable variable n"),
    "shared-memory": (free_spec(WEIGH.replace("return x", SHARED + "return own[int(x)]"),
                                BIAS.replace("return 7", SHARED + "return own[7]")), "does not link.*shared"),
    "layout": (free_spec(flags=["-DWIDE"]), "-DWIDE must hold for a whole kernel"),
    "fast-math": (free_spec(flags=["--use_fast_math"]), "must hold for a whole kernel"),
    "signature": (member_spec(["one", "two"]), "V=two.*get must have the signature"),
    "member": (member_spec(["one", "three"]), "fragment of V=three does not compile"),
    "member-state": (member_spec(["one", "four"]), "V=four.*writable variable calls"),
    "type-test": (member_spec(["one"], include=["tested.cuh"]), "tested.cuh:2 tells one from other types"),
    "label": (member_spec(["one"], "take<@V.label@>"), "can reach the kernel only as @V@"),
}


@pytest.mark.parametrize("spec, message", FAULTS.values(), ids=FAULTS.keys())
def test_parts_that_disagree_stop_the_build(instgen, folder, spec, message):
    said = generate(instgen, folder, spec, "--no-clang", status=2).stderr
    assert re.search(message, said, re.DOTALL), said
    assert not (folder / "out/demo_table.c").exists()


TOLD_APART = """\
#include <cassert>
#include <cstdint>
struct base {};
struct first { static __device__ uint64_t get(const uint32_t n) noexcept { return n; } };
struct second : base { static __device__ __forceinline__ unsigned long get(unsigned n) { return 2 * n; } };
struct third { static __device__ uint64_t get(uint32_t n) { return 3; } };
using alias = second;
template <class A, class B> constexpr bool equal = false;
template <class A> constexpr bool equal<A, A> = true;
template <class V, class T> struct traits { enum { size = 2 }; using type = float; using callee = V; };
template <class V, class T> __device__ T scale(V, T x) { return x; }
template <class V, class T> struct box : V { typename traits<V, T>::type items[2]; };
template <class... F> __device__ float call(F... f) { return (f(1) + ...); }
%s
template <class V, class T> __global__ void take(T *x, int n, const V *) {
    __shared__ T own[traits<V, T>::size];
    __shared__ box<V, T> boxed;
    assert(n > 0);
    auto got = V::get(n);
    for (int i = 0; i < n; i++)
        own[i] = x[i] ? boxed.get(got) : traits<V, T>::callee::get(x[i]);
    if constexpr (equal<V, TESTED>)
        got++;
    *x = scale(V{}, own[n]) + call(V::get, [&](int i) { return V::get(i) + got; }) + (size_t)&boxed;
}
"""
TRAITS = "template <class T> struct traits<alias, T> { enum { size = %d }; using type = %s; using callee = %s; };"
DIFFERENCES = {
    "overload": "template <class T> __device__ T scale(second, T x) { return -x; }",
    "overload-for-one-skeleton": "__device__ float scale(second, float x) { return -x; }",
    "constant": TRAITS % (3, "float", "alias"),
    "layout": TRAITS % (2, "double", "alias"),
    "callee": TRAITS % (2, "float", "third"),
    "branch": "#define TESTED alias",
}


def generate_told_apart(instgen, folder, text, status):
    write(folder / "apart.cuh", TOLD_APART % (text if "TESTED" in text else text + "\n#define TESTED void"))
    return generate(instgen, folder, {
        "version": 1, "name": "demo", "include": ["apart.cuh"], "kernel": "take<@V@, @T@>",
        "axes": [{"name": "V", "types": ["first", "second"], "link": ["get"]},
                 {"name": "T", "types": ["int", "float"]}]}, "--no-clang", status=status)


@pytest.mark.parametrize("text", DIFFERENCES.values(), ids=DIFFERENCES.keys())
def test_a_kernel_that_tells_a_value_apart_stops_the_build(instgen, tmp_path, text):
    said = generate_told_apart(instgen, tmp_path, text, 2).stderr
    assert re.search(r"the row .*second.* has other code \(apart.cuh:\d+\) when it is linked", said), said


def test_a_harmless_specialization_links_until_the_header_changes(instgen, tmp_path):
    generate_told_apart(instgen, tmp_path, TRAITS % (2, "float", "alias"), 0)
    assert "has other code" in generate_told_apart(instgen, tmp_path, DIFFERENCES["constant"], 2).stderr


def test_a_row_of_free_functions_is_never_built_whole(instgen, folder):
    assert "can only be linked" in generate(instgen, folder, free_spec(), "--only", "true", status=2).stderr


def test_a_users_value_sees_only_the_variables_that_tell_kernels_apart(instgen, tmp_path):
    write(tmp_path / "sized.cuh", """\
template <int N, int M> struct sized { static __device__ int get() { return N + M; } };
template <int N, class V> __global__ void take(int *x) { *x = V::get(); }
""")
    generate(instgen, tmp_path, {
        "version": 1, "name": "demo", "include": ["sized.cuh"], "kernel": "take<@N@, @V@>",
        "axes": [{"name": "N", "values": [3]}, {"name": "M", "values": [4]},
                 {"name": "V", "types": {"sized": "sized<@N@, @M@>"}, "link": ["get"]}]}, "--jit", "--no-clang")
    table = jit.table_object(tmp_path).read_bytes()
    assert b"constexpr auto N = 3;" in table and b"constexpr auto M" not in table
