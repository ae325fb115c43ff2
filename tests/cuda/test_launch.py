"""NAME_launch and NAME.hpp on a kernel spec. With a GPU the launches run; without one they must
get as far as the CUDA runtime."""

import pytest

from support import ROOT, SANITIZER, needs_gpu, needs_nvcc, run, write

pytestmark = needs_nvcc
HERE = ROOT / "tests/cuda"
NVCC = ["nvcc", "-arch=compute_75", "-no-compress", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror",
        "-I", HERE]


@pytest.fixture(scope="module")
def folder(instgen, tmp_path_factory):
    """The output, the callers' objects, and the program `main`."""
    folder = tmp_path_factory.mktemp("launch")
    instgen("generate", HERE / "launch_kernels.json", "-o", folder, "--units", "1")
    run("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I.", "-c", HERE / "launch_from_c.c",
        "report_table.c", cwd=folder)
    run(*NVCC, "-I.", "-DTUNED", "-c", HERE / "launch_main.cu", "report_u000.cu", cwd=folder)
    run("nvcc", *folder.glob("*.o"), "-o", "main", cwd=folder)
    return folder


def test_arguments_are_checked_and_launches_reach_the_runtime(folder):
    output = run(folder / "main", "refused").stdout
    assert "23 launches" in output
    assert "cannot launch report<float, int64_t, uint8_t, 0> on 1 x 1 x 1 blocks of 4096 x 1 x 1 threads" in output


@needs_gpu
@pytest.mark.parametrize("options", ["", "MODE device", 'JIT ONLY "Bias == 4"'])
def test_the_kernels_get_their_arguments(instgen_path, tmp_path, options):
    write(tmp_path / "CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.25)
        project(launch LANGUAGES C CUDA)
        add_subdirectory("{ROOT}" instgen)
        add_executable(main "{HERE}/launch_main.cu" "{HERE}/launch_from_c.c")
        target_include_directories(main PRIVATE "{HERE}")
        instgen_add(main SPEC "{HERE}/launch_kernels.json" UNITS 1 {options})""")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DINSTGEN_EXECUTABLE={instgen_path}",
        "-DCMAKE_CUDA_ARCHITECTURES=native")
    run("cmake", "--build", tmp_path / "build")
    assert "23 launches ran" in run(*SANITIZER, tmp_path / "build/main").stdout


def test_a_caller_that_names_every_row_compiles_no_kernel(folder):
    assert (folder / "report_u000.o").read_bytes().count(b".entry _Z6reportI") == 8
    assert b"_Z6reportI" not in (folder / "launch_main.o").read_bytes()


def test_nvcc_refuses_what_the_spec_does_not_have(folder):
    source = write(folder / "wrong.cu", """
        #include "report.hpp"
        void wrong(instgen_config config, float *out) {
            report_for<__half, int64_t, uint8_t>::key({});
            report_row<__half, int32_t, uint8_t, 8>::key();
            report_for<float, int64_t, uint8_t>::launch({4}, config, out, 1, 1, window<float>{}, direction::up,
                                                        true, nullptr);
        }""")
    result = run(*NVCC, "-ptx", source, cwd=folder, status=None)
    errors = [line for line in result.stderr.splitlines() if "error: " in line]
    assert len(errors) == 3, result.stderr
    assert "the spec report has each of these types, but not together" in errors[0]
    assert "rule 'half-is-small'" in errors[1] and "To add it" in errors[1]
    assert "wrong type for the spec report" in errors[2] and "Parameter=double *, Argument=float *&" in result.stderr


def test_a_header_with_no_type_axis_draws_no_warning(instgen, tmp_path):
    write(tmp_path / "fill.cuh", "template <int N> __global__ void fill(float *out) { *out = N; }")
    spec = write(tmp_path / "demo.json", {"version": 1, "name": "demo", "include": ["fill.cuh"], "kernel": "fill<@N@>",
                                          "axes": [{"name": "N", "values": [1, 2]}]})
    instgen("generate", spec, "-o", tmp_path, "--no-clang")
    caller = write(tmp_path / "caller.cu", """#include "demo.hpp"
        int both(instgen_config config, float *out) {
            return demo_for<>::launch({1}, config, out) + demo_row<2>::launch(config, out);
        }""")
    assert run(*NVCC, "-cuda", caller, "-o", tmp_path / "caller.ii").stderr == ""
