#!/usr/bin/env python3
"""Times instgen_generate_inst_matrix inside CMake, and the command alone, on matrices that grow.

With --module and --function it also times another CMake function that takes the same arguments,
and checks that both write the same files.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TEXT = """\
#include <scan.cuh>

template void scan<@data_type@, @index_type@, @dim@>(const @data_type@ *, @index_type@ *);
"""
FORMAT = "out/scan_@data_abbrev@_@index_abbrev@_@dim@.cu"
PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(bench NONE)
include("{module}")
string(TIMESTAMP start %s%f)
{function}(files MATRIX_JSON_FILE "${{CMAKE_SOURCE_DIR}}/m.json"
  INPUT_FILE "${{CMAKE_SOURCE_DIR}}/x.cu.in" OUTPUT_FILE_FORMAT "${{CMAKE_BINARY_DIR}}/{format}")
string(TIMESTAMP end %s%f)
math(EXPR microseconds "${{end}} - ${{start}}")
file(WRITE "${{CMAKE_BINARY_DIR}}/microseconds" ${{microseconds}})
"""


def write_matrix(folder: Path, rows: int) -> None:
    def types(name: str) -> list[dict[str, str]]:
        return [{f"{name}_type": f"{name}{i}_t", f"{name}_abbrev": f"t{i}"} for i in range(10)]

    matrix = {"_data": types("data"), "_index": types("index"),
              "dim": [str(i) for i in range(rows // 100)]}
    (folder / "m.json").write_text(json.dumps(matrix))
    (folder / "x.cu.in").write_text(TEXT)


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def medians(times: list[list[float]]) -> list[float]:
    return [statistics.median(measured) for measured in times]


def time_function(folder: Path, module: Path, function: str, instgen: Path,
                  repeats: int) -> dict[str, bytes]:
    """Prints the medians of first and later configures. Returns the files."""
    (folder / "CMakeLists.txt").write_text(
        PROJECT.format(module=module, function=function, format=FORMAT))
    times: list[list[float]] = [[], [], [], []]
    for repeat in range(repeats):
        build = folder / f"{function}{repeat}"
        for calls, wholes in (times[:2], times[2:]):
            wholes.append(seconds(["cmake", "-G", "Ninja", "-B", str(build), "--no-warn-unused-cli",
                                   f"-DINSTGEN_EXECUTABLE={instgen}"], folder))
            calls.append(int((build / "microseconds").read_text()) / 1e6)
    print("  {}: first call {:.3f} s (whole cmake {:.3f} s), again {:.3f} s ({:.3f} s)".format(
        function, *medians(times)), flush=True)
    return {path.name: path.read_bytes() for path in (build / "out").iterdir()}


def time_command(folder: Path, instgen: Path, repeats: int) -> None:
    rows = [str(instgen), "matrix", "m.json"]
    times: list[list[float]] = [[], [], []]
    for repeat in range(repeats):
        files = [*rows, "--input", "x.cu.in", "--output-format", FORMAT, "-o", f"alone{repeat}"]
        for measured, command in zip(times, (files, files, rows)):
            measured.append(seconds(command, folder))
    print("  instgen matrix: new files {:.3f} s, again {:.3f} s, rows only {:.4f} s".format(
        *medians(times)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instgen", type=Path, default=ROOT / "build/release/generator/instgen")
    parser.add_argument("--rows", nargs="+", type=int, default=[1000, 10000],
                        help="multiples of 100")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--module", type=Path, help="the CMake file that defines --function")
    parser.add_argument("--function", default="generate_inst_matrix")
    options = parser.parse_args()
    instgen = options.instgen.resolve()
    for rows in options.rows:
        print(f"{rows:,} rows")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_matrix(folder, rows)
            time_command(folder, instgen, options.repeats)
            ours = time_function(folder, ROOT / "generator/cmake/instgen.cmake",
                                 "instgen_generate_inst_matrix", instgen, options.repeats)
            if options.module and ours != time_function(folder, options.module.resolve(),
                                                        options.function, instgen, options.repeats):
                raise SystemExit("the two functions wrote different files")


if __name__ == "__main__":
    main()
