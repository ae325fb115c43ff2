"""Rows that NVRTC compiles run on a GPU, beside a built one, in both modes."""

import shutil

import pytest

import jit_program as jit
from support import ROOT, SANITIZER, needs_gpu, needs_nvcc, run, write

pytestmark = [needs_gpu, needs_nvcc]

PROJECT = f"""\
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_subdirectory("{ROOT}" instgen)
add_executable(app launch.cpp)
target_link_libraries(app PRIVATE CUDA::cudart_static)
instgen_add(app SPEC demo.json ONLY "N == 1" JIT NO_CLANG ${{OPTIONS}})
"""
SPEC = {"version": 1, "name": "demo", "include": ["fill.cuh"], "kernel": "fill<@N@>",
        "axes": [{"name": "N", "range": [1, 4]}]}
HALF = ("#include <cstdint>\n#include <cuda_fp16.h>\n#include <limits>",
        "int(__half(float(N)) * __half(100.0f)) + std::numeric_limits<int8_t>::digits")
GLM = ("#include <glm/glm.hpp>\n#include <glm/gtc/matrix_transform.hpp>",
       "int((glm::scale(glm::mat4(1), glm::vec3(100)) * glm::vec4(N)).x + glm::length(glm::vec2(0, 7)))")


@pytest.mark.parametrize("options, header", [
    ("MODE;objects", HALF), ("MODE;device;BUNDLE_TOOLKIT", HALF), ("MODE;objects", GLM)],
    ids=["objects", "device", "glm"])
def test_every_row_runs(instgen_path, tmp_path, options, header):
    if header is GLM and run("c++", "-E", "-x", "c++", "-", input=GLM[0], status=None).returncode:
        pytest.skip("no GLM")
    source, build = tmp_path / "source", tmp_path / "build"
    write(source / "CMakeLists.txt", PROJECT)
    write(source / "demo.json", SPEC)
    write(source / "launch.cpp", (jit.SOURCES / "launch.cpp.in").read_text())
    write(source / "fill.cuh",
          f"{header[0]}\ntemplate <int N> __global__ void fill(int *out) {{ *out = {header[1]}; }}\n")
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen_path}",
        "-DCMAKE_CUDA_ARCHITECTURES=native", f"-DOPTIONS={options}")
    run("cmake", "--build", build)
    shutil.rmtree(source)

    def launch(*prefix, **env):
        return run(*prefix, build / "app", env={"INSTGEN_JIT_CACHE": tmp_path / "cache", **env}).stdout

    assert launch(INSTGEN_NVRTC="/nowhere") == "1:107 0:-6 0:-6 0:-6 " * 4 + "compiled 0\n"
    results = "1:107 3:207 3:307 3:407 " * 4
    assert launch() == results + "compiled 3\n"
    assert results + "compiled 0\n" in launch(*SANITIZER, INSTGEN_JIT="cache")
