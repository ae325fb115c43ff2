#!/usr/bin/env python3
"""Builds workloads/launchers.json with a file for each row, packed, deferred, and stripped to a
profile. Prints CPU time and size, and on a GPU compares results, kernel times, launches and first calls."""

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from jit_targets import build_library, run

PROJECT = Path(__file__).resolve().parent / "deferred"
ROWS, PROFILED_ROWS = 32, 2


def calls(folder: Path, rows: int, **env: object) -> list[tuple[str, float, float]]:
    """For each call: the result's checksum, and the milliseconds of the first call and of the kernel."""
    run("cmake", "--build", folder, "--target", "calls")
    lines = map(str.split, run(folder / "calls", rows, **env).splitlines())
    return [(checksum, float(first), float(kernel)) for checksum, first, kernel in lines]


def compare_runs(arguments: argparse.Namespace, stock: Path, deferred: Path) -> None:
    cache = deferred / "cache"
    cold = [first for _, first, _ in calls(deferred, PROFILED_ROWS, INSTGEN_JIT_CACHE=cache,
                                           INSTGEN_PROFILE=deferred / "run.profile")]
    print(f"first calls with an empty cache: {min(cold):.0f} to {max(cold):.0f} ms")
    print(run(arguments.instgen, "precompile", deferred / "libworkload.so", INSTGEN_JIT_CACHE=cache), end="")
    built, linked = calls(stock, ROWS), calls(deferred, ROWS, INSTGEN_JIT_CACHE=cache, INSTGEN_JIT="cache")
    equal = sum(a[0] == b[0] for a, b in zip(built, linked))
    ratios = [b[2] / a[2] for a, b in zip(built, linked)]
    print(f"{equal} of {len(built)} results equal; kernel time over the stock build's: "
          f"median {statistics.median(ratios):.3f}, worst {max(ratios):.3f}")
    for name, results in (("stock", built), ("from the cache", linked)):
        firsts = [first for _, first, _ in results]
        print(f"first calls, {name}: the first {firsts[0]:.2f} ms, median {statistics.median(firsts):.2f} ms")
    launches = run(stock / "calls", deferred / "libworkload.so", INSTGEN_JIT_CACHE=cache).split()
    print(f"a launch: {launches[0]} ns in the stock build, {launches[1]} ns deferred")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instgen", type=lambda text: Path(text).resolve())
    parser.add_argument("--arch", default="90-real")
    parser.add_argument("--no-clang", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="instgen-bench-") as scratch:
        def build(name: str, options: str) -> Path:
            build_library(arguments, PROJECT, Path(scratch, name), f"-DOPTIONS={options}", "workload")
            return Path(scratch, name)

        stock = build("a-file-a-row", "SPLIT;rows")
        build("packed", f"JOBS;{len(os.sched_getaffinity(0))}")
        deferred = build("deferred", "JOBS;2;MODE;deferred")
        if not shutil.which("nvidia-smi"):
            print("There is no GPU, so nothing was run.")
            return
        compare_runs(arguments, stock, deferred)
        stripped = build("stripped", f"JOBS;2;MODE;deferred;PROFILE;{deferred / 'run.profile'};STRIP")
        results = [[call[0] for call in calls(folder, PROFILED_ROWS, INSTGEN_JIT="off")]
                   for folder in (stock, stripped)]
        print(f"the stripped build's results are {'equal' if results[0] == results[1] else 'DIFFERENT'}")


if __name__ == "__main__":
    main()
