#!/usr/bin/env python3
"""Measures linked axes against the same rows packed whole."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cuda"))
from linked_specs import SOURCES, scan_spec, write_twins  # type: ignore[import]  # noqa: E402


def run(*command: object, folder: Path) -> str:
    return subprocess.run([str(word) for word in command], cwd=folder, check=True, text=True,
                          stdout=subprocess.PIPE,
                          env={**os.environ, "INSTGEN_JIT_CACHE": str(folder / "kernels")}).stdout


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_build(instgen: Path, folder: Path, counts: tuple[int, ...], linked: bool) -> str:
    """Generates and compiles a spec from nothing."""
    folder.mkdir()
    (folder / "demo.json").write_text(json.dumps(scan_spec(counts, linked=linked)))
    start = cpu_seconds()
    run(instgen, "generate", "demo.json", "-o", ".", "--arch", "90-real", "-I", SOURCES, "--cache", "cache",
        "--units", 1, folder=folder)
    run("cc", "-O1", "-c", "demo_table.c", folder=folder)
    for unit in folder.glob("*.cu"):
        run("nvcc", "-gencode=arch=compute_90,code=sm_90", "-Xfatbin=-compress-all", "-I", SOURCES, "-c", unit,
            folder=folder)
    seconds = cpu_seconds() - start
    sizes = {path.name: path.stat().st_size for path in folder.glob("*.o")}
    stored = json.loads(run(instgen, "audit", *sizes, "--json", folder=folder))["totals"]["stored_bytes"]
    return f"{seconds:.1f} CPU s; bytes of objects: {sizes}; of those, device code: {stored}"


def measure_gpu(instgen: Path, folder: Path) -> None:
    write_twins(folder, ROOT, (3, 3, 2))
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen}",
        "-DCMAKE_CUDA_ARCHITECTURES=native", "-DCMAKE_BUILD_TYPE=Release", folder=folder)
    run("cmake", "--build", "build", folder=folder)
    cold, warm = (json.loads(run(*words.split(), folder=folder)) for words in ["build/twins", "build/twins timed"])
    print(f"bit-equal: {warm['equal']} of {warm['rows']} rows; a user's metric: {warm['user_equal']}")
    print(f"time over the twin's: {warm['time_ratio']}")
    print(f"first use, ms: {cold['each_find_ms']}; {cold['find_ms'] / cold['link_ms']:.3f} times the links alone")
    print(f"from the cache, ms: {warm['each_find_ms']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instgen", type=lambda text: Path(text).resolve())
    parser.add_argument("part", choices=["build", "gpu"])
    parser.add_argument("--values", type=int, default=8, help="on each linked axis, for the build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.part == "gpu":
            measure_gpu(options.instgen, Path(name))
            return
        for kind in ["linked", "whole"]:
            print(f"{options.values ** 3} rows, {kind}:", measure_build(
                options.instgen, Path(name) / kind, (options.values,) * 3, kind == "linked"), flush=True)


if __name__ == "__main__":
    main()
