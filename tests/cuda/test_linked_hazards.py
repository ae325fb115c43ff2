"""Linked axes: parts that look alike and are not, which would link into a wrong kernel."""

import re

import pytest

from support import needs_nvcc, write

pytestmark = needs_nvcc


def generate(instgen, folder, files, kernel, axes, status):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write(folder / name, text)
    spec = write(folder / "demo.json",
                 {"version": 1, "name": "demo", "include": ["demo.cuh"], "kernel": kernel, "axes": axes})
    return instgen("generate", spec, "-o", folder / "out", "--arch", "90", "--no-clang",
                   "--cache", folder / "cache", status=status).stderr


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
