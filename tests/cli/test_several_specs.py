"""One `generate` for several specs, which share parses, jobs and units."""

import json

import pytest

from cost_files import table
from libclang import NO_LIBRARY
from support import needs_program, run, write

# It has no include guard, so a unit may include it only once.
CODE = """\
template <int S, int N> int f() { return 100 * S + N; }
template <class T, int N> int g() { return 1000 * int(sizeof(T)) + N; }
template <int N> struct box { static int get() { return N; } };
"""


class Specs:
    """Specs in one folder, whose rows are the values of N."""

    def __init__(self, folder, instgen):
        self.folder, self.instgen, self.out = folder, instgen, folder / "out"
        write(folder / "code.hpp", CODE)

    def add(self, name, rows=20, number=1, **members):
        spec = {"version": 1, "name": name, "language": "c++", "include": ["code.hpp"],
                "function": f"f<{number}, @N@>", "axes": [{"name": "N", "range": [1, rows]}], **members}
        write(self.folder / f"{name}.json", {key: value for key, value in spec.items() if value})
        return f"{name}.json"

    def generate(self, *arguments, **settings):
        return self.instgen("generate", "-o", self.out, *arguments, cwd=self.folder, **settings)

    def units(self):
        return {path.name: path.read_text() for path in self.out.glob("*_u[0-9]*.cpp")}

    def manifest(self, name):
        return json.loads((self.out / f"{name}.manifest.json").read_text())

    def check(self, names, condition):
        """Links what the lists name with a program that tests a C++ condition."""
        main = write(self.folder / "main.cpp", "".join(f'#include "{name}.h"\n' for name in names)
                     + f"int main() {{ return !({condition}); }}\n")
        sources = [self.out / file for name in names
                   for file in (self.out / f"{name}.sources").read_text().split()]
        run("g++", "-Wall", "-Werror", f"-I{self.out}", f"-I{self.folder}", "-x", "c++", main, *sources,
            "-o", self.folder / "main")
        run(self.folder / "main")


@pytest.fixture
def specs(tmp_path, instgen):
    return Specs(tmp_path, instgen)


def gives(name, result, key):
    return (f"[] {{ {name}_key key = {{{key}}}; instgen_entry entry; "
            f"return {name}_find(&key, &entry) == INSTGEN_OK && "
            f"((int (*)())entry.function)() == {result}; }}()")


@needs_program("g++")
def test_specs_with_the_same_headers_share_units_and_each_row_is_its_own(specs):
    """Two of them have the same instances, and two need the same helpers for their assertions."""
    rules = [{"name": "sized", "require": "sizeof(T) > 1"},
             {"name": "rounded", "when": "N == 1", "use": {"N": 2}}]
    axes = [{"name": "T", "types": ["short", "char"]}, {"name": "N", "range": [1, 3]}]
    files = [specs.add("a", 3), specs.add("twin", 4), specs.add("b", 3, 2),
             *(specs.add(name, function="g<@T@, @N@>", axes=axes, rules=rules) for name in "cd")]
    assert "b: 3 rows: 3 built in 1 unit (1 shared)" in specs.generate(*files, "--jobs", 1).stdout
    assert list(specs.units()) == ["a_u000.cpp"]
    assert specs.units()["a_u000.cpp"].count("INSTGEN_FACT(sizeof(short) == 2);") == 2
    specs.check(["a", "twin", "b", "c", "d"], " && ".join([
        gives("a", 103, 3), gives("twin", 103, 3), gives("twin", 104, 4), gives("b", 203, 3),
        gives("c", 2002, "c_T_short, 1"), gives("d", 2003, "d_T_short, 3")]))
    unit, = specs.manifest("b")["units"]
    assert (unit["file"], unit["owner"]) == ("a_u000.cpp", "a") and 0 < unit["share"] < 1
    specs.instgen("plan", "b.json", "--diff", specs.out / "b.manifest.json", cwd=specs.folder)
    assert specs.generate(*files, "--jobs", 1, "--check", env=NO_LIBRARY).stdout.count("up to date") == 5


@needs_program("g++")
def test_a_spec_named_after_its_header_still_gets_that_header(specs):
    specs.generate(specs.add("a", 2), specs.add("code", 2, 2), "--jobs", 1)
    assert list(specs.units()) == ["a_u000.cpp"]
    specs.check(["a", "code"], gives("code", 202, 2))


@pytest.mark.parametrize("members, options", [
    ({"include": ["code.hpp", "<vector>"]}, []),
    ({"rules": [{"name": "fast", "flags": ["-ffast-math"]}]}, []),
    ({"function": None, "text": "int x@N@;"}, []),
    ({"function": None, "class": "box<@N@>"}, []),
    ({}, ["-DWIDE"]), ({}, ["-Iother"]), ({}, ["--target-flag=-O1"]), ({}, ["--std", "20"]),
    ({}, ["--export"]), ({}, ["--share-key", "apart"]), ({}, ["--units", "1"])])
def test_what_compiles_otherwise_shares_no_unit(specs, members, options):
    specs.generate("--no-clang", "--jobs", 1, specs.add("a"), "--spec", specs.add("b", **members), *options)
    assert sorted(specs.units()) == ["a_u000.cpp", "b_u000.cpp"]


def test_specs_with_other_headers_share_the_jobs(specs):
    files = [specs.add(name, rows, include=[f"{name}.h++"]) for name, rows in zip("abc", (160, 40, 10))]
    specs.generate(*files, "--no-clang", "--jobs", 14)
    counts = [len(specs.manifest(name)["units"]) for name in "abc"]
    assert counts[0] > counts[1] > counts[2] and 13 <= sum(counts) <= 16
    assert {"a_u000.cpp", "b_u000.cpp", "c_u000.cpp"} <= specs.units().keys()


def test_the_jobs_go_to_the_spec_whose_rows_were_measured_to_be_dear(specs):
    arguments = []
    for name, row in ("a", 0.01), ("b", 5):
        costs = {"version": 1, "name": name, "costs": {"host": table(2, row)}}
        arguments += ["--spec", specs.add(name, 14), f"-D{name}",
                      "--costs", write(specs.folder / f"{name}.costs", costs)]
    specs.generate("--no-clang", "--jobs", 8, *arguments)
    assert len(specs.manifest("a")["units"]) == 1 and len(specs.manifest("b")["units"]) >= 7


def test_with_layouts_one_more_row_changes_one_unit(specs):
    def generate(rows):
        specs.generate("--no-clang", "--jobs", 4, "--spec", specs.add("a"), "--layout", "a.layout",
                       "--spec", specs.add("b", rows, 2), "--layout", "b.layout")
        return specs.units()

    before, same, after = generate(20), generate(20), generate(21)
    assert before == same and len(before) == 4 and before.keys() == after.keys()
    assert sum(before[file] != after[file] for file in before) == 1


@needs_program("c++")
def test_specs_with_the_same_headers_share_a_parse(specs):
    files = [specs.add("a"), specs.add("b", number=2)]
    compiler = write(specs.folder / "counting",
                     '#!/bin/sh\ncase "$*" in *-dumpmachine*) echo >>"$0.log";; esac\nexec c++ "$@"\n')
    compiler.chmod(0o755)
    specs.generate(*files, "--compiler", compiler)
    assert (specs.folder / "counting.log").read_text() == "\n"


@needs_program("g++")
def test_a_spec_that_the_profile_never_calls_keeps_its_calls_and_builds_no_row(specs):
    profile = write(specs.folder / "run.profile", '{"version": 1, "spec": "a", "calls": 5, "row": {"N": "1"}}\n')
    files = [specs.add("a", 2), specs.add("b", 2, 2)]
    specs.generate(*files)
    header = (specs.out / "b.h").read_text()
    assert not specs.generate(*files, "--profile", profile).stderr
    assert not specs.manifest("b")["units"] and (specs.out / "b.h").read_text() == header
    specs.check("ab", gives("a", 101, 1) + " && [] { b_key key = {1}; instgen_entry entry; "
                "return b_find(&key, &entry) == INSTGEN_OMITTED; }()")


@pytest.mark.parametrize("arguments, message", [
    (["a.json", "a.json"], "error: there are two specs named 'a'"),
    (["a.json", "b.json", "--layout", "one"],
     "error: a and b would both write one; give each its own path, after its --spec"),
    (["a.json", "--spec", "b.json", "--only", "N > 99"],
     "error: b: the selection (N > 99) matches no valid row"),
    (["a.json", "--spec", "b.json", "--jobs", "0"], "error: b.json: --jobs takes a number"),
    ([], "error: too few arguments")])
def test_a_mistake_names_its_spec_and_nothing_is_written(specs, arguments, message):
    specs.add("a")
    specs.add("b")
    assert message in specs.generate("--no-clang", *arguments, status=2).stderr
    assert not specs.out.exists()


def test_a_file_in_the_way_of_one_spec_leaves_the_others_unwritten(specs):
    write(specs.out / "b.h", "mine")
    assert "would be overwritten" in specs.generate(specs.add("a"), specs.add("b"), "--no-clang", status=2).stderr
    assert [path.name for path in specs.out.iterdir()] == ["b.h"]
