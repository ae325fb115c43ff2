"""Prints each table's compile time and linked size: library_table.py NINJA_BUILD_FOLDER"""
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path


def compile_seconds(build: Path) -> dict[str, float]:
    """The time of each target's compiles, added up. An output's last record counts."""
    records = [line.split("\t") for line in (build / ".ninja_log").read_text().splitlines()[1:]]
    durations = {output: int(end) - int(start) for start, end, _, output, _ in records}
    seconds: dict[str, float] = defaultdict(float)
    for output, milliseconds in durations.items():
        if target := re.search(r"CMakeFiles/(\w+)\.dir/.*\.o$", output):
            seconds[target[1]] += milliseconds / 1000
    return seconds


def linked_bytes(archive: Path) -> int:
    """The size of the archive as a stripped shared library, without the CUDA runtime."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "table.so")
        subprocess.run(["cc", "-shared", "-s", "-o", str(library), "-Wl,--whole-archive",
                        str(archive), "-Wl,--no-whole-archive"], check=True)
        return library.stat().st_size


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1], ".ninja_log").is_file():
        sys.exit(__doc__)
    build = Path(sys.argv[1])
    seconds = compile_seconds(build)
    print(f"{'table':<28}{'compile s':>10}{'linked MB':>11}")
    for archive in sorted(build.rglob("libann_*.a"), key=lambda path: path.name):
        target = archive.stem.removeprefix("lib")
        if target != "ann_support":
            print(f"{target:<28}{seconds[target]:>10.1f}{linked_bytes(archive) / 1e6:>11.2f}")


if __name__ == "__main__":
    main()
