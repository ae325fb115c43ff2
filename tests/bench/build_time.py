#!/usr/bin/env python3
"""Times clean builds of one spec as a shared library, in several layouts.

Each build goes through CMake, Ninja and instgen_add(), at -O3, link included. A layout is a
comma-separated list of:

  rows      one unit per row, the baseline of the ratios
  default   whatever instgen chooses when it is told nothing
  jobs      JOBS, as many as the build has
  costs     the same, and COSTS
  N         UNITS N
  KEY=VALUE any other keyword of instgen_add(), such as MODE=device or SPLIT=IdxT+level

It may end in :N, its own number of builds. If a layout has `costs`, instgen calibrate runs first,
and each layout is shown with the prediction of instgen plan.

For example: build_time.py --jobs 16 --layout rows:1 1 16 costs costs,MODE=device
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
    configure_s: float  # with no cached facts, but with the compilers found already
    predicted_wall_s: float
    predicted_cpu_s: float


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
        while not done.wait(0.3):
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


def layout_keywords(options: argparse.Namespace, layout: str) -> dict[str, str]:
    """The arguments of instgen_add() for a layout."""
    jobs = {"JOBS": str(options.jobs)}
    named: dict[str, dict[str, str]] = {"rows": {"SPLIT": "rows"}, "default": {}, "jobs": jobs,
                                        "costs": jobs | {"COSTS": str(options.costs)}}
    keywords = {"ONLY": options.only} if options.only else {}
    for part in layout.split(","):
        key, _, value = part.partition("=")
        if part in named:
            keywords.update(named[part])
        elif part.isdigit():
            keywords["UNITS"] = part
        elif key in ("COSTS", "LAYOUT", "PROFILE"):
            keywords[key] = str(Path(value).resolve())
        else:
            keywords[key] = value.replace("+", ",") if key == "SPLIT" else value
    return keywords | ({"NO_CLANG": ""} if options.no_clang else {})


def configure(options: argparse.Namespace, keywords: dict[str, str], folder: Path) -> float:
    """Leaves a build folder with no objects, layout or cached facts, and returns the seconds."""
    build = folder / "build"
    for stale in [*build.glob("instances.instgen"), *build.glob("CMakeFiles/inst*")]:
        shutil.rmtree(stale)
    (build / ".ninja_log").unlink(missing_ok=True)
    words = [word for pair in keywords.items() for word in pair if word]
    words += ["INCLUDE_DIRS", *(str(path.resolve()) for path in options.include)]
    (folder / "CMakeLists.txt").write_text(PROJECT.format(
        languages=f"C {options.language}", root=ROOT, spec=options.spec,
        keywords=" ".join(f"[=[{word}]=]" for word in words)))
    start = time.perf_counter()
    run("cmake", "-S", folder, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
        f"-DINSTGEN_EXECUTABLE={options.instgen}", f"-DCMAKE_{options.language}_STANDARD=17",
        f"-DCMAKE_{options.language}_COMPILER_LAUNCHER=",
        f"-DCMAKE_CUDA_ARCHITECTURES={options.arch}", *options.define)
    return time.perf_counter() - start


def predict(options: argparse.Namespace, keywords: dict[str, str], build: Path) -> list[float]:
    """What instgen plan expects of the very units that were built: wall and CPU seconds."""
    if not options.costs.exists():
        return [0, 0]
    layout = json.loads(next(build.glob("instances.instgen/*.layout.json")).read_text())
    layout.update(jobs=options.jobs, max_units=0, split="")
    (build / "layout.json").write_text(json.dumps(layout))
    words = [f"--{key.lower()}={keywords[key]}" for key in ("ONLY", "MODE", "MEMORY")
             if key in keywords]
    plan = run(options.instgen, "plan", options.spec, "--json", "--no-clang", "--arch", options.arch,
               "--costs", options.costs, "--jobs", options.jobs, "--layout", build / "layout.json",
               *words)
    packed = json.loads(plan)["prediction"]["packed"]
    return [packed["wall_seconds"], packed["cpu_seconds"]]


def measure(options: argparse.Namespace, layout: str, folder: Path) -> Measurement:
    """Configures and builds from nothing."""
    keywords, build = layout_keywords(options, layout), folder / "build"
    configure_s = configure(options, keywords, folder)
    wall, cpu, peak, largest = time_ninja(build, options.jobs)
    run("strip", "-o", build / "stripped.so", build / "libinstances.so")
    units = unit_seconds(build)
    return Measurement(len(units), wall, cpu, max(units, default=0), peak / MIB, largest / MIB,
                       (build / "stripped.so").stat().st_size / MIB, configure_s,
                       *predict(options, keywords, build))


def prepare(options: argparse.Namespace, folder: Path) -> None:
    """Lets CMake find the compilers, and calibrates if a layout needs costs that are not there."""
    configure(options, layout_keywords(options, "jobs"), folder)
    if options.costs.exists() or not any("costs" in name.split(",") for name in options.repeats):
        return
    words = ["--only", options.only] if options.only else []
    words += ["--no-clang"] if options.no_clang else []
    words += [f"-I{path}" for path in options.include]
    print(run(options.instgen, "calibrate", options.spec, "-o", options.costs, "--arch", options.arch,
              "--jobs", options.jobs, "-DNDEBUG", *words), flush=True)


def medians(builds: list[Measurement]) -> Measurement:
    return Measurement(*(statistics.median(getattr(build, field.name) for build in builds)
                         for field in fields(Measurement)))


def print_table(results: dict[str, list[Measurement]]) -> None:
    """Prints the medians as Markdown. Ratios are the baseline's figure over the layout's."""
    print("| Layout | Builds | Units | Wall s | CPU s | Longest unit s | Peak MiB "
          "| Largest process MiB | Stripped MiB | Configure s | Wall ratio | CPU ratio "
          "| Predicted wall s | Predicted CPU s |")
    print("|---" * 14 + "|")
    base = medians(results["rows"]) if "rows" in results else None
    for layout, builds in results.items():
        m = medians(builds)
        ratios = f"{base.wall_s / m.wall_s:.2f} | {base.cpu_s / m.cpu_s:.2f}" if base else "- | -"
        predicted = f"{m.predicted_wall_s:.2f} | {m.predicted_cpu_s:.1f}"
        print(f"| {layout} | {len(builds)} | {m.units:.0f} | {m.wall_s:.2f} | {m.cpu_s:.1f} "
              f"| {m.longest_unit_s:.2f} | {m.peak_mib:.0f} | {m.largest_process_mib:.0f} "
              f"| {m.stripped_mib:.2f} | {m.configure_s:.2f} | {ratios} "
              f"| {predicted if m.predicted_wall_s else '- | -'} |")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("spec", nargs="?", type=Path, default=ROOT / "tests/bench/workloads/cheap.json",
        help="default: tests/bench/workloads/cheap.json")
    add("--layout", nargs="+", help="default: rows 1 default jobs costs")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="Ninja's -j")
    add("--repeat", type=positive, default=3, help="clean builds of each layout (default: 3)")
    add("--costs", type=Path, help="the cost file; calibrate writes it if it does not exist")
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
    options.repeats = {}
    for layout in options.layout or ["rows", "1", "default", "jobs", "costs"]:
        name, _, count = layout.rpartition(":")
        counted = name and count.isdigit()
        options.repeats[name if counted else layout] = int(count) if counted else options.repeat
    return options


def main() -> None:
    options = parse_options()
    results: dict[str, list[Measurement]] = {layout: [] for layout in options.repeats}
    with tempfile.TemporaryDirectory(prefix="instgen-bench-") as scratch:
        if options.instgen is None:
            options.instgen = Path(scratch, "generator/instgen")
            run("cmake", "-S", ROOT / "generator", "-B", options.instgen.parent, "-G", "Ninja")
            run("ninja", "-C", options.instgen.parent, "instgen")
        options.instgen = options.instgen.resolve()
        options.costs = (options.costs or Path(scratch, "costs.json")).resolve()
        is_cuda = json.loads(run(options.instgen, "info", options.spec))["language"] == "cuda"
        options.language = "CUDA" if is_cuda else "CXX"
        project = Path(scratch, "project")
        project.mkdir()
        prepare(options, project)
        # The layouts take turns, so that a drift in the machine's speed falls on all of them.
        for turn in range(max(options.repeats.values())):
            for layout, builds in results.items():
                if turn < options.repeats[layout]:
                    builds.append(measure(options, layout, project))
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
