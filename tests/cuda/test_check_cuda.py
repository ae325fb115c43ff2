"""`check`, `init` and pruning on CUDA, held against nvcc."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

from libclang import SUPPORTED, libclang
from support import needs_nvcc, run, write

pytestmark = needs_nvcc

CAUSES = Path(__file__).parent / "causes"
SIZES = {"char": 1, "short": 2, "float": 4, "double": 8}
ARCH = ("--arch", "75;80")

# The conditions of causes/tile.cuh, by a part of their messages.
MODEL = {
    "a double has no bits": lambda t, o, block, items, fast: t == "double" and o == "bit_or",
    "one warp needs": lambda t, o, block, items, fast: block == 32 and items == 1,
    "has no pairs": lambda t, o, block, items, fast: fast and o == "max" and items == 2,
    "must fit": lambda t, o, block, items, fast: SIZES[t] * block * items > 8192,
    "need Ampere": lambda t, o, block, items, fast: fast and block == 128 and items == 4,
    "substitution failure": lambda t, o, block, items, fast: (t, o, fast) == ("char", "product", 1),
}
ROWS = list(itertools.product(SIZES, ["bit_or", "max", "product", "sum"], [32, 64, 128, 256],
                              [1, 2, 4, 8], [False, True]))


def causes_of(row):
    """No body is instantiated after a substitution failure."""
    causes = [cause for cause, fails in MODEL.items() if fails(*row)]
    return causes[-1:] if "substitution failure" in causes else causes


def row_of(entry):
    t, o, block, items, fast = entry["key"].values()
    return t, o, int(block), int(items), fast == "true"


def nvcc(folder, rows, architecture, status):
    """Runs nvcc's device compiler on some rows, and returns its messages."""
    source = write(folder / "rows.cu", '#include "tile.cuh"\n' + "".join(
        f"auto row{i} = &tile<{t}, Op::{o}, {block}, {items}, {str(fast).lower()}>;\n"
        for i, (t, o, block, items, fast) in enumerate(rows)))
    return run("nvcc", "-ptx", f"-arch=sm_{architecture}", "-I", CAUSES, source,
               "-o", folder / "rows.ptx", status=status).stderr


@pytest.fixture(scope="module")
def tile(tmp_path_factory):
    return shutil.copytree(CAUSES, tmp_path_factory.mktemp("causes") / "tile") / "tile.json"


@pytest.fixture(scope="module")
def report(instgen, tile):
    """What check says of each of MODEL's causes."""
    found = json.loads(instgen("check", tile, "--json", *ARCH, status=1).stdout)
    assert (found["checked"], len(found["causes"])) == (512, 6)
    return {name: cause for name in MODEL for cause in found["causes"] if name in cause["message"]}


def test_each_of_six_causes_hits_exactly_its_rows_among_512(report):
    for name in MODEL:
        assert [row_of(row) for row in report[name]["rows"]] == [
            row for row in ROWS if name in causes_of(row)], name
        assert {row.get("where") for row in report[name]["rows"]} == {
            "on sm_75" if name == "need Ampere" else None}
    assert report["need Ampere"]["rule"]["architectures"] == ["80+"]


def test_nvcc_refuses_a_sample_of_each_cause_and_takes_every_other_row(report, tmp_path):
    failing = {name: [row_of(row) for row in cause["rows"]] for name, cause in report.items()}
    samples = {name: [row for row in rows if causes_of(row) == [name]][-1]
               for name, rows in failing.items()}
    for name, row in samples.items():
        messages = nvcc(tmp_path, [row], 75, status=1)
        assert ("deduce" if name == "substitution failure" else name) in messages
    nvcc(tmp_path, [samples["need Ampere"]], 80, status=0)
    nvcc(tmp_path, sorted(set(ROWS).difference(*failing.values())), 75, status=0)


def test_pruning_takes_those_rows_with_the_message_as_the_reason(instgen, tile, report):
    spec = write(tile.with_name("pruned.json"),
                 {**json.loads(tile.read_text()), "prune_static_asserts": True})
    rows = json.loads(instgen("plan", spec, "--json", "--rows", *ARCH).stdout)["rows"]
    pruned = {row_of(row): row for row in rows if row["state"] == "invalid"}
    assert set(pruned) == {row for row in ROWS if causes_of(row)}
    for row, entry in pruned.items():
        assert any(name in entry["reason"] for name in causes_of(row))
    assert pruned["float", "sum", 128, 4, True]["reason"] == "wide copies need Ampere (on sm_75)"


def test_the_host_side_counts_as_in_nvcc_and_an_architectures_rule_spares_a_row(instgen, tmp_path):
    header = """
        template <int N> struct traits {
        #ifndef __CUDA_ARCH__
            static_assert(N < 0, "only a kernel comes here");
        #endif
        };
        template <int N> __global__ void kernel(int *out) {
            *out = sizeof(traits<N>);
        #ifndef __CUDA_ARCH__
            static_assert(N < 0, "only a kernel comes here");
        #endif
        }
        template <int N> __host__ __device__ int sides() {
        #ifndef __CUDA_ARCH__
            static_assert(N != 1, "not on the host");
            kernel<N><<<1, 1>>>(nullptr);
        #elif __CUDA_ARCH__ < 900
            static_assert(N < 3, "needs Hopper");
        #endif
            return N;
        }"""
    write(tmp_path / "sides.cuh", header)
    both = write(tmp_path / "both.cu", header + "template int sides<2>(); template int sides<1>();")
    messages = run("nvcc", "-cuda", "-arch=sm_80", both, cwd=tmp_path, status=None).stderr
    assert "not on the host" in messages and "only a kernel" not in messages
    spec = write(tmp_path / "sides.json", {
        "version": 1, "name": "sides", "include": ["sides.cuh"], "function": "sides<@N@>",
        "prune_static_asserts": True, "axes": [{"name": "N", "range": [1, 4]}],
        "rules": [{"name": "hopper", "when": "N == 4", "architectures": ["90+"]}]})
    rows = json.loads(instgen("plan", spec, "--json", "--rows", "--arch", "80").stdout)["rows"]
    assert [(row["state"], row.get("reason")) for row in rows] == [
        ("invalid", "not on the host (on the host side)"), ("built", None),
        ("invalid", "needs Hopper"), ("omitted", None)]


def test_init_and_check_on_the_block_algorithms_of_cub(instgen, tmp_path):
    spec = json.loads(instgen("init", "cub/block/block_load.cuh", "cub::BlockLoad").stdout)
    t, threads, items, algorithm, *rest = spec["axes"]
    assert (t["types"], threads["values"], items["values"]) == (["TODO"],) * 3
    assert [axis["values"] for axis in rest] == [[1], [1]]
    assert algorithm["values"]["BLOCK_LOAD_VECTORIZE"] == "cub::BLOCK_LOAD_VECTORIZE"
    t["types"], threads["values"], items["values"] = ["float"], [32, 48], [4]
    path = write(tmp_path / "load.json", spec)
    found = json.loads(instgen("check", path, "--json", status=1).stdout)
    assert found["checked"] == 2 * len(algorithm["values"])
    [cause] = found["causes"]
    assert "multiple of" in cause["message"]
    assert [list(row["key"].values())[1:4:2] for row in cause["rows"]] == [
        ["48", "BLOCK_LOAD_WARP_TRANSPOSE"], ["48", "BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED"]]
    assert cause["rule"]["require"] == f"{threads['name']} <= 32"


@pytest.mark.parametrize("major", SUPPORTED)
def test_intrinsics_that_clang_lacks_take_the_types_that_nvcc_gives_them(instgen, tmp_path, major):
    write(tmp_path / "hints.cuh", """
        #include <cuda_fp16.h>
        template <class T> __global__ void hints(T *p, float *x) {
            __stcg(p, __ldca(p)), __stcs(p, __ldcg(p)), __stwb(p, __ldcs(p)), __stwt(p, __ldcv(p));
            *p = __ldlu(p);
            *x = __tanhf(__ldcg(x));
        }""")
    types = ["signed char", "unsigned long", "ushort4", "double2", "__half", "float3"]
    spec = write(tmp_path / "hints.json", {"version": 1, "name": "hints", "include": ["hints.cuh"],
                                           "kernel": "hints<@T@>", "axes": [{"name": "T", "types": types}]})
    found = json.loads(instgen("check", spec, "--json", env=libclang(major), status=1).stdout)
    assert {row["key"]["T"] for cause in found["causes"] for row in cause["rows"]} == {"float3"}
