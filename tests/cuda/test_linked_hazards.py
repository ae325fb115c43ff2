"""Linked axes: parts that look alike and are not, which would link into a wrong kernel."""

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
