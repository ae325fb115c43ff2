"""A real GPU runs the kernels of all modes alike. modes/main.cpp holds the checks."""

from support import ROOT, SANITIZER, needs_gpu, needs_nvcc, run


@needs_nvcc
@needs_gpu
def test_all_modes_launch_from_threads_in_graphs_and_after_a_reset(instgen_path, tmp_path):
    run("cmake", "-S", ROOT / "tests/cuda/modes", "-B", tmp_path, "-G", "Ninja",
        f"-DINSTGEN_EXECUTABLE={instgen_path}")
    run("cmake", "--build", tmp_path)
    for mode in ("objects", "device", "deferred"):
        assert run(tmp_path / mode).stdout == "every row ran its own kernel\n"
        assert "every row ran its own kernel\n" in run(*SANITIZER, tmp_path / mode).stdout
