"""A toolkit that is reached through a folder of links, as in /usr/local or a Nix or Spack view."""

import os
import shutil

import pytest

import jit_program as jit
from support import needs_nvcc, write

pytestmark = needs_nvcc

FILES = {
    "demo.json": {"version": 1, "name": "demo", "include": ["kernel.cuh"], "kernel": "fill<@N@>",
                  "axes": [{"name": "N", "values": [1]}]},
    "kernel.cuh": "#include <cstdint>\n#include <cuda/std/cstdint>\n#include <cuda_fp16.h>\n"
                  "#include <cudaq/library.h>\n#include <device_utils.h>\n#include <half.h>\n"
                  "template <int N> __global__ void fill(int64_t *out) { *out = OTHER; }\n",
}


@pytest.fixture
def view(tmp_path):
    """Links to the toolkit's headers, beside another library's, and a script that runs nvcc."""
    view = tmp_path / "view"
    write(view / "include/cudaq/library.h", "#define OTHER 1\n")
    write(view / "include/device_utils.h", "")
    (view / "include/half.h").symlink_to(jit.toolkit_include() / "cuda_bf16.h")
    for entry in jit.toolkit_include().iterdir():
        (view / "include" / entry.name).symlink_to(entry)
    write(view / "bin/nvcc", f'#!/bin/sh\nexec "{shutil.which("nvcc")}" "$@"\n').chmod(0o755)
    return view


def embedded(instgen, folder, *options, env=None):
    jit.generate(instgen, folder, FILES, *options, env=env)
    return sorted(name for name in jit.bundled(folder) if name.startswith("bundle/"))


OWN = ["bundle/cudaq/library.h", "bundle/device_utils.h", "bundle/kernel.cuh"]


@pytest.mark.parametrize("options", [[], ["--no-clang"]])
def test_links_beside_the_nvcc_on_path_lead_to_the_toolkit(instgen, tmp_path, view, options):
    path = {"PATH": f"{view}/bin{os.pathsep}{os.environ['PATH']}"}
    assert embedded(instgen, tmp_path, "-I", view / "include", *options, env=path) == OWN


def test_links_in_an_include_folder_stay_the_toolkits(instgen, tmp_path, view):
    folders = ["-I", view / "include", "-I", view / "include/cccl"]
    assert embedded(instgen, tmp_path, "--no-clang", *folders) == OWN
    assert "bundle/cuda/std/cstdint" in embedded(instgen, tmp_path, "--no-clang", *folders,
                                                 "--bundle-toolkit")


def test_a_toolkit_may_be_joined_from_packages(instgen, tmp_path, view):
    header = view / "include/cuda_runtime_api.h"
    alone = write(tmp_path / "runtime/include" / header.name, header.read_bytes())
    header.unlink()
    header.symlink_to(alone)
    assert embedded(instgen, tmp_path, "--no-clang", "--cuda-path", view) == OWN
