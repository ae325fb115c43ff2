#!/usr/bin/env python3
"""Times clean builds of one spec as a shared library, in several layouts.

Each build goes through CMake, Ninja and instgen_add(), at -O3, link included. A layout is a
comma-separated list of:

  rows      one unit per row, the baseline of the ratios
  default   whatever instgen chooses
  N         UNITS N
  KEY=VALUE any other keyword of instgen_add(), such as MODE=device or COSTS=costs.json

For example: build_time.py --jobs 16 --layout rows 1 16 16,MODE=device
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict, dataclass, fields
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_SPECS = [ROOT.parent / "shared/examples/light_scan.json", ROOT / "specs/ivfpq_scan.json"]
MIB = 1 << 20

PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(build_time LANGUAGES {languages})
add_subdirectory([[{root}]] instgen)
add_library(instances SHARED)
target_link_options(instances PRIVATE LINKER:-z,defs)
instgen_add(instances SPEC [[{spec}]] {keywords})
"""


@dataclass
class Measurement:
    """One clean build, or the medians of several."""

    units: float
    wall_s: float
    cpu_s: float
    longest_unit_s: float
    peak_mib: float  # of all the build's processes together, sampled
    largest_process_mib: float
    stripped_mib: float
    configure_s: float


def run(*command: object) -> str:
    """Runs a command and returns its output; a failure ends the benchmark."""
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def resident_bytes(root: int) -> int:
    """The resident memory of a process and all its descendants."""
    children: dict[int, list[int]] = {}
    pages: dict[int, int] = {}
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        try:
            stat = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            continue
        if stat:
            children.setdefault(int(stat[1]), []).append(pid)
            pages[pid] = int(stat[21])
    family = [root]
    for pid in family:
        family.extend(children.get(pid, []))
    return sum(pages.get(pid, 0) for pid in family) * os.sysconf("SC_PAGE_SIZE")


def time_ninja(build: Path, jobs: int) -> tuple[float, float, int, int]:
    """Builds, and returns wall seconds, CPU seconds, peak bytes and the largest process's bytes."""
    log = build / "build.log"
    samples = [0]
    done = threading.Event()

    def sample(pid: int) -> None:
        while not done.wait(0.2):
            samples.append(resident_bytes(pid))

    with log.open("w") as output:
        start = time.perf_counter()
        ninja = subprocess.Popen(["ninja", "-C", build, f"-j{jobs}"], stdout=output, stderr=output)
        sampler = threading.Thread(target=sample, args=(ninja.pid,), daemon=True)
        sampler.start()
        _, status, usage = os.wait4(ninja.pid, 0)
        wall = time.perf_counter() - start
    done.set()
    sampler.join()
    ninja.returncode = os.waitstatus_to_exitcode(status)
    if ninja.returncode != 0:
        sys.exit(f"the build failed:\n{log.read_text()}")
    largest = usage.ru_maxrss * 1024
    return wall, usage.ru_utime + usage.ru_stime, max(*samples, largest), largest


def unit_seconds(build: Path) -> list[float]:
    """How long each unit took, from Ninja's log."""
    records = [line.split("\t") for line in (build / ".ninja_log").read_text().splitlines()[1:]]
    return [(int(end) - int(start)) / 1000 for start, end, _, output, _ in records
            if output.endswith((".cu.o", ".cpp.o", ".fatbin"))]


def layout_keywords(layout: str) -> list[str]:
    """The arguments of instgen_add() for a layout."""
    keywords = []
    for part in layout.split(","):
        key, _, value = part.partition("=")
        if part == "rows":
            keywords += ["UNITS", str(1 << 17)]  # at most so many: the limit on built rows
        elif part.isdigit():
            keywords += ["UNITS", part]
        elif key in ("COSTS", "LAYOUT", "PROFILE"):
            keywords += [key, str(Path(value).resolve())]
        elif part != "default":
            keywords += [key, value] if value else [key]
    return keywords


def measure(options: argparse.Namespace, layout: str, folder: Path) -> Measurement:
    """Configures and builds from nothing, with no cached facts."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    keywords = layout_keywords(layout)
    keywords += ["ONLY", options.only] if options.only else []
    keywords += ["NO_CLANG"] if options.no_clang else []
    keywords += ["INCLUDE_DIRS", *(str(path.resolve()) for path in options.include)]
    is_cuda = json.loads(run(options.instgen, "info", options.spec))["language"] == "cuda"
    language = "CUDA" if is_cuda else "CXX"
    (folder / "CMakeLists.txt").write_text(PROJECT.format(
        languages=f"C {language}", root=ROOT, spec=options.spec,
        keywords=" ".join(f"[=[{word}]=]" for word in keywords)))

    build = folder / "build"
    start = time.perf_counter()
    run("cmake", "-S", folder, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
        f"-DINSTGEN_EXECUTABLE={options.instgen}", f"-DCMAKE_{language}_STANDARD=17",
        f"-DCMAKE_{language}_COMPILER_LAUNCHER=", f"-DCMAKE_CUDA_ARCHITECTURES={options.arch}",
        *options.define)
    configure = time.perf_counter() - start
    wall, cpu, peak, largest = time_ninja(build, options.jobs)
    run("strip", "-o", build / "stripped.so", build / "libinstances.so")
    units = unit_seconds(build)
    return Measurement(len(units), wall, cpu, max(units, default=0), peak / MIB, largest / MIB,
                       (build / "stripped.so").stat().st_size / MIB, configure)


def medians(builds: list[Measurement]) -> Measurement:
    return Measurement(*(statistics.median(getattr(build, field.name) for build in builds)
                         for field in fields(Measurement)))


def print_table(results: dict[str, list[Measurement]]) -> None:
    """Prints the medians as Markdown. Ratios are the baseline's figure over the layout's."""
    print("| Layout | Builds | Units | Wall s | CPU s | Longest unit s | Peak MiB "
          "| Largest process MiB | Stripped MiB | Configure s | Wall ratio | CPU ratio |")
    print("|---" * 12 + "|")
    base = medians(results["rows"]) if "rows" in results else None
    for layout, builds in results.items():
        m = medians(builds)
        ratios = f"{base.wall_s / m.wall_s:.2f} | {base.cpu_s / m.cpu_s:.2f}" if base else "- | -"
        print(f"| {layout} | {len(builds)} | {m.units:.0f} | {m.wall_s:.2f} | {m.cpu_s:.1f} "
              f"| {m.longest_unit_s:.2f} | {m.peak_mib:.0f} | {m.largest_process_mib:.0f} "
              f"| {m.stripped_mib:.2f} | {m.configure_s:.2f} | {ratios} |")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("spec", nargs="?", type=Path, default=next(filter(Path.exists, DEFAULT_SPECS), None),
        help="default: ../shared/examples/light_scan.json, or else specs/ivfpq_scan.json")
    add("--layout", nargs="+", help="default: rows, 1, default, and as many units as jobs")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="Ninja's -j")
    add("--repeat", type=positive, default=3, help="clean builds of each layout (default: 3)")
    add("--repeat-rows", type=positive, help="the same for the slow `rows` layout alone")
    add("--arch", default="90", help="CMAKE_CUDA_ARCHITECTURES (default: 90)")
    add("--only", help="build only the rows that this expression selects")
    add("-I", dest="include", type=Path, action="append", default=[], help="an include folder")
    add("-D", dest="define", type=lambda text: f"-D{text}", action="append", default=[],
        help="a CMake variable, NAME=VALUE")
    add("--instgen", type=Path, help="the generator (default: build one first)")
    add("--no-clang", action="store_true", help="generate without libclang")
    add("--json", type=Path, help="also write every single build's figures here")
    options = parser.parse_args()
    options.spec = options.spec.resolve()
    options.layout = options.layout or ["rows", "1", "default", str(options.jobs)]
    return options


def main() -> None:
    options = parse_options()
    results: dict[str, list[Measurement]] = {layout: [] for layout in options.layout}
    repeats = {"rows": options.repeat_rows or options.repeat}
    with tempfile.TemporaryDirectory(prefix="instgen-bench-") as scratch:
        if options.instgen is None:
            options.instgen = Path(scratch, "generator/instgen")
            run("cmake", "-S", ROOT / "generator", "-B", options.instgen.parent, "-G", "Ninja")
            run("ninja", "-C", options.instgen.parent, "instgen")
        options.instgen = options.instgen.resolve()
        # The layouts take turns, so that a drift in the machine's speed falls on all of them.
        for turn in range(max(options.repeat, repeats["rows"])):
            for layout, builds in results.items():
                if turn < repeats.get(layout, options.repeat):
                    builds.append(measure(options, layout, Path(scratch, "project")))
                    print(f"{layout}: {builds[-1].wall_s:.2f} s", file=sys.stderr, flush=True)

    print(f"{options.spec.name}, {options.jobs} jobs, architectures {options.arch}; medians\n")
    print_table(results)
    if options.json:
        figures = {layout: [asdict(build) for build in builds]
                   for layout, builds in results.items()}
        options.json.write_text(json.dumps({"version": 1, "spec": options.spec.name,
                                            "jobs": options.jobs, "layouts": figures}, indent=1))


if __name__ == "__main__":
    main()
