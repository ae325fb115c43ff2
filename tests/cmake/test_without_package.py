"""The examples that build with Make or Meson, and from checked-in output with no generator."""

import json
import os
import re
import shutil

from project import CMAKE
from support import ROOT, needs_program, run, write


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

    spec["rules"].append({"name": "own-macro", "when": "T == 'double'", "flags": ["-DWIDE=1"]})
    write(path, spec)
    assert re.search(r"-DWIDE=1.* -c ", make())
    run(examples / "make/build/example")


@needs_program("meson")
def test_meson_follows_the_spec_and_its_headers(tmp_path, instgen_path):
    examples = shutil.copytree(ROOT / "specs/examples", tmp_path / "my examples",
                               ignore=shutil.ignore_patterns("build"))
    build = tmp_path / "my build"
    run("meson", "setup", build, examples / "meson", env={"PATH": f"{instgen_path.parent}:{os.environ['PATH']}"})

    def ninja():
        return run("ninja", "-C", build).stdout

    assert len(re.findall(r"Compiling .*_u00\d\.cpp", ninja())) == 4
    assert "squared_l2, 4> = 17296" in run(build / "meson_example").stdout
    assert "no work to do" in ninja()
    (examples / "host/distance.hpp").touch()
    assert "Generating vector_distance" in ninja()

    path = examples / "host/vector_distance.json"
    spec = json.loads(path.read_text())
    write(path, {**spec, "rules": [{"name": "few", "require": "T == 'float' && Metric == 'squared_l2'"}]})
    assert "3 built in 3 units" in ninja()


def test_checked_in_output_builds_with_no_generator(tmp_path):
    copy, build = tmp_path / "my copy", tmp_path / "my build"
    for folder in ["specs/examples/checked-in", "generated/matvec_host", "templates/kernels"]:
        shutil.copytree(ROOT / folder, copy / folder)
    run(CMAKE, "-S", copy / "specs/examples/checked-in", "-B", build, "-G", "Ninja")
    run(CMAKE, "--build", build, "--parallel", "2")
    assert run(build / "checked_in_example").stdout.endswith("= 14 32 50\n")
