"""instgen.torch, with the PyTorch of this Python. scripts/platforms.sh installs one."""

import importlib.util
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import ROOT, needs_gpu, needs_nvcc, needs_program, run, write

pytestmark = [needs_nvcc, pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="no PyTorch")]
MODES = ["objects", "device", "deferred"]

# Each row compiles only with its own flags and architectures, and with the extension's.
KERNELS = """\
template <int N> __global__ void mark(int *out) {
#ifdef __CUDA_ARCH__
    static_assert(N != 2 || __CUDA_ARCH__ == 900, "architectures");
    static_assert(EVERYWHERE == 7 && sizeof(TEXT) == sizeof("a $b'"), "the extension's flags");
#ifdef OWN
    static_assert(N == 3 && OWN == 1, "a rule's flags");
#else
    static_assert(N != 3, "a rule's flags");
#endif
#endif
    *out = N;
}
"""
SETUP = """\
import instgen.torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
extension = CUDAExtension("marks", ["own.cu"], define_macros=[("EVERYWHERE", "7")], include_dirs=[{folder!r}],
                          extra_compile_args={{"nvcc": {flags}}})
instgen.torch.add(extension, "mark.json", {arguments})
setup(name="marks", ext_modules=[extension], cmdclass={{"build_ext": BuildExtension.with_options(use_ninja={ninja})}})
"""


@pytest.fixture(scope="module")
def build(instgen_path):
    def build(folder, architectures, status=0):
        result = run(sys.executable, "setup.py", "build_ext", "--inplace", cwd=folder, status=status, env={
            "INSTGEN": instgen_path, "PYTHONPATH": ROOT / "python", "TORCH_CUDA_ARCH_LIST": architectures,
            "ROW_NORM_MODE": folder.name})
        return result.stdout + result.stderr
    return build


def write_marks(folder, arguments="", flags=(), ninja=True, own=1):
    if not (folder / "own.cu").exists():
        write(folder / "headers/mark.cuh", '#define TEXT "a $b\'"\n' + KERNELS)
        write(folder / "own.cu", '#include "mark.h"\n__global__ void own() {}\n')
    write(folder / "mark.json", {
        "version": 1, "name": "mark", "include": ["mark.cuh"], "kernel": "mark<@N@>",
        "axes": [{"name": "N", "values": [1, 2, 3]}],
        "rules": [{"name": "hopper", "when": "N == 2", "architectures": ["90a"]},
                  {"name": "own", "when": "N == 3", "flags": [f"-DOWN={own}"]}]})
    write(folder / "setup.py", SETUP.format(folder=str(folder / "headers"), flags=list(flags), ninja=ninja,
                                            arguments=arguments))


def kernels_of(instgen, library):
    """For each architecture, how many kernels of `mark` the library has, and how many of those are deferred."""
    templates = json.loads(instgen("audit", library, "--json").stdout)["templates"]
    mark, = (template for template in templates if template["name"] == "mark")
    return {one["name"]: (one["kernels"], one.get("deferred", 0)) for one in mark["architectures"]}


@pytest.mark.parametrize("mode", MODES)
def test_each_unit_gets_its_own_flags_and_architectures(build, instgen, tmp_path, mode):
    write_marks(tmp_path, f"mode={mode!r}")
    build(tmp_path, "8.0 9.0a")
    assert kernels_of(instgen, *tmp_path.glob("marks*.so")) == {
        "sm_80": (2, 2 * (mode == "deferred")), "sm_90a": (3, 3 * (mode == "deferred"))}


def test_a_profile_beside_setup_py_reaches_the_deferred_units(build, instgen, tmp_path):
    write_marks(tmp_path, 'mode="deferred", defer_options=["--profile=run.profile", "--strip"]')
    row = {"kernel": "_Z4markILi2EEvPi"}
    write(tmp_path / "run.profile", json.dumps({"version": 1, "spec": "instgen_defer", "calls": 1, "row": row}) + "\n")
    build(tmp_path, "9.0a")
    hopper, = json.loads(instgen("audit", *tmp_path.glob("marks*.so"), "--json").stdout)["architectures"]
    assert (hopper["prelinked"], hopper["lto_bytes"]) == (1, 0)


def test_rules_take_architectures_away_under_find_package(instgen, instgen_path, tmp_path):
    write_marks(tmp_path)
    write(tmp_path / "CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.25)
        project(marks LANGUAGES CXX CUDA)
        find_package(Torch REQUIRED)
        add_subdirectory("{ROOT}" instgen)
        add_library(marks MODULE)
        target_link_libraries(marks PRIVATE torch)
        instgen_add(marks SPEC mark.json INCLUDE_DIRS headers DEFINITIONS EVERYWHERE=7)""")
    prefix = Path(importlib.util.find_spec("torch").origin).with_name("share")
    run("cmake", "-B", "build", "-G", "Ninja", f"-DTorch_DIR={prefix}/cmake/Torch", "-DTORCH_CUDA_ARCH_LIST=8.0;9.0a",
        f"-DINSTGEN_EXECUTABLE={instgen_path}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert kernels_of(instgen, tmp_path / "build/libmarks.so") == {"sm_80": (2, 0), "sm_90a": (3, 0)}


def test_a_rebuild_follows_the_flags_of_rules_and_gencode_replaces_the_list(build, tmp_path):
    flags = ["-gencode", "arch=compute_90a,code=sm_90a", "-gencode=arch=compute_80,code=sm_80"]
    write_marks(tmp_path, flags=flags)
    assert "3 built" in build(tmp_path, "7.5")
    assert "ninja: no work to do" in build(tmp_path, "7.5")
    write_marks(tmp_path, flags=flags, own=2)
    assert "a rule's flags" in build(tmp_path, "7.5", status=1)


def test_a_build_that_passes_the_launcher_by_is_refused(build, tmp_path):
    write_marks(tmp_path, ninja=False)
    assert "this unit needs the launcher in PYTORCH_NVCC" in build(tmp_path, "9.0a", status=1)


def copy_example(folder):
    return shutil.copytree(ROOT / "specs/examples/torch", folder, ignore=shutil.ignore_patterns("build", "*.so"))


def test_the_example_builds_and_registers_its_operator(build, tmp_path):
    folder = copy_example(tmp_path / "deferred")
    assert "compiled whole" not in build(folder, "7.5;9.0+PTX")
    schema = run(sys.executable, "-c", "import torch, row_norm; print(torch.ops.row_norm.norm.default._schema)",
                 cwd=folder).stdout
    assert schema == "row_norm::norm(Tensor matrix) -> Tensor\n"


@pytest.fixture(scope="module")
def examples(build, tmp_path_factory):
    """The example's folder in each mode, built for this GPU and for one on which a rule removes rows."""
    parent = tmp_path_factory.mktemp("examples")
    capability = run("nvidia-smi", "--id=0", "--query-gpu=compute_cap", "--format=csv,noheader").stdout.strip()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda mode: build(copy_example(parent / mode), f"7.5;{capability}"), MODES))
    return parent


@needs_gpu
@pytest.mark.parametrize("tool", [
    pytest.param([], id="plain"),
    pytest.param(["compute-sanitizer", "--error-exitcode=9"], id="sanitizer",
                 marks=needs_program("compute-sanitizer"))])
def test_the_example_agrees_with_pytorch_on_the_gpu(examples, tmp_path, tool):
    def check(mode):
        return run(*tool, sys.executable, ROOT / "tests/cuda/torch_check.py", cwd=examples / mode, env={
            "INSTGEN_JIT_CACHE": tmp_path, "INSTGEN_JIT_LOG": 1, "PYTORCH_NO_CUDA_MEMORY_CACHING": 1})

    with ThreadPoolExecutor() as pool:
        for mode, result in zip(MODES, pool.map(check, MODES)):
            assert "24 results agree\nno kernel for Int: " in result.stdout, mode
            assert ("nvJitLink starts on" in result.stderr) == (mode == "deferred")
