#!/usr/bin/env python3
"""Times `instgen audit` on a library against cubloaty, or against extracting its cubins and running nm and c++filt.

All read every architecture. Extracting needs cuobjdump on PATH, and runs its tools on all cores, with many cubins to
a call.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROUTE = 'cuobjdump -xelf all "$0" && ls | xargs -P "$(nproc)" -n 64 sh -c \'nm -S "$@" | c++filt\' nm'


def measure(command: list[str]) -> tuple[float, ...]:
    """Wall and CPU seconds, the peak memory in MB, and the MB that the command leaves in its folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, env={**os.environ, "TMPDIR": folder})
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        left = sum(file.stat().st_size for file in Path(folder).iterdir())
        return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, left / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instgen", type=Path)
    parser.add_argument("library", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cubloaty", type=Path, help="compare with this program")
    arguments = parser.parse_args()
    audit = [str(arguments.instgen.resolve()), "audit", str(arguments.library.resolve())]
    other = ({"cubloaty": [str(arguments.cubloaty.absolute()), audit[-1]]} if arguments.cubloaty
             else {"cuobjdump, nm, c++filt": ["sh", "-c", ROUTE, audit[-1]]})
    commands = {**other, "instgen audit": audit}
    rounds = [[measure(command) for command in commands.values()] for _ in range(arguments.runs)]
    route_seconds = statistics.median(results[0][0] for results in rounds)
    print(f"{'medians':26}{'wall s':>8}{'speedup':>9}{'CPU s':>8}{'memory MB':>11}{'files MB':>10}")
    for name, results in zip(commands, zip(*rounds)):
        seconds, cpu, memory, files = (statistics.median(result[i] for result in results) for i in range(4))
        print(f"{name:26}{seconds:8.2f}{route_seconds / seconds:9.1f}{cpu:8.2f}{memory:11.0f}{files:10.0f}")


if __name__ == "__main__":
    main()
