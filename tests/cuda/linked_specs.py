"""Specs with linked axes, over linked/scan.cuh."""

import json
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "linked"
MEMBERS = {"Metric": ["step", "finish"], "Codec": ["load"], "Filter": ["keep"]}


def scan_spec(counts: tuple[int, ...], name: str = "demo", linked: bool = True) -> dict:
    """The scan with so many metrics, codecs and filters, whose labels are v0, v1..."""
    axes: list[dict] = [
        {"name": axis, "types": {f"v{n}": f"ivf::{axis.lower()}<{n}>" for n in range(count)},
         **({"link": members} if linked else {})}
        for (axis, members), count in zip(MEMBERS.items(), counts)]
    return {"version": 1, "name": name, "include": ["scan.cuh"],
            "kernel": "ivf::scan<@Metric@, @Codec@, @Filter@, @Capacity@>",
            "axes": [*axes, {"name": "Capacity", "values": [8]}]}


def write_twins(folder: Path, root: Path, counts: tuple[int, ...]) -> None:
    """A CMake project whose program `twins` has the scan twice: linked, and packed whole."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "demo.json").write_text(json.dumps(scan_spec(counts)))
    (folder / "whole.json").write_text(json.dumps(scan_spec(counts, "whole", linked=False)))
    (folder / "CMakeLists.txt").write_text(f"""\
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX CUDA)
add_subdirectory("{root}" instgen)
add_executable(twins "{SOURCES}/twins.cu")
instgen_add(twins SPEC demo.json INCLUDE_DIRS "{SOURCES}" JIT)
instgen_add(twins SPEC whole.json INCLUDE_DIRS "{SOURCES}")
""")
