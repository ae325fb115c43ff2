"""--exact-units: output files that a build system can name beforehand, and compile with one command."""

import pytest

from driver import host_spec
from support import run, write

AXES = [{"name": "N", "values": [1, 2, 3]}]


@pytest.fixture
def generate(instgen, tmp_path):
    write(tmp_path / "code.hpp", "#pragma once\ntemplate <int N> int value() { return N; }\n")

    def generate(*options, status=0, **members):
        write(tmp_path / "demo.json", host_spec(function="value<@N@>", axes=AXES, **members))
        return instgen("generate", "demo.json", "-o", "out", "--no-clang", *options, cwd=tmp_path, status=status)
    return generate


def units(folder, name="demo"):
    return sorted((folder / "out").glob(f"{name}_u[0-9]*"))


def test_there_are_as_many_units_as_asked_whatever_the_rows(generate, tmp_path):
    for count, only in (5, "true"), (5, "N == 2"), (2, "true"), (1, "true"):
        generate("--exact-units", count, "--only", only)
        assert [unit.name for unit in units(tmp_path)] == [f"demo_u{n:03}.cpp" for n in range(count)]
        rows = [unit.read_text().count("reinterpret_cast") for unit in units(tmp_path)]
        assert sum(rows) == (3 if only == "true" else 1) and max(rows) == -(-sum(rows) // count)
    generate("--exact-units", 5)
    run("c++", "-shared", "-fPIC", "-Wl,-z,defs", "-Wall", "-Wpedantic", "-Werror", "-I.", *units(tmp_path),
        "out/demo_table.c", cwd=tmp_path)


def test_specs_that_are_generated_together_keep_to_their_own_units(generate, tmp_path):
    write(tmp_path / "other.json", host_spec(name="other", function="value<@N@ + 3>", axes=AXES))
    generate("other.json", "--exact-units", 1)
    for name in "demo", "other":
        unit, = units(tmp_path, name)
        assert unit.read_text().count("reinterpret_cast") == 3


@pytest.mark.parametrize("options, members, message", [
    (["--split", "rows"], {}, "the rows' headers and --split need 3 units, and --exact-units gives 2"),
    (["--units", 2], {}, "cannot be combined"), (["--layout", "layout.json"], {}, "cannot be combined"),
    (["--mode", "device"], {}, "which --mode device cannot have"),
    ([], {"rules": [{"name": "r", "when": "N == 2", "flags": ["-DX"]}]}, "a rule gives some the flags -DX"),
    (["--arch", "80,90"], {"language": "cuda", "rules": [{"name": "r", "when": "N == 2", "architectures": ["90"]}]},
     "a rule limits some to the architectures 90")])
def test_what_one_command_cannot_build_is_refused(generate, tmp_path, options, members, message):
    assert message in generate("--exact-units", 2, *options, status=2, **members).stderr
    assert not units(tmp_path)
