"""libclang: which versions work, when it is loaded, and what makes its cache stale."""

import functools
import json
import os
import shutil

import pytest

from libclang import NO_LIBRARY, SUPPORTED, libclang
from support import needs_program, run, write

SPEC = {
    "version": 1, "name": "demo", "language": "c++", "include": ["top.hpp"],
    "function": "value<@T@>", "axes": [{"name": "T", "types": ["word", "long", "short"]}],
    "rules": [{"name": "narrow", "require": "sizeof(T) <= 4"}],
}
TOP = '#include <sub/middle.hpp>\ntemplate <typename T> int value() { return sizeof(T); }\n'
MIDDLE = """\
#include <stddef.h>
#include "deep/word.hpp"
#if __has_include(<extra.hpp>) || defined(WIDE)
#define word double
#endif
"""
NARROW, WIDE = "using word = int;\n", "using word = double;\n"


class Tree:
    """A spec whose row T=word is built if `word` is narrow. Headers are in first/ and second/."""

    def __init__(self, instgen, folder):
        self.instgen, self.folder = instgen, folder
        self.cache = folder / "cache"
        write(folder / "spec/demo.json", SPEC)
        write(folder / "second/top.hpp", TOP)
        write(folder / "second/sub/middle.hpp", MIDDLE)
        self.word = write(folder / "second/deep/word.hpp", NARROW)

    def plan(self, *options, **more):
        return self.instgen("plan", "spec/demo.json", "--json", "-Ifirst", "-Isecond", "--cache",
                            self.cache, *options, cwd=self.folder, **more)

    def word_is_narrow(self, *options, **more):
        built = json.loads(self.plan(*options, **more).stdout)["counts"]["built"]
        return {2: True, 1: False}[built]


@pytest.fixture
def tree(instgen, tmp_path):
    return Tree(instgen, tmp_path)


@pytest.mark.parametrize("major", SUPPORTED)
def test_a_supported_libclang_gives_the_facts(tree, major):
    write(tree.word, f"#if __clang_major__ == {major}\n{NARROW}#endif\n")
    assert tree.word_is_narrow(env=libclang(major))


def test_an_old_libclang_is_refused_with_the_way_out(tree):
    tree.plan()
    error = tree.plan(env=libclang(14), status=2).stderr
    assert "is libclang 14" in error and "16 to 22" in error and "--no-clang" in error


@pytest.mark.parametrize("command", ["plan", "check"])
def test_an_old_libclang_is_suspected_of_errors_in_system_headers_only(instgen, tree, command):
    write(tree.word, NARROW + "__a_future_builtin(word) future;\n")
    for option, major, suspected in ("-isystem", 16, True), ("-I", 16, False), ("-isystem", 22, False):
        error = instgen(command, "spec/demo.json", f"--target-flag={option}second", cwd=tree.folder,
                        env=libclang(major), status=2).stderr
        assert "__a_future_builtin" in error or "word.hpp:2" in error
        assert (f"libclang {major} may be too old for these system headers" in error) == suspected


def test_an_old_libclang_gets_a_new_standard_by_its_old_name(tree):
    write(tree.word, f"#if __cplusplus > 202002L\n{NARROW}#endif\n")
    assert tree.word_is_narrow("--std", "23", env=libclang(16))


@needs_program("cc")
def test_the_libclang_beside_the_program_comes_first(tree, instgen_path):
    program = write(tree.folder / "prefix/bin/instgen", instgen_path.read_bytes())
    program.chmod(0o755)
    library = tree.folder / "prefix/lib/instgen/libclang.so.13"
    library.parent.mkdir(parents=True)
    library.symlink_to(libclang(16)["INSTGEN_LIBCLANG"])
    write(tree.word, f"#if __clang_major__ == 16\n{NARROW}#endif\n")
    tree.instgen = functools.partial(run, program)
    assert tree.word_is_narrow()


def test_a_libclang_that_cannot_be_loaded_is_not_called_missing(tree, instgen_path):
    limited = functools.partial(run, "sh", "-c", 'ulimit -v 100000 && exec "$@"', "sh", instgen_path)
    if limited("--version", status=None).returncode:
        pytest.skip("this build cannot start under a memory limit")
    tree.instgen = limited
    error = tree.plan(status=2).stderr
    assert "cannot be loaded: " in error and "failed to map segment" in error


@needs_program("cc")
@pytest.mark.parametrize("source, expected", [
    ("int unrelated;", "no libclang"),
    ("""typedef struct { const void *data; unsigned flags; } String;
        String clang_getClangVersion(void) { return (String){"clang version 23.0.0", 0}; }
        const char *clang_getCString(String s) { return s.data; }
        void clang_disposeString(String s) { (void)s; }""", "is libclang 23")])
def test_a_newer_or_foreign_library_is_refused(tree, source, expected):
    library = tree.folder / "libother.so"
    run("cc", "-shared", "-fPIC", "-o", library, write(tree.folder / "other.c", source))
    assert expected in tree.plan(env={"INSTGEN_LIBCLANG": library}, status=2).stderr


def test_libclang_is_loaded_only_for_answers_that_the_cache_lacks(tree):
    assert "/no/such/libclang.so" in tree.plan(env=NO_LIBRARY, status=2).stderr
    assert "libclang" in tree.plan(env={"LD_DEBUG": "files"}).stderr
    assert "libclang" not in tree.plan(env={"LD_DEBUG": "files"}).stderr
    for unrelated in "spec/notes.txt", "second/other.hpp", "second/sub/other.hpp":
        write(tree.folder / unrelated, "")
    assert tree.word_is_narrow(env=NO_LIBRARY)


def test_an_edit_is_seen_though_size_and_time_stay(tree):
    write(tree.word, NARROW.ljust(len(WIDE)))
    assert tree.word_is_narrow()
    before = tree.word.stat()
    write(tree.word, WIDE)
    os.utime(tree.word, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not tree.word_is_narrow()


@pytest.mark.parametrize("path, text", [
    ("spec/top.hpp", WIDE + "template <typename T> int value();\n"),
    ("first/sub/middle.hpp", WIDE),
    ("first/deep/word.hpp", WIDE),
    ("second/sub/deep/word.hpp", WIDE),
    ("second/stddef.h", "#define WIDE\n"),
    ("second/extra.hpp", ""),
], ids=["beside-spec", "earlier-folder", "nested", "beside-includer", "system", "has-include"])
def test_a_new_header_that_is_found_first_is_seen_and_so_is_its_removal(tree, path, text):
    assert tree.word_is_narrow()
    rival = write(tree.folder / path, text)
    assert not tree.word_is_narrow()
    rival.unlink()
    assert tree.word_is_narrow()


def test_a_header_that_a_macro_names_can_be_shadowed_too(tree):
    write(tree.folder / "second/sub/middle.hpp", "#define NAME <deep/word.hpp>\n#include NAME\n")
    assert tree.word_is_narrow()
    write(tree.folder / "first/deep/word.hpp", WIDE)
    assert not tree.word_is_narrow()


def test_other_flags_get_other_answers(tree):
    write(tree.word, f"#if __cplusplus > 201703L\n{WIDE}#else\n{NARROW}#endif\n")
    write(tree.folder / "third/extra.hpp", "")
    assert tree.word_is_narrow()
    for flags in ["-DWIDE"], ["--std", "20"], ["-Ithird"], ["--clang-arg", "-isystemthird"]:
        assert not tree.word_is_narrow(*flags), flags
    assert not tree.word_is_narrow(env={"CPATH": tree.folder / "third"})
    assert tree.word_is_narrow(env=NO_LIBRARY)


@pytest.mark.parametrize("damage", [
    lambda data: b"", lambda data: data[:len(data) // 2], lambda data: bytes(len(data)),
    lambda data: data.replace(b"A=4\0", b"A=8\0"),
], ids=["empty", "cut", "zeroed", "wrong-answer"])
def test_a_damaged_cache_costs_only_time_and_is_repaired(tree, damage):
    expected = tree.plan().stdout
    [file] = tree.cache.iterdir()
    assert damage(file.read_bytes()) != file.read_bytes()
    write(file, damage(file.read_bytes()))
    result = tree.plan()
    assert (result.stdout, result.stderr) == (expected, "")
    assert tree.plan(env=NO_LIBRARY).stdout == expected


def test_a_cache_that_cannot_be_written_costs_only_time(tree):
    expected = tree.plan().stdout
    [file] = tree.cache.iterdir()
    file.unlink()
    file.mkdir()
    assert tree.plan().stdout == expected
    shutil.rmtree(tree.cache)
    write(tree.cache, "a file, where the folder should be")
    result = tree.plan()
    assert (result.stdout, result.stderr) == (expected, "")


@pytest.mark.parametrize("major", SUPPORTED)
def test_headers_may_use_the_host_compilers_openmp(instgen, tmp_path, major):
    write(tmp_path / "top.hpp", "#include <omp.h>\nusing word = omp_lock_t;\n"
          "template <typename T> int value() { return omp_get_max_threads(); }\n")
    spec = write(tmp_path / "demo.json", SPEC)
    for options in ([], ["--compiler", "g++"]):
        result = instgen("check", spec, *options, env=libclang(major))
        assert "2 built rows checked" in result.stdout


def test_character_constants_may_hold_any_character(instgen, tmp_path):
    write(tmp_path / "top.hpp", "template <int C> int value() { return C; }\n")
    values = ["';'", "'#'", "'('", "'\"'", r"'\''", "1'000", "(1 /* ) */)"]
    spec = {**SPEC, "rules": [], "axes": [{"name": "T", "values": {
        f"c{i}": value for i, value in enumerate(values)}}]}
    plan = instgen("plan", write(tmp_path / "demo.json", spec), "--json")
    assert json.loads(plan.stdout)["counts"]["built"] == len(values)
    for value in ("'", "1; int x", "1 /* */ /*"):
        spec["axes"][0]["values"] = [value]
        result = instgen("plan", write(tmp_path / "demo.json", spec), status=2)
        assert "not one C++ type or expression" in result.stderr


def test_facts_need_no_standard_library(tree):
    write(tree.folder / "spec/demo.json", {**SPEC, "rules": [
        {"name": "narrow", "require": "sizeof(T) <= macro(__SIZEOF_INT__)"}]})
    assert tree.word_is_narrow("--clang-arg", "-nostdlibinc")


@pytest.mark.parametrize("command", ["plan", "check", "headers"])
def test_headers_that_do_not_parse_get_their_first_errors_and_the_way_out(tree, command):
    write(tree.word, NARROW + "#ifndef MENDED\n" + "".join(f"odd{i} x{i};\n" for i in range(9))
          + "#endif\n")
    words = [command, tree.folder / "spec/demo.json", "-I", tree.folder / "second"]
    result = tree.instgen(*words, status=2)
    assert result.stdout == ""
    assert "word.hpp:3:1: unknown type name 'odd0'" in result.stderr
    assert "odd8" not in result.stderr
    assert "--no-clang" in result.stderr and "--clang-arg" in result.stderr
    tree.instgen(*words, "--clang-arg", "-DMENDED")


# The host compiler is asked for its target once before each round of parses.
COUNTING_COMPILER = '#!/bin/sh\ncase "$*" in *-dumpmachine*) echo >>"$0.log";; esac\nexec c++ "$@"\n'


@needs_program("c++")
def test_one_parse_answers_for_the_values_and_the_instances(tree):
    compiler = write(tree.folder / "counting", COUNTING_COMPILER)
    compiler.chmod(0o755)
    assert tree.word_is_narrow("--compiler", compiler)
    assert (tree.folder / "counting.log").read_text() == "\n"


def test_rows_that_a_fact_removes_need_not_compile(tree):
    write(tree.folder / "second/top.hpp", """\
template <class T> struct narrow { static_assert(sizeof(T) <= 4, "wide"); using type = int; };
template <class T, int N> typename narrow<T>::type value();
""")
    write(tree.folder / "spec/demo.json", {**SPEC, "function": "value<@T@, @N@>", "axes": [
        {"name": "T", "types": ["double", "long", "short"]}, {"name": "N", "range": [1, 4]}]})
    for env in {}, NO_LIBRARY:
        assert json.loads(tree.plan(env=env).stdout)["counts"]["built"] == 4
