"""generated/ builds in a tree that has no generator. scripts/kernels.sh builds all of it."""

import shutil

from support import ROOT, needs_nvcc, needs_program, run

FOLDERS = ["generated", "specs", "templates/kernels", "tests/gpu", "tests/bench/kernels"]


@needs_nvcc
@needs_program("ninja")
def test_it_builds_without_the_generator(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    build = tmp_path / "build"
    run("cmake", "-S", tmp_path / "generated", "-B", build, "-G", "Ninja")

    commands = run("ninja", "-C", build, "-t", "commands", "ann").stdout
    units = list(tmp_path.glob("generated/*/*.cu"))
    assert units and all(str(unit) in commands for unit in units)

    run("ninja", "-C", build, "ann_ivfpq_scale")
    symbols = run("nm", "--demangle", "--defined-only", build / "kernels/libann_ivfpq_scale.a")
    for name in ("ivfpq_scale_find", "ann::ivfpq_scale<false>", "ann::ivfpq_scale<true>"):
        assert name in symbols.stdout
