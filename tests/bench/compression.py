#!/usr/bin/env python3
"""Measures each way to compress fatbins: their size, the time to make them and the time to load.

Builds a kernel spec in device mode once for each. Load times need a GPU; each is the median of
five fresh copies of the library, from NAME_find to the end of cudaFuncGetAttributes.
"""

import argparse
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

VARIANTS = ["--compress-mode=none", "", "-Xfatbin=-compress-all --compress-mode=speed",
            "-Xfatbin=-compress-all", "-Xfatbin=-compress-all --compress-mode=size"]

# load(first, last): the milliseconds to load these built rows, or -1.
LOADER = """\
#include "NAME.h"
#include <cuda_runtime_api.h>
#include <time.h>
double load(size_t first, size_t last) {
    struct timespec start, end;
    struct cudaFuncAttributes attributes;
    NAME_key key;
    instgen_entry entry;
    if (cudaFree(NULL))
        return -1;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t row = first; row <= last && NAME_list(row, &key); row++)
        if (NAME_find(&key, &entry) || cudaFuncGetAttributes(&attributes, entry.kernel))
            return -1;
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6;
}
"""


def run(*command: object, cwd: Path | None = None) -> str:
    return subprocess.run([str(word) for word in command], cwd=cwd, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def compile_units(options: argparse.Namespace, units: list[Path], flags: str) -> float:
    """Compiles each unit to an object beside it, and returns fatbinary's milliseconds in all."""
    def compile_one(unit: Path) -> float:
        times = unit.with_suffix(".csv")
        times.unlink(missing_ok=True)
        run(options.instgen, "embed", "--", "nvcc", "-O3", f"-arch=sm_{options.arch}",
            *flags.split(), "-I", options.spec.parent, "--time", times, "-fatbin", "-c", unit,
            "-o", unit.with_suffix(".o"))
        rows = [line.split(",") for line in times.read_text().splitlines()]
        return sum(float(row[-2]) for row in rows if row[1].strip() == "fatbinary")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return sum(pool.map(compile_one, units))


def load_times(library: Path) -> list[str]:
    """The milliseconds for the first row, and for all the others."""
    samples = []
    for copy in range(5):
        load = ctypes.CDLL(str(shutil.copy(library, f"{library}.{copy}"))).load
        load.argtypes, load.restype = [ctypes.c_size_t] * 2, ctypes.c_double
        samples.append((load(0, 0), load(1, 1 << 17)))
    return ["-" if min(times) < 0 else f"{statistics.median(times):.2f}" for times in zip(*samples)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", type=Path)
    parser.add_argument("--instgen", default="instgen", help="the generator")
    parser.add_argument("--arch", default="90", help="one architecture: machine code and PTX")
    parser.add_argument("--only", default="true", help="build only these rows")
    options = parser.parse_args()
    name = json.loads(run(options.instgen, "info", options.spec))["name"]
    with tempfile.TemporaryDirectory(prefix="instgen-bench-") as scratch:
        folder = Path(scratch)
        run(options.instgen, "generate", options.spec, "-o", folder, "--mode", "device",
            "--no-clang", "--units", 16, "--arch", options.arch, "--only", options.only)
        (folder / "load.c").write_text(LOADER.replace("NAME", name))
        run("nvcc", "-Xcompiler=-fPIC", "-c", *folder.glob("*.c"), cwd=folder)
        units = sorted(folder.glob("*.cu"))
        print("| nvcc flags | Units KiB | Packing ms | First row ms | Other rows ms |")
        print("|---" * 5 + "|")
        for number, flags in enumerate(VARIANTS):
            packing = compile_units(options, units, flags)
            library = folder / f"variant{number}.so"
            run("nvcc", "-shared", "--no-device-link", *folder.glob("*.o"), "-o", library)
            size = sum(unit.with_suffix(".o").stat().st_size for unit in units)
            print(f"| {f'`{flags}`' if flags else 'none given'} | {size >> 10} | {packing:.0f} "
                  f"| {' | '.join(load_times(library))} |", flush=True)


if __name__ == "__main__":
    main()
