#!/usr/bin/env python3
"""Times the generator itself, and the table that it writes. Needs no GPU.

  lookup    NAME_find beside a hand-written nested switch
  plan      a spec with eight rules, at 100,000, 1,000,000 and 10,000,000 rows
  repeat    a `generate` that has nothing to change
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

RULES = [
    {"name": "fits", "require": "sizeof(T) * A <= 64"},
    {"name": "even", "when": "B > 5", "require": "C % 2 == 0 || D < 3"},
    {"name": "apart", "require": "A != B || C in [1, 2, 3]"},
    {"name": "signed", "when": "D == 10", "require": "is_signed(T)"},
    {"name": "product", "require": "A * B * C < 900"},
    {"name": "small", "when": "T == 'short' && A < 3", "require": "B > 2"},
    {"name": "fold-c", "when": "C == 3", "use": {"C": 2}},
    {"name": "fold-d", "when": "D == 2 && B <= 5", "use": {"D": 1}},
]
TYPES = ["char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "float",
         "double"]


def measure(command: list[object], runs: int) -> tuple[float, float]:
    """The median wall time in seconds and the peak memory in MB, after a run that fills the caches."""
    words = [str(word) for word in command]
    subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
    times, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        child = os.posix_spawnp(words[0], words, os.environ,
                                file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
        _, status, usage = os.wait4(child, 0)
        times.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss)
        if status:
            sys.exit(f"{' '.join(words)} failed")
    return statistics.median(times), peak * 1024 / 1e6


def time_lookup(instgen: Path, folder: Path) -> None:
    sources = HERE / "lookup"
    subprocess.run([instgen, "generate", sources / "scan.json", "-o", folder, "--units", "1"], check=True)
    subprocess.run(["cc", "-O2", "-c", "scan_table.c"], cwd=folder, check=True)
    subprocess.run(["c++", "-O2", "-I.", f"-I{sources}", "scan_u000.cpp", "scan_table.o",
                    *sorted(sources.glob("*.cpp")), "-o", "lookup"], cwd=folder, check=True)
    subprocess.run([folder / "lookup"], check=True)


def time_plan(instgen: Path, folder: Path) -> None:
    (folder / "big.hpp").write_text("template <class T, int A, int B, int C, int D, int N> void big() {}\n")
    for count in (1, 10, 100):
        axes = [{"name": "T", "types": TYPES}, *({"name": name, "range": [1, 10]} for name in "ABCD"),
                {"name": "N", "range": [1, count]}]
        (folder / "big.json").write_text(json.dumps({
            "version": 1, "name": "big", "language": "c++", "include": ["big.hpp"],
            "function": "big<@T@, @A@, @B@, @C@, @D@, @N@>", "axes": axes, "rules": RULES}))
        seconds, megabytes = measure([instgen, "plan", folder / "big.json"], 3)
        print(f"plan of {count * 100_000:>10,} rows: {seconds:.3f} s, {megabytes:.0f} MB")


def time_repeat(instgen: Path, folder: Path, specs: list[Path]) -> None:
    for spec in specs:
        seconds, _ = measure([instgen, "generate", spec, "-o", folder / spec.stem, "--arch", "90"], 51)
        print(f"repeated generate of {spec.name}: {seconds * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--instgen", type=Path, default=ROOT / "build/release/generator/instgen")
    parser.add_argument("--only", choices=["lookup", "plan", "repeat"])
    parser.add_argument("specs", nargs="*", type=Path, default=[ROOT / "specs/ivfpq_scan.json"],
                        help="for `repeat` (default: specs/ivfpq_scan.json)")
    options = parser.parse_args()
    if not options.instgen.is_file():
        sys.exit(f"{options.instgen} does not exist: build instgen, and name it with --instgen")
    with tempfile.TemporaryDirectory() as name:
        instgen, folder = options.instgen.resolve(), Path(name)
        os.environ["XDG_CACHE_HOME"] = name
        if options.only in (None, "lookup"):
            time_lookup(instgen, folder)
        if options.only in (None, "plan"):
            time_plan(instgen, folder)
        if options.only in (None, "repeat"):
            time_repeat(instgen, folder, options.specs)


if __name__ == "__main__":
    main()
