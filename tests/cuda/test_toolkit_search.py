"""Where a program finds NVRTC, nvJitLink and the headers, in the layouts of NVIDIA's installer, pip and conda."""

import platform
import shutil

import pytest

import jit_program as jit
from support import ROOT, run, write

TARGET = "targets/aarch64-linux" if platform.machine() == "aarch64" else "targets/x86_64-linux"
SITE = "env/lib/python3.12/site-packages"
PACKAGES = {"nvrtc": "cuda_nvrtc", "nvjitlink": "nvjitlink"}
UNSET = dict.fromkeys(["CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH", "LD_LIBRARY_PATH"], "")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("search") / "search"
    run("cc", "-std=c11", "-D_GNU_SOURCE", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-I",
        ROOT / "generator", jit.SOURCES / "search.c", "-o", path, "-pthread", "-ldl")
    return path


@pytest.fixture
def search(program, tmp_path):
    """Gives the library's folder, a header that is missing, and the headers' folders. Paths are in tmp_path."""
    def find(tool, headers="", loaded=(), binary=program, **variables):
        env = {**UNSET, **{name: tmp_path / path for name, path in variables.items()}}
        found = run(binary, tool, headers.replace(" ", "\n"), *loaded, env=env).stdout
        library, missing, *folders = found.replace(f"{tmp_path}/", "").split("\n")[:-1]
        return library.rpartition("/")[0], missing, folders
    return find


def install(folder, tool, minor=5):
    """Files that look like a version of the tool."""
    if tool == "nvrtc":
        write(folder / f"libnvrtc-builtins.so.99.{minor}", "")
        write(folder / "libnvrtc.so.99", "")
    else:
        write(folder / "libnvJitLink.so.99", "".join(f"__nvJitLinkCreate_99_{n}\0" for n in range(minor + 1)))


def install_headers(folder, *names, version=99050):
    write(folder / "cuda_runtime_api.h", f"#define CUDART_VERSION {version}\n")
    for name in names:
        write(folder / name, "")


def shared_library(path, *functions):
    source = write(path.with_name("source.c"), "".join(f"void {name}(void) {{}}\n" for name in functions))
    run("cc", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", source, "-o", path)
    return path


@pytest.mark.parametrize("tool", PACKAGES)
@pytest.mark.parametrize("variable, value, folder", [
    ("CUDA_HOME", "cuda", "cuda/lib64"),
    ("CUDA_PATH", "cuda", f"cuda/{TARGET}/lib"),
    ("CONDA_PREFIX", "env", "env/lib"),
    ("INSTGEN_CUDA_PATH", "env", f"env/{TARGET}/lib"),
    ("INSTGEN_CUDA_PATH", "nvidia", "nvidia/{package}/lib"),
    ("VIRTUAL_ENV", "env", SITE + "/nvidia/{package}/lib"),
    ("CONDA_PREFIX", "env", SITE + "/nvidia/cu99/lib"),
    ("LD_LIBRARY_PATH", "anywhere", "anywhere"),
    ("PATH", "cuda/bin", "cuda/lib64"),
    ("PATH", "links", "cuda/lib64")])
def test_the_library_is_found_in_each_layout(search, tmp_path, tool, variable, value, folder):
    folder = folder.format(package=PACKAGES[tool])
    install(tmp_path / folder, tool)
    write(tmp_path / "cuda/bin/nvcc", "").chmod(0o755)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/nvcc").symlink_to("../cuda/bin/nvcc")
    assert search(tool, **{variable: value})[0] == folder


@pytest.mark.parametrize("runtime, package", [("cuda_runtime", "nvjitlink"), ("cu99", "cu99")])
def test_pips_packages_are_found_beside_the_loaded_runtime_or_the_program(search, program, tmp_path, runtime,
                                                                          package):
    folder = f"{SITE}/nvidia/{package}/lib"
    install(tmp_path / folder, "nvjitlink")
    cudart = shared_library(tmp_path / SITE / f"nvidia/{runtime}/lib/libcudart.so.99", "cudaRuntimeGetVersion")
    assert search("nvjitlink")[0] == ""
    assert search("nvjitlink", loaded=[cudart])[0] == folder
    (tmp_path / SITE / "package").mkdir()
    assert search("nvjitlink", binary=shutil.copy(program, tmp_path / SITE / "package"))[0] == folder


@pytest.mark.parametrize("tool", PACKAGES)
def test_the_first_copy_that_is_recent_enough_wins_unless_one_is_named(search, tmp_path, tool):
    for folder, minor in (("old", 4), ("older", 3), ("new", 6), ("newer", 10)):
        install(tmp_path / folder / "lib", tool, minor)
    assert search(tool, LD_LIBRARY_PATH="old/lib", CUDA_PATH="new", CUDA_HOME="newer")[0] == "new/lib"
    assert search(tool, CUDA_PATH="older", CUDA_HOME="old")[0] == "older/lib"
    assert search(tool, INSTGEN_CUDA_PATH="old", CUDA_HOME="new")[0] == "old/lib"


def test_a_files_name_may_give_its_version(search, tmp_path):
    for folder, version in (("old", "4.127"), ("new", "10.86")):
        file = write(tmp_path / folder / f"lib/libnvJitLink.so.99.{version}", "")
        file.with_name("libnvJitLink.so.99").symlink_to(file.name)
    assert search("nvjitlink", CUDA_PATH="old", CONDA_PREFIX="new")[0] == "new/lib"


def test_a_loaded_copy_is_taken_only_if_it_is_recent_enough(search, tmp_path):
    install(tmp_path / "cuda/lib", "nvjitlink")
    for minor, folder in ((4, "cuda/lib"), (5, "loaded")):
        loaded = shared_library(tmp_path / "loaded/libnvJitLink.so.99", "nvJitLinkVersion",
                                f"__nvJitLinkCreate_99_{minor}")
        assert search("nvjitlink", loaded=[loaded], CUDA_HOME="cuda")[0] == folder


def test_condas_headers_are_under_targets(search, tmp_path):
    write(tmp_path / "env/include/zlib.h", "")
    install_headers(tmp_path / "env" / TARGET / "include", "cuda_fp16.h")
    for variable in ("CONDA_PREFIX", "INSTGEN_CUDA_PATH"):
        _, missing, folders = search("nvrtc", "cuda_fp16.h", **{variable: "env"})
        assert (missing, folders[0]) == ("", f"env/{TARGET}/include")


def test_headers_are_joined_from_pips_packages_or_taken_from_a_toolkit_that_has_all(search, tmp_path):
    def headers(**variables):
        return search("nvrtc", "cuda_fp16.h crt/mma.h cuda/std/limits", LD_LIBRARY_PATH="nvidia/cuda_nvrtc/lib",
                      **variables)[1:]

    install(tmp_path / "nvidia/cuda_nvrtc/lib", "nvrtc")
    install_headers(tmp_path / "nvidia/cuda_runtime/include", "cuda_fp16.h")
    for toolkit, version in (("whole", 99000), ("other", 98000), ("nvidia/cu13", 13000)):
        install_headers(tmp_path / toolkit / "include", "cuda_fp16.h", "crt/mma.h", "cuda/std/limits", version=version)
    assert headers(CUDA_HOME="other") == ("crt/mma.h", ["nvidia/cuda_runtime/include"])
    assert headers(CUDA_HOME="whole") == ("", ["whole/include", "whole/include/cccl"])
    write(tmp_path / "nvidia/cuda_nvcc/include/crt/mma.h", "")
    write(tmp_path / "nvidia/cuda_cccl/include/cuda/std/limits", "")
    assert headers(CUDA_HOME="whole") == ("", [f"nvidia/cuda_{name}/include" for name in ("runtime", "cccl", "nvcc")])
