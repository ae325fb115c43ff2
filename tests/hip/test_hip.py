"""One spec for CUDA and HIP. Clang with a mock header stands in for ROCm, and scripts/platforms.sh adds the real one.
Launches go to a mock runtime."""

import json
import os
import shutil
import struct
from pathlib import Path

import pytest

from support import ROOT, needs_nvcc, needs_program, run, write

MOCK = Path(__file__).parent / "mock"
MOCK_FLAGS = ["-nogpulib", "-nogpuinc", f"-I{MOCK}/include"]
needs_clang = [needs_program("clang++"), needs_program("ld.lld")]
needs_rocm = [needs_program("hipcc"),
              pytest.mark.skipif("HIPCXX" not in os.environ, reason="a real ROCm is for scripts/platforms.sh hip")]
COMPILERS = [pytest.param("clang++", marks=needs_clang), pytest.param("hipcc", marks=needs_rocm)]

HEADER = """#pragma once
typedef int word;
struct wide { double parts[2]; };
#ifdef __AMDGCN_WAVEFRONT_SIZE
#define LANES __AMDGCN_WAVEFRONT_SIZE
#else
#define LANES 32
#endif
// With N == 1 it does nothing.
template <class T, int N> __global__ void scale(T *data, int count) { data[count] = data[count * N]; }
template <int N> int twice() { return 2 * N; }
"""
SPEC = {"version": 1, "name": "demo", "include": ["scale.h"], "kernel": "scale<@T@, @N@>",
        "axes": [{"name": "T", "types": ["int", "word", "wide"]}, {"name": "N", "values": [1, 2, 3]}],
        "rules": [{"name": "small", "require": "sizeof(T) <= 8"},
                  {"name": "matrix", "when": "N == 2", "architectures": ["80+", "gfx9xx"]},
                  {"name": "hopper", "when": "N == 3", "architectures": ["90a"]}]}
MAIN = """#include "demo.hpp"
#include <cstdio>
#include <cstdlib>
int main(int, char **words) {
    const instgen_config config = instgen_config_1d(3, std::atoi(words[2]), 16, nullptr);
    int *data = nullptr;
    if (demo_for<word>::launch({std::atoi(words[1])}, config, data, 7) != INSTGEN_OK)
        std::puts(demo_last_error());
}
"""
ARCHS = ["gfx90a:xnack-", "gfx1030"]


def flags_of(compiler):
    return MOCK_FLAGS if compiler == "clang++" else []


def generate(instgen, folder, spec, compiler="clang++", archs=ARCHS, **options):
    write(folder / "scale.h", HEADER)
    return instgen("generate", write(folder / "demo.json", spec), "-o", folder, "--language", "hip",
                   "--arch", ",".join(archs), *(f"--target-flag={flag}" for flag in flags_of(compiler)), **options)


def units_of(folder):
    return json.loads((folder / "demo.manifest.json").read_text())["units"]


def compile_hip(compiler, source, archs, *flags, **options):
    return run(compiler, "-std=c++17", "-O1", "-fPIC", "-Wall", "-Werror", *flags_of(compiler), *flags,
               *(f"--offload-arch={arch}" for arch in archs), "-c", source, "-o", f"{source}.o", **options)


@pytest.fixture(scope="module", params=COMPILERS)
def built(request, instgen, tmp_path_factory):
    """A folder with the spec's output, and the program `app`."""
    folder, compiler = tmp_path_factory.mktemp("hip"), request.param
    assert "rule 'hopper' omits 1 row: it is only for 90a" in generate(instgen, folder, SPEC, compiler).stderr
    for unit in units_of(folder):
        compile_hip(compiler, folder / unit["file"], unit["architectures"])
    compile_hip(compiler, write(folder / "main.hip", MAIN), ARCHS[:1])
    run("cc", "-Wall", "-Wextra", "-Werror", *folder.glob("*.c"), MOCK / "runtime.c", *folder.glob("*.hip.o"),
        "-lstdc++", "-o", folder / "app")
    return folder


def launch(program, n, gpus, device=0, threads=64):
    return run(program, n, threads, env={"MOCK_GPUS": gpus, "MOCK_DEVICE": device}).stdout.strip()


def test_facts_and_rules_decide_the_units(built):
    assert sorted(unit["architectures"] for unit in units_of(built)) == [ARCHS[:1], ARCHS]
    assert "demo_group_1 := --offload-arch=gfx90a:xnack-\n" in (built / "demo.mk").read_text()


def test_a_launch_reaches_its_kernel(built):
    assert launch(built / "app", 1, "gfx1030") == "_Z5scaleIiLi1EEvPT_i<<<3, 64, 16>>>(7)"
    assert launch(built / "app", 2, "gfx1030,gfx90a:sramecc+:xnack-", 1) == "_Z5scaleIiLi2EEvPT_i<<<3, 64, 16>>>(7)"
    assert launch(built / "app", 1, "gfx1030", threads=2048).endswith("invalid configuration")
    assert "rule 'hopper'" in launch(built / "app", 3, "gfx1030")


@pytest.mark.parametrize("gpus", ["gfx1030", "gfx1030,gfx90a:xnack-", "gfx90a:sramecc+:xnack+", "gfx908:xnack-"])
def test_a_gpu_without_a_code_object_is_refused(built, gpus):
    assert launch(built / "app", 2, gpus).endswith(
        f"no image for this GPU ({gpus.split(',')[0]}): it was compiled for gfx90a:xnack-")


def audit(instgen, *arguments):
    return json.loads(instgen("audit", *arguments, "--json").stdout)


def kernels_by_architecture(report):
    return {entry["name"]: entry["kernels"] for entry in report["architectures"]}


def test_the_audit_reads_the_bundles(instgen, built):
    report = audit(instgen, built / "app", built / "demo.manifest.json")
    assert kernels_by_architecture(report) == {"gfx90a:xnack-": 2, "gfx1030": 1}
    findings = {finding["kind"]: finding for finding in report["findings"]}
    assert sorted(findings) == ["compression", "stub"] and findings["stub"]["items"] == ["scale<int, 1>"]
    assert kernels_by_architecture(audit(instgen, built / "app", "--arch", "gfx1030")) == {"gfx1030": 1}


@needs_program("zstd")
@pytest.mark.parametrize("version, sizes", [(2, "II"), (3, "QQ")])
def test_the_audit_reads_compressed_bundles(instgen, built, tmp_path, version, sizes):
    unit, = (unit for unit in units_of(built) if unit["architectures"] == ARCHS)
    plain = tmp_path / "plain"
    run("objcopy", "-O", "binary", "-j", ".hip_fatbin", built / f"{unit['file']}.o", plain)
    run("zstd", plain)
    data, head = (tmp_path / "plain.zst").read_bytes(), struct.Struct(f"<4sHH{sizes}Q")
    packed = head.pack(b"CCOB", version, 1, head.size + len(data), plain.stat().st_size, 0) + data
    report = audit(instgen, write(tmp_path / "packed", packed + bytes(9) + packed))
    assert kernels_by_architecture(report) == {"gfx90a:xnack-": 2, "gfx1030": 2}
    assert sum(entry["stored_bytes"] for entry in report["architectures"]) == 2 * len(packed)
    for damaged in packed[:-1], plain.read_bytes()[:-100]:
        assert "offset" in instgen("audit", write(tmp_path / "cut", damaged), status=2).stderr


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_unit_refuses_another_architecture_and_a_stale_fact(instgen, tmp_path, compiler):
    spec = {**SPEC, "rules": [{"name": "lanes", "require": "macro(LANES) == 64 || N == 1"}]}
    assert "64 on gfx90a:xnack-, 32 on gfx1030" in generate(instgen, tmp_path, spec, compiler, status=2).stderr
    generate(instgen, tmp_path, spec, compiler, ["gfx90a"])
    errors = compile_hip(compiler, tmp_path / "demo_u000.hip", ["gfx1030"], status=1).stderr
    assert "was generated for the architectures gfx90a" in errors and "(LANES) == 64" in errors


@pytest.mark.parametrize("compiler", COMPILERS)
def test_host_functions_are_found(instgen, tmp_path, compiler):
    generate(instgen, tmp_path, {"version": 1, "name": "demo", "include": ["scale.h"], "function": "twice<@N@>",
                                 "axes": [{"name": "N", "values": [4]}]}, compiler, ["gfx90a"])
    compile_hip(compiler, tmp_path / "demo_u000.hip", ["gfx90a"])
    main = write(tmp_path / "main.c", '#include "demo.h"\n'
                 "int main(void) { int n = 0; demo_call(&(demo_key){4}, &n); return n; }")
    run("cc", *tmp_path.glob("*.c"), MOCK / "runtime.c", *tmp_path.glob("*.o"), "-o", main.with_suffix(""))
    run(main.with_suffix(""), status=8)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_isolated_units_keep_their_own_copy_of_a_kernel(instgen, tmp_path, compiler):
    for name in "a", "b":
        generate(instgen, tmp_path, {"version": 1, "name": name, "include": ["scale.h"], "kernel": "scale<int, @N@>",
                                     "axes": [{"name": "N", "values": [2]}]}, compiler, ["gfx90a"])
        instgen("isolate", "--", compiler, "-fPIC", *flags_of(compiler), "--offload-arch=gfx90a",
                "-c", f"{name}_u000.hip", "-o", f"{name}.o", cwd=tmp_path)
    main = write(tmp_path / "main.c", """#include "a.h"
        #include "b.h"
        int main(void) {
            instgen_entry a, b;
            return a_find(&(a_key){2}, &a) || b_find(&(b_key){2}, &b) || a.kernel == b.kernel;
        }""")
    run("cc", *tmp_path.glob("*.c"), MOCK / "runtime.c", *tmp_path.glob("*.o"), "-o", main.with_suffix(""))
    run(main.with_suffix(""))


@needs_nvcc
def test_the_same_spec_serves_cuda(instgen, tmp_path):
    write(tmp_path / "scale.h", HEADER)
    instgen("generate", write(tmp_path / "demo.json", {**SPEC, "language": "hip"}), "-o", tmp_path,
            "--language", "cuda", "--arch", "75,90a")
    assert {(unit["file"][-3:], *unit["architectures"]) for unit in units_of(tmp_path)} == {
        (".cu", "75", "90a"), (".cu", "90a")}


def text_spec(tmp_path, patterns):
    return write(tmp_path / "demo.json", {
        "version": 1, "name": "demo", "language": "hip", "text": "// @N@", "axes": [{"name": "N", "values": [1, 2]}],
        "rules": [{"name": "some", "when": "N == 2", "architectures": patterns}]})


@pytest.mark.parametrize("patterns, allowed", [
    (["gfx90a"], "90a:xnack+"), (["gfx90a+"], "90a:xnack+ 942 1030 1100"), (["gfx908-gfx942"], "908 90a:xnack+ 942"),
    (["gfx94x", "gfx11xx"], "942 1100"), (["80+", "!gfx9xx"], "1030 1100"), (["80+"], None),
    (["!87"], "908 90a:xnack+ 942 1030 1100")])
def test_a_build_reads_its_own_vendor_s_patterns(instgen, tmp_path, patterns, allowed):
    instgen("generate", text_spec(tmp_path, patterns), "-o", tmp_path, "--no-clang", "--split", "rows",
            "--arch", "gfx1100;gfx90a:xnack+;gfx908;gfx1030;gfx942")
    lists = sorted((" ".join(unit["architectures"]).replace("gfx", "") for unit in units_of(tmp_path)), key=len)
    assert lists[:-1] == ([allowed] if allowed else [])


@pytest.mark.parametrize("language, pattern", [("hip", "80+"), ("cuda", "gfx90a")])
def test_a_rule_of_the_other_vendor_omits_its_rows_without_arch_too(instgen, tmp_path, language, pattern):
    warning = instgen("plan", text_spec(tmp_path, [pattern]), "--no-clang", "--language", language).stderr
    assert f"omits 1 row: it is only for {pattern}, and the build is for {language.upper()}" in warning


@pytest.mark.parametrize("pattern, options, message", [
    ("gfx90a", "--jit", "--jit needs NVIDIA's tools"),
    ("gfx90a", "--mode device", "--mode device needs NVIDIA's tools"),
    ("gfx90a", "--mode deferred", "--mode deferred needs NVIDIA's tools"),
    ("gfx90a", "--arch 90", "--arch 90 is for CUDA"), ("gfx90a", "--arch native", "--arch native is for CUDA"),
    ("gfx90a", "--arch gfx90a --language cuda", "--arch gfx90a is for HIP"),
    ("gfx90a", "--arch gfx90a:xnack", "saw 'gfx90a:xnack'"), ("gfx90a", "--arch gfx9xx", "saw 'gfx9xx'"),
    ("gfx90a", "--language rocm", "--language takes cuda, hip or c++"),
    ("gfx90", "", "saw 'gfx90'"), ("gfx1100-gfx908", "", "saw 'gfx1100-gfx908'"),
    ("80 for gfx90a", "", "saw '80 for gfx90a'")])
def test_what_cannot_be_meant_is_refused(instgen, tmp_path, pattern, options, message):
    assert message in instgen("plan", text_spec(tmp_path, [pattern]), "--no-clang", *options.split(), status=2).stderr


@pytest.mark.parametrize("rocm", [pytest.param("mock", marks=needs_clang), pytest.param("real", marks=needs_rocm)])
def test_cmake_s_hip_language(instgen_path, tmp_path, rocm):
    for name, content in {"scale.h": HEADER, "demo.json": SPEC, "main.hip": MAIN, "CMakeLists.txt": f"""
        cmake_minimum_required(VERSION 3.22)
        project(user LANGUAGES C HIP)
        set(CMAKE_HIP_STANDARD 17)
        add_subdirectory("{ROOT}" instgen)
        add_executable(app main.hip "{MOCK}/runtime.c")
        instgen_add(app SPEC demo.json LANGUAGE HIP)
    """}.items():
        write(tmp_path / name, content)
    cmake, build = os.environ.get("INSTGEN_TEST_CMAKE", "cmake"), tmp_path / "build"
    mock = [f"-DCMAKE_HIP_COMPILER={shutil.which('clang++')}", f"-DCMAKE_HIP_COMPILER_ROCM_ROOT={MOCK}",
            f"-DCMAKE_HIP_FLAGS={' '.join(MOCK_FLAGS)}", "-DCMAKE_HIP_COMPILER_FORCED=ON"]
    run(cmake, "-S", tmp_path, "-B", build, "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen_path}",
        f"-DCMAKE_HIP_ARCHITECTURES={';'.join(ARCHS)}", *(mock if rocm == "mock" else []))
    run(cmake, "--build", build)
    assert launch(build / "app", 2, "gfx90a:xnack-") == "_Z5scaleIiLi2EEvPT_i<<<3, 64, 16>>>(7)"
    assert "no image for this GPU" in launch(build / "app", 2, "gfx1030")
    report = json.loads(run(instgen_path, "audit", build / "app", "--json").stdout)
    assert kernels_by_architecture(report) == {"gfx90a:xnack-": 2, "gfx1030": 1}
