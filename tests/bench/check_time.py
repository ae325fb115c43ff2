#!/usr/bin/env python3
"""Times `instgen check` on a CUDA spec against compiling the same rows with nvcc, on all cores."""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))

Command = list[str | Path]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(commands: list[Command]) -> tuple[float, float]:
    """The wall and processor seconds that the commands take, one on each core at a time."""
    wall, processor = time.perf_counter(), processor_seconds()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda words: subprocess.run(words, check=True, stdout=subprocess.DEVNULL),
                      commands))
    return time.perf_counter() - wall, processor_seconds() - processor


def show(name: str, runs: list[tuple[float, float]]) -> float:
    wall, processor = (statistics.median(column) for column in zip(*runs))
    print(f"{name:<24} {wall:8.3f} s wall {processor:8.3f} s CPU  (median of {len(runs)})",
          flush=True)
    return float(wall)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instgen", type=Path)
    parser.add_argument("--spec", type=Path, default=ROOT / "specs/ivfpq_scan.json")
    parser.add_argument("--arch", default="90")
    parser.add_argument("--runs", type=int, default=3, help="of check; nvcc runs once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def instgen(command: str, cache: int, *more: str | Path) -> list[Command]:
            return [[options.instgen, command, options.spec, "--arch", options.arch,
                     "--cache", folder / f"cache{cache}", *more]]

        cold = show("check, empty cache",
                    [measure(instgen("check", cache)) for cache in range(options.runs)])
        show("check, nothing changed", [measure(instgen("check", 0)) for _ in range(20)])
        measure(instgen("generate", 0, "-o", folder, "--units", str(CORES)))
        nvcc: Command = ["nvcc", "-O3", f"-arch=sm_{options.arch}", "-I", options.spec.parent, "-c"]
        units = sorted(folder.glob("*.cu"))
        compiled = show(f"nvcc, {len(units)} units",
                        [measure([[*nvcc, unit, "-o", f"{unit}.o"] for unit in units])])
    print(f"check is {compiled / cold:.1f} times faster on {CORES} cores")


if __name__ == "__main__":
    main()
