"""Linked axes: parts that look alike and are not, which would link into a wrong kernel."""

import re
import struct

import pytest

import jit_program as jit
from linked_cubins import linked_code
from support import ROOT, needs_nvcc, run, write

pytestmark = needs_nvcc


def generate_spec(instgen, folder, files, members, *options, status=0):
    for name, text in files.items():
        write(folder / name, text)
    write(folder / "demo.json", {"version": 1, "name": "demo", **members})
    return instgen("generate", "demo.json", "-o", "out", "--arch", "90", "--no-clang", "--cache", "cache",
                   *options, cwd=folder, status=status).stderr


def generate(instgen, folder, files, kernel, axes, status, *options):
    return generate_spec(instgen, folder, files, {"include": ["demo.cuh"], "kernel": kernel, "axes": axes},
                         *options, status=status)


def factors(code):
    """Which of the constants that the tests multiply by are in a kernel's machine code."""
    return [factor for factor in (111, 222) if struct.pack("<f", factor) in code]


MEMBERS = """\
struct plain { static __device__ float get(float x) { return x; } };
struct sorted { static __device__ float get(float x) { return -x; } };
template <class V> constexpr bool is_sorted = false;
template <> constexpr bool is_sorted<sorted> = true;
struct low { float v; };
struct high { float v; };
struct both : low, high {};
template <class V, int N> struct part { float v; };
template <class V> struct parts : part<V, 0>, part<V, 1> {};
template <class V> __global__ void take(float *x, int n) {
    __shared__ float raw[32], done[32];
    for (int i = 0; i < n; i++) {
        if (x[i] < 0)
            break;
        if (x[i] == 0)
            continue;
        raw[i] = x[i];
        done[i] = V::get(x[i]);
        %s
    }
}
"""
CHOICES = {
    "jump": ("if (x[i] > 9) break;", "if (x[i] > 9) continue;"),
    "shared": ("*x = raw[0];", "*x = done[0];"),
    "shared-alias": ("*x = raw[0];", "__shared__ float spare[32]; *x = spare[0];"),
    "base": ("*x = ((both *)x)->low::v;", "*x = ((both *)x)->high::v;"),
    "base-of-the-value": ("*x = ((part<V, 0> &)*(parts<V> *)x).v;", "*x = ((part<V, 1> &)*(parts<V> *)x).v;"),
}


def generate_members(instgen, folder, text, status):
    return generate(instgen, folder, {"demo.cuh": MEMBERS % text}, "take<@V@>",
                    [{"name": "V", "types": ["plain", "sorted"], "link": ["get"]}], status)


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES.keys())
def test_a_choice_between_like_things_tells_a_value_apart(instgen, tmp_path, choice):
    said = generate_members(instgen, tmp_path, "if constexpr (is_sorted<V>) { %s } else { %s }" % choice, 2)
    assert "the row V=sorted has other code" in said


def test_the_same_things_with_no_choice_link(instgen, tmp_path):
    generate_members(instgen, tmp_path, " ".join(" ".join(choice) for choice in CHOICES.values()), 0)


FREE = """\
__device__ float first(float), second(float);
template <int N> __global__ void take(float *x) { *x = first(x[0]) + second(x[1]); }
"""
CALLER = '#define FACTOR @%s@\n#include "%s"\n__device__ float %s(float x) { return times(x); }'
TIMES = "inline __device__ float times(float x) { return x * %s; }\n"
COPIER = "static __device__ float times(%s x) { %s p = &x; return copy(x, p); }\n"


def generate_free(instgen, folder, files, headers, status, factors=(2, 3)):
    axes = [{"name": axis, "values": [factor], "link": {"define": CALLER % (axis, header, axis.lower())}}
            for axis, header, factor in zip(["First", "Second"], headers, factors)]
    return generate(instgen, folder, {"demo.cuh": FREE, **files}, "take<1>", axes, status)


NAMESAKES = {
    "macro": {"times.cuh": TIMES % "FACTOR"},
    "static-function": {"times.cuh": "static __device__ int factor() { return FACTOR; }\n" + TIMES % "factor()"},
    "static-table": {"times.cuh": "static __device__ const int by[] = {1, FACTOR};\n" + TIMES % "by[int(x)]"},
    "type": {"times.cuh": "#if FACTOR == 2\ntypedef int whole;\n#else\ntypedef short whole;\n#endif\n"
             + TIMES % "whole(x)"},
    "one-file-name": {"a/times.cuh": TIMES % 2, "b/times.cuh": TIMES % 3},
}


@pytest.mark.parametrize("files", NAMESAKES.values(), ids=NAMESAKES.keys())
def test_an_inline_function_with_one_place_and_two_bodies_stops_the_build(instgen, tmp_path, files):
    said = generate_free(instgen, tmp_path, files, [*files, *files], 2)
    assert re.search(r"_Z5timesf is defined for First=2 \(times.cuh:\d\) and again for Second=3 \(times.cuh:\d\), "
                     "and the linker would keep either; rename one, or make both static", said), said


def test_an_inline_function_is_the_same_after_other_code_and_by_another_path(instgen, tmp_path):
    files = {"a/before.cuh": """\
__device__ int before(int n) { for (;; n++) if (n > 3) break; return __PRETTY_FUNCTION__[n]; }
#include "../times.cuh"
""", "times.cuh": """\
#include <cassert>
namespace { struct pair { float a, b; }; }
static __device__ pair twice(float x) { return x > 9 ? twice(x / 2) : pair{x, x * FACTOR}; }
inline __device__ float times(float x) {
    assert(x > 0);
    pair made = twice(x);
    for (;; x++)
        if ([&] { return x > made.b; }())
            break;
    return __PRETTY_FUNCTION__[int(x)];
}
"""}
    assert "warning" not in generate_free(instgen, tmp_path, files, files, 0, factors=(2, 2))


def test_an_instance_is_the_same_through_any_typedef(instgen, tmp_path):
    files = {"a/named.cuh": "namespace { using real = float; using place = const real *; }\n"
             + COPIER % ("real", "place"),
             "plain.cuh": COPIER % ("float", "const float *")}
    header = FREE + "template <class T, class P> __device__ T copy(T x, P p) { const P q = p; T y = x; return y + *q; }"
    generate_free(instgen, tmp_path, {**files, "demo.cuh": header}, files, 0)


def test_a_definition_that_misses_a_default_gets_a_warning(instgen, tmp_path):
    header = """\
template <class T> __device__ T weigh(T x) { return x; }
template <int N> __global__ void take(float *x) { *x = weigh(*x); }
"""
    axis = {"name": "Weight", "values": [2],
            "link": {"define": "__device__ float weigh(float x) { return x * @Weight@; }"}}
    assert ("warning: no row calls a function that this link of Weight defines; the kernel must call one that the "
            "headers only declare\n") in generate(instgen, tmp_path, {"demo.cuh": header}, "take<1>", [axis], 0)


SCALED = """\
struct value { static __device__ float get(float x) { return x * %d; } };
template <class V> __global__ void take(float *x) { *x = V::get(*x); }
"""
VALUE = [{"name": "V", "types": ["value"], "link": ["get"]}]


def test_checkouts_that_share_a_cache_keep_their_own_headers(instgen, tmp_path):
    spec = write(tmp_path / "demo.json",
                 {"version": 1, "name": "demo", "include": ["demo.cuh"], "kernel": "take<@V@>", "axes": VALUE})
    for factor in (111, 222):
        checkout = tmp_path / str(factor)
        write(checkout / "include/demo.cuh", SCALED % factor)
        instgen("generate", spec, "-o", "out", "--arch", "90", "--no-clang", "--cache", tmp_path / "cache",
                "--target-flag=-Iinclude", cwd=checkout)
        assert [factors(code) for _, code in linked_code(instgen, checkout)] == [[factor]]


def test_a_header_that_appears_earlier_on_the_path_is_taken(instgen, tmp_path):
    for name, factor in [("late", 111), ("early", 222)]:
        generate(instgen, tmp_path, {f"{name}/demo.cuh": SCALED % factor}, "take<@V@>", VALUE, 0,
                 "-I", "early", "-I", "late")
    assert [factors(code) for _, code in linked_code(instgen, tmp_path)] == [[222]]


def test_cmake_compiles_each_fragment_once(instgen_path, tmp_path):
    write(tmp_path / "demo.cuh", SCALED % 111)
    write(tmp_path / "demo.json",
          {"version": 1, "name": "demo", "include": ["demo.cuh"], "kernel": "take<@V@>", "axes": VALUE})
    write(tmp_path / "own.cu", "")
    write(tmp_path / "CMakeLists.txt", f"""\
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C CUDA)
add_subdirectory("{ROOT}" instgen)
add_library(user STATIC own.cu)
target_include_directories(user PRIVATE include)
target_compile_definitions(user PRIVATE OWN=1)
instgen_add(user SPEC demo.json NO_CLANG)
""")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
        f"-DINSTGEN_EXECUTABLE={instgen_path}", "-DCMAKE_CUDA_ARCHITECTURES=90")
    [cache] = (tmp_path / "build").rglob("fragments")
    configured = sorted(cache.iterdir())
    run("cmake", "--build", tmp_path / "build")
    assert sorted(cache.iterdir()) == configured != []


def text_spec(text, entry, definition, *axes):
    return {"text": text, "entry": entry,
            "axes": [*axes, {"name": "F", "values": [1], "link": {"define": definition + " // @F@"}}]}


def test_the_entry_decides_between_the_kernels_of_a_text(instgen, tmp_path):
    text = "__device__ float f(float);\n" + "".join(
        f"__global__ void by_{n}(float *x) {{ *x = f(*x) * {n}; }}\n" for n in (111, 222))
    generate_spec(instgen, tmp_path, {}, text_spec(
        text, "@Big@ ? &by_222 : &by_111", "__device__ float f(float x) { return x; }",
        {"name": "Big", "values": [False, True]}))
    assert {name.split()[0]: factors(code) for name, code in linked_code(instgen, tmp_path)} == {
        "false": [111], "true": [222]}


def test_another_instance_does_not_stand_in_for_an_extern_one(instgen, tmp_path):
    header = FREE + "extern template __global__ void take<1>(float *);\ntemplate __global__ void take<2>(float *);"
    said = generate_free(instgen, tmp_path, {"demo.cuh": header, "t.cuh": TIMES % 2}, ["t.cuh"] * 2, 2)
    assert "the skeleton does not name one kernel that it defines" in said


def test_a_text_cannot_link_members(instgen, tmp_path):
    said = generate_spec(instgen, tmp_path, {}, {"text": "// @V@", "entry": "&take<@V@>", "axes": VALUE}, status=2)
    assert 'members can be linked only in a "kernel"' in said


CALLS = "%s\n__global__ void take(void *p, float *x) { *x = f(%s); }"
PAIR = "struct inner { %s; }; struct pair { inner *in; }; __device__ float f(const pair &p)"
DISAGREEMENTS = {
    "result": ("__device__ float f(float);", "*x", "__device__ int f(float x) { return x; }",
               "_Z1ff has another type"),
    "c-linkage": ('extern "C" __device__ float f(float);', "*x",
                  'extern "C" __device__ float f(int x) { return x; }', ": f has another type"),
    "typedef": ("typedef float real; __device__ real f(float);", "*x",
                "typedef double real; __device__ real f(float x) { return x; }", "_Z1ff has another type"),
    "layout": (PAIR % "float a, b" + ";", "(((pair *)p)->in->b = 1, *(pair *)p)",
               PAIR % "float b, a" + " { return p.in->a; }", "inner has another layout"),
}


@pytest.mark.parametrize("declared, argument, defined, message", DISAGREEMENTS.values(), ids=DISAGREEMENTS.keys())
def test_fragments_that_share_no_header_must_agree(instgen, tmp_path, declared, argument, defined, message):
    said = generate_spec(instgen, tmp_path, {}, text_spec(CALLS % (declared, argument), "&take", defined), status=2)
    assert re.search(message + r" for the skeleton.* than for F=1.*, which the linker would not notice", said), said


def test_fragments_may_spell_one_signature_in_two_ways(instgen, tmp_path):
    generate_spec(instgen, tmp_path, {}, text_spec(
        CALLS % ("struct opaque; typedef float real; __device__ real f(opaque *, const real *);", "(opaque *)p, x"),
        "&take", "struct opaque { union { float a; int b; }; opaque *next; };\n"
        "__noinline__ __device__ float f(opaque *const p, const float *__restrict__ x) { return p->a * *x; }"))


def user_axes(first, helper):
    return [{"name": "N", "values": [1, 2]},
            {"name": "First", "values": ["fabsf"], "link": first},
            {"name": "Second", "values": [2], "link": {
                "define": helper + "__device__ float second(float x) { return times(x) * @Second@; }"}}]


CALLED = "__device__ float first(float x) { return @First@(x) * %d; }"


@pytest.mark.parametrize("helper", [TIMES % 2, (TIMES % 2).replace("inline", ""), '#include "times.cuh"\n'])
def test_a_helper_that_a_users_source_could_meet_stops_the_build(instgen, tmp_path, helper):
    spec = {"demo.cuh": FREE, "times.cuh": TIMES % 2}, "take<@N@>", user_axes({"define": CALLED % 1}, helper)
    generate(instgen, tmp_path, *spec, 0)
    said = generate(instgen, tmp_path, *spec, 2, "--jit")
    assert re.search(r"_Z5timesf \(.*\) of Second=2 could take the place of a function in a user's source", said)


def test_a_users_value_gets_the_fragments_of_its_row(instgen, tmp_path):
    first = [{"define": CALLED % (111 * n), "when": f"N == {n}"} for n in (1, 2)]
    generate(instgen, tmp_path, {"demo.cuh": FREE}, "take<@N@>", user_axes(first, "static " + TIMES % 2), 0, "--jit")
    write(tmp_path / "main.c", """\
#include "demo.h"
int main(void) {
    demo_key key = {.N = 2, .Second = 2};
    instgen_entry entry;
    return demo_define_First("inline __device__ float times(float x) { return x * x; }", "times", &key.First) ||
           demo_find(&key, &entry);
}
""")
    run("cc", "-D_GNU_SOURCE", "-Iout", "main.c", "out/demo_table.c", jit.SOURCES / "runtime.c", "-pthread", "-ldl",
        cwd=tmp_path)
    run(tmp_path / "a.out", env={"MOCK_GPUS": "90", "INSTGEN_JIT_CACHE": tmp_path / "kernels"})
    assert [factors(path.read_bytes()) for path in (tmp_path / "kernels").iterdir()
            if b"linked take<2>" in path.read_bytes()] == [[222]]
