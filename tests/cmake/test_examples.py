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


def test_the_forms_example_reaches_the_rows_that_its_specs_describe(tmp_path, instgen_path):
    assert run(build_example("forms", tmp_path, instgen_path)).stdout.splitlines() == [
        "u32, l2_sqrt: 4 bytes, l2", "double, tile 500: 8 bytes, 256, 8, 2", "it needs 256 threads",
        "float: 4 bytes, 4, 64", "double: not built", "char: not built", "32 bits, no group: 4 bytes, 32, 32",
        "4 bits, no group: no such row", "float, 3 x 5000: 4 bytes, 16, 8", "double, 3 x 5000: 8 bytes, 16, 4",
        "double, 100 x 5000: 8 bytes, 128, 1"]
    for architecture, stages in {"90": 5, "80": 4, "86": 2, "120": 2}.items():
        assert f"pipeline<{stages}>" in run(instgen_path, "explain", ROOT / "specs/examples/forms/by_gpu.json",
                                            "--no-clang", "--arch", architecture, "Dim=64").stdout


@needs_nvcc
def test_the_cub_example_builds_and_agrees_with_the_cpu(tmp_path, instgen_path):
    result = run(build_example("cub", tmp_path, instgen_path), status=None)
    if result.returncode == 77:
        pytest.skip("built, but there is no GPU to run it")
    assert (result.returncode, result.stdout) == (0, "24 rows agree with the CPU\n")
