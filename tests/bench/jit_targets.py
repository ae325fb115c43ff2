#!/usr/bin/env python3
"""Measures a build of specs/ivfpq_scan.json from a profile of 12 rows, with --jit, against a build
of every row: CPU time and size, and on a GPU the first call, the cache and each row's twin."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent / "jit"
# Places in the list of valid requests (jit/rows.hpp), with every level, width and capacity.
FIRST_CALLS = ["0", "76", "151", "226", "292"]
LATER_CALLS = [str(place) for place in range(4, 180, 17)]


def run(*command: object, **env: object) -> str:
    """The output of a command that must succeed, with the driver's own cache off."""
    extra = {"CUDA_CACHE_DISABLE": "1", **{name: str(value) for name, value in env.items()}}
    result = subprocess.run([str(word) for word in command], env={**os.environ, **extra},
                            capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{command}: {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def write_profile(path: Path) -> None:
    rows = [{"IdxT": "int64_t", "level": level, "PqBits": "8", "Capacity": capacity,
             "Precomp": "true", "SmemLut": "true"}
            for level in ("exact", "fast", "fastest") for capacity in ("0", "32", "64", "128")]
    path.write_text("".join(json.dumps({"version": 1, "spec": "ivfpq_scan", "calls": 1, "row": row})
                            + "\n" for row in rows))


def build_library(arguments: argparse.Namespace, project: Path, folder: Path, option: str,
                  library: str) -> tuple[float, int]:
    """CPU seconds to generate, compile and link, once CMake knows the compilers; and the size."""
    run("cmake", "-S", project, "-B", folder, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_CUDA_ARCHITECTURES={arguments.arch}", f"-DINSTGEN_EXECUTABLE={arguments.instgen}",
        f"-DINSTGEN_NO_CLANG={arguments.no_clang}")
    cpu, wall = cpu_seconds(), time.monotonic()
    run("cmake", folder, option)
    run("cmake", "--build", folder, "--parallel", len(os.sched_getaffinity(0)))
    cpu, wall = cpu_seconds() - cpu, time.monotonic() - wall
    size = (folder / f"lib{library}.so").stat().st_size
    units = len(list(folder.glob(f"{library}.instgen/*/*.cu")))
    print(f"{folder.name:16} {units:3} units {cpu:7.1f} CPU s {wall:6.1f} s {size:10,} bytes")
    return cpu, size


def build(arguments: argparse.Namespace, folder: Path, options: str) -> tuple[float, int]:
    return build_library(arguments, PROJECT, folder, f"-DSCAN_OPTIONS={options}", "scan")


def timed_rows(output: str) -> list[tuple[float, str]]:
    pairs = [line.split(" ", 1) for line in output.splitlines() if line[0].isdigit()]
    return [(float(number), name) for number, name in pairs]


def first_calls(folder: Path, arch: str) -> None:
    """Each in a new process with an empty cache."""
    ratios = []
    for place in FIRST_CALLS:
        output = run(folder / "calls", place, INSTGEN_JIT_CACHE=folder / f"first{place}")
        ((first, name),) = timed_rows(output)
        bare = float(run(folder / "bare", arch, name))
        ratios.append(first / bare)
        print(f"first call {first:6.1f} ms, bare {bare:6.1f} ms; {output.splitlines()[-1]}; {name}")
    print(f"first call over bare NVRTC: median {statistics.median(ratios):.2f}, "
          f"worst {max(ratios):.2f}")


def later_calls(folder: Path) -> None:
    for pch in ("off", "on"):
        times = [row[0] for row in timed_rows(run(
            folder / "calls", *LATER_CALLS, INSTGEN_JIT_CACHE="off", INSTGEN_JIT_PCH=pch))]
        print(f"precompiled headers {pch:3}: second row {times[1]:.0f} ms, "
              f"mean of the {len(times) - 2} after it {statistics.mean(times[2:]):.0f} ms")


def from_the_cache(folder: Path, instgen: Path) -> None:
    cache, start = folder / "cache", time.monotonic()
    print(run(instgen, "precompile", folder / "libscan.so", "--timing", INSTGEN_JIT_CACHE=cache),
          f"precompile: {time.monotonic() - start:.1f} s", sep="")
    output = run(folder / "calls", INSTGEN_JIT_CACHE=cache)
    times = [row[0] for row in timed_rows(output)]
    print(f"from the cache: first row {times[0]:.2f} ms, median {statistics.median(times):.2f} ms, "
          f"worst {max(times):.2f} ms; {output.splitlines()[-1]}")
    twins = sorted(timed_rows(run(folder / "twins", INSTGEN_JIT_CACHE=cache)))
    print(f"{len(twins)} kernels equal their twins; time over the twin's: best {twins[0][0]:.3f}, "
          f"median {twins[len(twins) // 2][0]:.3f}, worst {twins[-1][0]:.3f} ({twins[-1][1]}); "
          f"{sum(ratio > 1.03 for ratio, _ in twins)} past 1.03")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instgen", type=lambda text: Path(text).resolve())
    parser.add_argument("--arch", default="90", help="that of the GPU (default: 90)")
    parser.add_argument("--mode", default="objects", choices=["objects", "device"])
    parser.add_argument("--no-clang", action="store_true")
    parser.add_argument("--builds-only", action="store_true", help="needs no GPU")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        write_profile(work / "twelve.profile")
        mode = f"MODE;{arguments.mode}"
        whole = build(arguments, work / "every-row", mode)
        small = build(arguments, work / "profile", f"{mode};PROFILE;{work}/twelve.profile;JIT")
        print(f"{whole[0] / small[0]:.1f} times cheaper, {whole[1] / small[1]:.1f} times smaller")
        if arguments.builds_only or not shutil.which("nvidia-smi"):
            return
        run("cmake", work / "profile", f"-DWHOLE={work / 'every-row'}")
        run("cmake", "--build", work / "profile")
        first_calls(work / "profile", arguments.arch)
        later_calls(work / "profile")
        from_the_cache(work / "profile", arguments.instgen)


if __name__ == "__main__":
    main()
