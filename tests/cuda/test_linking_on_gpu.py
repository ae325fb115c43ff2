"""Kernels that the linker could confuse, or that lie in other libraries than their table. Without a GPU
the programs are only built, and the addresses of their stubs compared."""

import pytest

from support import ROOT, SANITIZER, needs_gpu, needs_nvcc, run, write

CASES = {"stubs": "", "deferred": "MODE deferred", "divided": "DIVIDE_AMONG ${name}_0 ${name}_1",
         "divided_device": "MODE device DIVIDE_AMONG ${name}_0 ${name}_1"}
MAIN = r"""
#include "exact.h"
#include "fast.h"
#include <cuda_runtime_api.h>
int main(void) {
    int *out, got[2];
    if (cudaMalloc((void **)&out, sizeof got) != cudaSuccess)
        return 2;
    for (int n = 1; n <= 2; n++) {
        fast_key a = {n};
        exact_key b = {n};
        instgen_config config = instgen_config_1d(1, 1, 0, 0);
        if (fast_launch(&a, config, out) != INSTGEN_OK || exact_launch(&b, config, out + 1) != INSTGEN_OK ||
            cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) != cudaSuccess)
            return 3;
        if (got[0] != 10 + n || got[1] != 20 + n)
            return 1;
    }
    return 0;
}
"""


def build(instgen_path, folder, case, architecture):
    write(folder / "k.cuh", "template <int N> __global__ void k(int *out) { *out = N + BIAS; }\n")
    for name in "fast", "exact":
        write(folder / f"{name}.json", {"version": 1, "name": name, "include": ["k.cuh"], "kernel": "k<@N@>",
                                        "axes": [{"name": "N", "values": [1, 2]}]})
    write(folder / "main.c", MAIN)
    write(folder / "CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
        set(CMAKE_CUDA_ARCHITECTURES {architecture})
        set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
        project(user C CUDA)
        add_subdirectory("{ROOT}" instgen)
        add_executable(app main.c)
        target_include_directories(app SYSTEM PRIVATE ${{CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}})
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-static-global-template-stub=false>)
        set(bias 10)
        foreach(name fast exact)
          if("{case}" MATCHES divided)
            add_library(${{name}}_0 SHARED)
            add_library(${{name}}_1 SHARED)
          endif()
          instgen_add(app SPEC ${{name}}.json UNITS {1 + ("divided" in case)} DEFINITIONS BIAS=${{bias}} {CASES[case]})
          set(bias 20)
        endforeach()
        """)
    said = run("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "b", f"-DINSTGEN_EXECUTABLE={instgen_path}").stderr
    assert said == ""
    run("cmake", "--build", folder / "b")
    return folder / "b/app"


@needs_nvcc
@needs_gpu
@pytest.mark.parametrize("case", CASES)
def test_each_table_launches_its_own_kernels(instgen_path, tmp_path, case):
    program = build(instgen_path, tmp_path, case, "native")
    run(program)
    run(*SANITIZER, program)


@needs_nvcc
def test_each_table_has_its_own_stubs(instgen_path, tmp_path):
    symbols = run("nm", build(instgen_path, tmp_path, "stubs", "90-real")).stdout.splitlines()
    assert len({line.split()[0] for line in symbols if " _Z1kILi1EEvPi.isolated." in line}) == 2
