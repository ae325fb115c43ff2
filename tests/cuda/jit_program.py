"""Programs whose rows are all compiled at run time, against a mock CUDA runtime and real NVRTC."""

import re
import shutil
from pathlib import Path

from support import run, write

SOURCES = Path(__file__).resolve().parent / "jit"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]

# N=5 is invalid, N=6 is served by N=1, and N=7 needs sm_90a.
HEADER = """\
#pragma once
template <int N> __global__ void fill(int *out) { *out = N * 1000 + BIAS; }
"""
SPEC = {
    "version": 1, "name": "demo", "include": ["fill.cuh"], "kernel": "fill<@N@>",
    "axes": [{"name": "N", "range": [1, 7]}],
    "rules": [{"name": "no-five", "require": "N != 5"},
              {"name": "six-is-one", "when": "N == 6", "use": {"N": "1"}},
              {"name": "hopper", "when": "N == 7", "architectures": ["90a"]}],
}


def toolkit():
    return Path(shutil.which("nvcc")).resolve().parent.parent


def toolkit_include():
    """The folder that holds the toolkit's headers themselves, and no links to them."""
    name = "include/cuda_runtime_api.h"
    return [*toolkit().glob(name), *toolkit().glob(f"targets/*/{name}")][0].resolve().parent


def generate(instgen, folder, files, *options, status=0, env=None):
    """Writes the files, and generates demo.json into out/ with no row built."""
    for name, content in files.items():
        write(folder / name, content)
    return instgen("generate", folder / "demo.json", "-o", folder / "out", "--jit", "--only",
                   "false", *options, status=status, env=env)


def bundled(folder):
    """The names of the headers in the bundle, from the table's comment."""
    table = (folder / "out/demo_table.c").read_text()
    return re.findall(r"^ \*   (.*)$", table[table.index("What NVRTC needs"):], re.MULTILINE)


def table_object(folder):
    """Compiles the table, which is all that `instgen precompile` needs."""
    run("cc", "-std=c11", *STRICT, "-c", folder / "out/demo_table.c", "-o", folder / "table.o")
    return folder / "table.o"


def link(folder, *flags):
    """Builds jit/steps.c.in with the table."""
    run("cc", "-std=c11", "-D_GNU_SOURCE", *STRICT, *flags, "-I", folder / "out", "-o",
        folder / "steps", folder / "out/demo_table.c", SOURCES / "runtime.c", "-x", "c",
        SOURCES / "steps.c.in", "-pthread", "-ldl")
    return folder / "steps"


def entries(cache):
    """The kernels in a cache folder, as {path: key}."""
    keys = {path: path.read_bytes()[16:].split(b"\0")[0].decode() for path in cache.iterdir()
            if path.suffix == ".kernel"}
    return {path: key for path, key in keys.items() if key.startswith(("&", "static_cast"))}


def code(cache):
    """All that the cache's kernels hold, as text."""
    return "".join(path.read_text("latin-1") for path in entries(cache))
