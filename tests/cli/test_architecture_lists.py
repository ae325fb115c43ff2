"""--arch in PyTorch's spelling, and the launcher that takes architectures away."""

import json

import pytest

from support import write

SPEC = {"version": 1, "name": "demo", "text": "// @N@", "axes": [{"name": "N", "values": [1]}]}


@pytest.mark.parametrize("given, meant", [
    ("8.0;9.0a;12.0+PTX", "80-real 90a-real 120"), ("7.5 10.0f+PTX,86", "75-real 86 100f"),
    ("Ampere;Ampere+Tegra Hopper", "80-real 86 87-real 90"), ("9.0;90-virtual", "90")])
def test_pytorch_s_spelling_is_read(instgen, tmp_path, given, meant):
    instgen("generate", write(tmp_path / "demo.json", SPEC), "-o", tmp_path, "--no-clang", "--arch", given)
    unit, = json.loads((tmp_path / "demo.manifest.json").read_text())["units"]
    assert unit["architectures"] == meant.split()


@pytest.mark.parametrize("item", ["8.", ".80", "1.00", "0.9", "8.0+", "8.0+ptx", "8.0-real+PTX", "80+PTX", "hopper"])
def test_a_near_miss_is_refused(instgen, tmp_path, item):
    error = instgen("plan", write(tmp_path / "demo.json", SPEC), "--arch", item, status=2).stderr
    assert f"saw '{item}'" in error


@pytest.mark.parametrize("given, run", [
    ("ccache nvcc -gencode arch=compute_80,code=sm_80 -O3 -arch=sm_75 --gpu-code sm_75 -DINSTGEN_NARROW -arch sm_90",
     "ccache nvcc -O3 -DINSTGEN_NARROW -arch sm_90"),
    ("instgen defer --strip -- nvcc -Xcompiler -arch=x -DINSTGEN_NARROW", None),
    ("nvcc --options-file flags -DINSTGEN_NARROW", "nvcc -DKEPT -DINSTGEN_NARROW"),
    ("nvcc -arch=sm_80 -c a.cu", None)])
def test_narrow_drops_only_the_architectures_before_its_mark(instgen, tmp_path, given, run):
    write(tmp_path / "flags", "-arch=sm_80 -DKEPT\n")
    assert instgen("narrow", "--", "echo", *given.split(), cwd=tmp_path).stdout == (run or given) + "\n"


def test_narrow_gives_the_compiler_s_status(instgen):
    instgen("narrow", "--", "sh", "-c", "exit 7", status=7)
    assert "cannot run no-such-nvcc" in instgen("narrow", "--", "no-such-nvcc", status=2).stderr
