"""On a real GPU, deferred kernels behave as those of an ordinary build. deferred/ has the programs."""

import pytest

from support import ROOT, needs_gpu, needs_nvcc, needs_program, run

pytestmark = [needs_nvcc, needs_gpu]

# The two steps that CUDA must refuse.
REFUSED = ["too many threads", "attribute out of range"]
NO_LINKER = {"INSTGEN_NVJITLINK": "/no/such/file", "INSTGEN_JIT_CACHE": "off"}


@pytest.fixture(scope="module")
def built(instgen_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deferred")
    run("cmake", "-S", ROOT / "tests/cuda/deferred", "-B", folder, "-G", "Ninja",
        f"-DINSTGEN_EXECUTABLE={instgen_path}")
    said = run("cmake", "--build", folder).stdout
    assert {line.split()[2].rpartition("/")[2] for line in said.splitlines()
            if "compiled whole" in line} == {"state.cu"}
    return folder


@pytest.fixture(scope="module")
def from_profile(built):
    run(built / "paths_deferred", env={"INSTGEN_PROFILE": built / "run.profile"})
    run("cmake", built, f"-DPROFILE={built / 'run.profile'}")
    run("cmake", "--build", built)
    return built


@pytest.mark.parametrize("program", ["paths", "older", "cccl"])
def test_results_equal_the_ordinary_builds(built, tmp_path, program):
    expected = run(built / f"{program}_stock").stdout
    assert [line.partition(":")[0] for line in expected.splitlines() if "cudaError" in line] == (
        REFUSED if program != "cccl" else [])
    cache = {"INSTGEN_JIT_CACHE": tmp_path / "cache"}
    cold = run(built / f"{program}_deferred", env=cache)
    warm = run(built / f"{program}_deferred",
               env={**cache, "INSTGEN_NVJITLINK": "/no/such/file", "CUDA_MODULE_LOADING": "EAGER"})
    assert (cold.stdout, cold.stderr, warm.stdout, warm.stderr) == (expected, "", expected, "")


@pytest.mark.parametrize("program", ["paths_prelinked", "paths_stripped", "older_stripped"])
def test_a_profiles_kernels_need_no_linker(from_profile, program):
    expected = run(from_profile / f"{program.partition('_')[0]}_stock").stdout
    assert run(from_profile / program, env=NO_LINKER).stdout == expected


@pytest.mark.parametrize("program, cause", [("paths_prelinked", "nvJitLink (/no/such/file) was not found"),
                                            ("paths_stripped", "the build was stripped")])
def test_a_kernel_that_cannot_be_had_is_a_cuda_error(from_profile, program, cause):
    result = run(from_profile / program, "unrecorded", env=NO_LINKER)
    failed, next_step = result.stdout.splitlines()
    assert failed.startswith("unrecorded: 0 cudaError") and next_step == "shared state: 28 cudaSuccess"
    assert "void put<99>(int*) of paths.cu cannot run" in result.stderr and cause in result.stderr


def test_a_kernel_outside_the_profile_is_linked(from_profile):
    assert run(from_profile / "paths_prelinked", "unrecorded").stdout.startswith("unrecorded: 99 cudaSuccess")


def test_libraries_come_and_go_with_either_cuda_runtime(built):
    plugins = [built / f"libplugin_{factor}.so" for factor in (2, 3, 4, 5)]
    assert run(built / "reload", *plugins).stdout == "20 30 40 50 " * 3


@needs_program("compute-sanitizer")
@pytest.mark.parametrize("program", ["paths_deferred", "older_deferred", "paths_stripped", "cccl_deferred"])
def test_the_sanitizer_finds_nothing(from_profile, tmp_path, program):
    sanitized = run("compute-sanitizer", "--report-api-errors=no", "--error-exitcode=1",
                    from_profile / program, env={"INSTGEN_JIT_CACHE": tmp_path / "cache"})
    assert run(from_profile / program).stdout in sanitized.stdout
