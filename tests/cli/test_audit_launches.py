"""The rows of a host spec are charged for the kernels that they launch."""

import json

import pytest

from fake_binaries import code, fatbin_of, manifest, report
from support import needs_program, run, write

# As nvcc's host code: each kernel has a stub of its name, whose address goes to the runtime.
SOURCE = """\
extern "C" void launch(const void *);
template <int N> KEEP void work() { launch((const void *)work<N>); }
KEEP void common() { launch((const void *)common); }
KEEP void never() { launch((const void *)never); }
template <int N> static __attribute__((noinline)) void direct() { work<N>(); }
template <int N> void (*table[2])() = {work<N + 100>, common};
template <int N> __attribute__((noinline)) void run(int i) { table<N>[i](); direct<N>(); }
template void run<1>(int);
template void run<2>(int);
asm(".section .nv_fatbin, \\"a\\"; .balign 8; fatbinData: .incbin \\"u.fatbin\\"; .text");
"""
SIZES = {1: 1024, 101: 2048, 2: 4096, 102: 8192}
KERNELS = {**{f"_Z4workILi{n}EEvv": code(n, size) for n, size in SIZES.items()}, "_Z6commonv": code(3, 512),
           "_Z5neverv": code(4, 16384)}
ARM = ["clang++", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]


def build(folder, command, kind="function"):
    write(folder / "u.cpp", SOURCE.replace("KEEP", "__attribute__((noinline))"))
    write(folder / "u.fatbin", fatbin_of(KERNELS))
    run(*command, "-nostdlib", "u.cpp", "-o", "u.out", cwd=folder)
    spec = {**manifest(["float"], [1, 2]), "kind": kind}
    for n, row in enumerate(spec["instances"], 1):
        row.update(name=f"run<{n}>", mangled=f"_Z3runILi{n}EEvi")
    return [folder / "u.out", write(folder / "scan.manifest.json", spec)]


def charged(found):
    """The code of each row, rounded down so that its few bytes of host code drop out."""
    spec, = found["specs"]
    return {value["name"]: value["code_bytes"] // 256 * 256 for value in spec["axes"][1]["values"]}


@needs_program("c++")
@pytest.mark.parametrize("command", [
    ["c++", "-c"], ["c++", "-O2", "-fPIC", "-c"], ["c++", "-O2", "-fPIC", "-shared"],
    ["c++", "-O2", "-fPIC", "-shared", "-fvisibility=hidden"],
    ["c++", "-O2", "-fno-pie", "-no-pie", "-Wl,-e0,--unresolved-symbols=ignore-all"],
    *(pytest.param([*ARM, "-O2", "-fPIC", *more], marks=[needs_program("clang++"), needs_program("ld.lld")])
      for more in (["-c"], ["-shared"], ["-shared", "-fvisibility=hidden"]))], ids=" ".join)
def test_a_row_has_what_its_code_leads_to(instgen, tmp_path, command):
    assert charged(report(instgen, *build(tmp_path, command))) == {"1": 3072 + 256, "2": 12288 + 256}


@needs_program("c++")
def test_text_rows_share_what_else_their_unit_has(instgen, tmp_path):
    found = report(instgen, *build(tmp_path, ["c++", "-O2", "-c"], "text"))
    assert charged(found) == {"1": 3072 + 256 + 8192, "2": 12288 + 256 + 8192}
    assert "share those evenly" in found["notes"][0] and found["specs"][0]["kernels"] == 6


@needs_program("c++")
def test_a_baseline_without_launches_sees_no_growth(instgen, tmp_path):
    files = build(tmp_path, ["c++", "-O2", "-c"])
    old = report(instgen, *files)
    del old["totals"]["data_bytes"]  # as release 0.1 wrote it
    own = old["specs"][0]["own_code_bytes"]
    old["specs"][0].update(kernels=0, code_bytes=own, stored_bytes=own, axes=[])
    found = report(instgen, *files, "--baseline", write(tmp_path / "old.json", json.dumps(old)))
    assert "spec" not in [change["kind"] for change in found["changes"]]
