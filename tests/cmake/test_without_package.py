"""The examples that build with Make alone, and from checked-in output with no generator."""

import json
import re
import shutil

from project import CMAKE
from support import ROOT, run, write


def test_make_follows_the_spec_and_its_headers(tmp_path, instgen_path):
    examples = shutil.copytree(ROOT / "specs/examples", tmp_path / "my examples",
                               ignore=shutil.ignore_patterns("build"))

    def make(*options):
        return run("make", "-C", examples / "make", f"INSTGEN='{instgen_path}'", "-j2",
                   "CFLAGS=", "CXXFLAGS=-std=c++17", *options).stdout

    def compiled(output):
        return re.findall(r" -c (\S+\.cpp)", output)

    assert len(compiled(make())) > 1
    assert "refused" in run(examples / "make/build/example").stdout
    make("--question", "build/example")

    path = examples / "host/vector_distance.json"
    spec = json.loads(path.read_text())
    spec["rules"].insert(0, {"name": "one-less", "when": "T == 'int8_t' && Metric == 'hamming'",
                             "require": "Unroll != 8"})
    write(path, spec)
    assert len(compiled(make())) == 1

    (examples / "host/distance.hpp").touch()
    assert " generate " in make()
    make("--question", "build/example")
    run(examples / "make/build/example")


def test_checked_in_output_builds_with_no_generator(tmp_path):
    copy, build = tmp_path / "my copy", tmp_path / "my build"
    for folder in ["specs/examples/checked-in", "generated/matvec_host", "templates/kernels"]:
        shutil.copytree(ROOT / folder, copy / folder)
    run(CMAKE, "-S", copy / "specs/examples/checked-in", "-B", build, "-G", "Ninja")
    run(CMAKE, "--build", build, "--parallel", "2")
    assert run(build / "checked_in_example").stdout.endswith("= 14 32 50\n")
