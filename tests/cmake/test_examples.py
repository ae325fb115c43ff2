"""The projects in specs/examples build and give right answers."""

import pytest

from project import CMAKE
from support import ROOT, needs_nvcc, run


def build_example(name, folder, instgen_path, *options):
    result = run(CMAKE, "-S", ROOT / "specs/examples" / name, "-B", folder, "-G", "Ninja",
                 f"-DINSTGEN_EXECUTABLE={instgen_path}", *options)
    assert result.stderr == ""
    run(CMAKE, "--build", folder, "--parallel", "2")
    return folder / f"{name}_example"


def test_the_host_example_calls_instances_from_c(tmp_path, instgen_path):
    output = run(build_example("host", tmp_path, instgen_path)).stdout
    assert "squared_l2, 4> = 17296" in output
    assert "bits-need-integers" in output


@needs_nvcc
def test_the_cub_example_builds_and_agrees_with_the_cpu(tmp_path, instgen_path):
    result = run(build_example("cub", tmp_path, instgen_path), status=None)
    if result.returncode == 77:
        pytest.skip("built, but there is no GPU to run it")
    assert (result.returncode, result.stdout) == (0, "24 rows agree with the CPU\n")
