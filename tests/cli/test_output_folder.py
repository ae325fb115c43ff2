"""What `generate` does to a folder: only what changed, only its own files, and never half a file."""

import itertools
import json
import os
import resource
import shutil
import subprocess
import time

import pytest

from driver import host_spec
from support import run, write

HEADER = "template <class T, int N> long size() { return sizeof(T) * N; }\n"
SPEC = host_spec(function="size<@T@, @N@>", axes=[
    {"name": "T", "types": ["char", "int", "double"]}, {"name": "N", "range": [1, 16]}])


@pytest.fixture
def spec(tmp_path):
    write(tmp_path / "in/code.hpp", HEADER)
    return write(tmp_path / "in/demo.json", SPEC)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def stamps(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_a_second_run_touches_nothing_and_check_agrees(instgen, spec, out):
    assert "missing" in instgen("generate", spec, "-o", out, "--check", status=1).stdout
    assert not out.exists()
    instgen("generate", spec, "-o", out)
    before = stamps(out)
    assert "0 files written" in instgen("generate", spec, "-o", out).stdout
    instgen("generate", spec, "-o", out, "--check")
    report = instgen("generate", spec, "-o", out, "--check", "--units", 3, status=1).stdout
    assert "demo_u000.cpp: out of date" in report and "demo_u007.cpp: stale" in report
    assert stamps(out) == before


def test_the_output_is_the_same_from_any_folder_locale_and_machine(instgen, spec, out, tmp_path):
    instgen("generate", spec, "-o", out)
    moved = shutil.copytree(spec.parent, tmp_path / "another pläce")
    instgen("generate", "demo.json", "-o", "out", "--cache", "cache", cwd=moved,
            env={"LC_ALL": "tr_TR.UTF-8", "TZ": "Asia/Tokyo"},
            preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert contents(moved / "out") == contents(out)
    assert not any(str(tmp_path).encode() in text for text in contents(out).values())


def test_a_unit_does_not_depend_on_the_rest_of_the_spec(instgen, spec, out):
    def units():
        instgen("generate", spec, "-o", out, "--units", 1000)
        return {path.read_text() for path in out.glob("*.cpp")}
    before = units()
    write(spec, {**SPEC, "axes": [{"name": "T", "types": ["float", "double", "int", "char"]}, SPEC["axes"][1]]})
    assert len(before) == 48 and before < units()


def test_from_eight_units_to_three_five_go_and_other_files_stay(instgen, spec, out):
    instgen("generate", spec, "-o", out, "--units", 8)
    instgen("generate", write(spec.with_name("b.json"), {**SPEC, "name": "demo_u007"}), "-o", out)
    write(out / "demo_u099.cpp", "// mine")
    for copy in ("demo_u007.cpp.orig", "demo_tuned.cpp", "demo_u007_old.cpp", "demo_u7.cpp", "demo_u007.txt"):
        shutil.copy(out / "demo_u007.cpp", out / copy)
    before = set(contents(out))
    instgen("generate", spec, "-o", out, "--units", 3)
    assert before - set(contents(out)) == {f"demo_u00{n}.cpp" for n in range(3, 8)}
    write(spec, host_spec(text="// @N@", axes=SPEC["axes"][1:], language="cuda"))
    before = set(contents(out))
    instgen("generate", spec, "-o", out, "--no-clang")
    assert before - set(contents(out)) >= {"demo_extern.hpp", "demo_u000.cpp", "demo_u001.cpp", "demo_u002.cpp"}


@pytest.mark.parametrize("earlier_output", [False, True])
def test_a_users_header_is_never_overwritten(instgen, spec, earlier_output):
    if earlier_output:
        instgen("generate", spec, "-o", spec.parent)
    write(spec.with_name("demo.h"), HEADER)
    write(spec, {**SPEC, "include": ["demo.h"]})
    before = contents(spec.parent)
    assert "demo.h was not generated" in instgen("generate", spec, "-o", spec.parent, status=2).stderr
    assert contents(spec.parent) == before


def test_a_damaged_file_is_repaired(instgen, spec, out):
    instgen("generate", spec, "-o", out)
    before = contents(out)
    for names in (["demo.h", "demo_u001.cpp"], before):
        for name in names:
            write(out / name, "damage")
        instgen("generate", spec, "-o", out)
        assert contents(out) == before


def test_a_new_unit_does_not_replace_a_users_file(instgen, spec, out):
    instgen("generate", spec, "-o", out, "--units", 3)
    mine = write(out / "demo_u004.cpp", "// mine")
    assert "demo_u004.cpp was not generated" in instgen("generate", spec, "-o", out, "--units", 5, status=2).stderr
    assert mine.read_text() == "// mine"


def test_file_names_are_short_and_distinct_whatever_the_types(instgen, spec, out):
    types = ["Aa", "aA", "box<" * 40 + "int" + ">" * 40]
    for name in ("n" * 60 + "a", "n" * 60 + "A"):
        write(spec, {**SPEC, "name": name, "axes": [{"name": "T", "types": types}, SPEC["axes"][1]]})
        instgen("generate", spec, "-o", out, "--no-clang", "--units", 48)
    units = [path.name for path in out.glob("*.cpp")]
    assert len({name.casefold() for name in units}) == 96 and max(map(len, units)) <= 64


def test_a_bad_spec_or_a_full_disk_leaves_the_old_output_whole(instgen, spec, out):
    instgen("generate", spec, "-o", out)
    before = contents(out)
    error = instgen("generate", spec, "-o", out, "--only", "N < 9", status=2,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))).stderr
    assert "cannot write" in error and "File too large" in error
    assert contents(out) == before
    write(spec, {**SPEC, "function": "size<@T@, @N@, 1>"})
    assert "cannot be instantiated" in instgen("generate", spec, "-o", out, status=2).stderr
    assert contents(out) == before


def test_eight_generators_race_on_one_folder_and_one_is_killed(instgen, instgen_path, spec, out, tmp_path):
    write(spec, {**SPEC, "axes": [SPEC["axes"][0], {"name": "N", "range": [1, 200]}]})
    options = [["--no-clang", "--units", "600"], ["--no-clang", "--units", "7"]]
    whole = []
    for index, words in enumerate(options):
        instgen("generate", spec, "-o", tmp_path / str(index), *words)
        whole.append(contents(tmp_path / str(index)))

    def start(words):
        return subprocess.Popen([instgen_path, "generate", spec, "-o", out, *words], stdout=subprocess.DEVNULL)

    out.mkdir()
    victim = start(options[0])
    while victim.poll() is None and not os.listdir(out):
        time.sleep(0)
    victim.kill()
    victim.wait()
    assert all(text == whole[0][name] for name, text in contents(out).items() if not name.startswith("."))
    racers = [start(options[index % 2]) for index in range(7)]
    assert [racer.wait() for racer in racers] == [0] * 7
    assert contents(out) in whole


def test_the_lists_name_every_file(instgen, spec, out, tmp_path):
    instgen("generate", spec, "-o", out, "--units", 5, "--depfile", tmp_path / "demo.d")
    assert sorted((out / "demo.sources").read_text().split()) == sorted(
        path.name for path in out.iterdir() if path.suffix in (".c", ".cpp"))
    manifest = json.loads((out / "demo.manifest.json").read_text())
    assert len(manifest["instances"]) == 48
    for instance in manifest["instances"]:
        assert f"&{instance['name']}" in (out / instance["unit"]).read_text()
    rule = (tmp_path / "demo.d").read_text().split("\n\n")[0].replace("\\\n", "").split()
    assert rule[:2] == [f"{out}/demo.sources:", str(spec)] and str(spec.with_name("code.hpp")) in rule


def test_after_any_change_a_repeated_command_does_its_work_again(instgen, spec, out):
    write(spec.with_name("code.hpp"), HEADER + "#define MOST 4")
    write(spec, {**SPEC, "rules": [{"name": "idle", "require": "N > 0"}, {"name": "r", "require": "N <= macro(MOST)"}]})

    def generate():
        first, second = (instgen("generate", spec, "-o", out, "--units", 1) for _ in range(2))
        assert "never fires" in first.stderr == second.stderr and "0 files written" in second.stdout
        instgen("generate", spec, "-o", out, "--units", 1, "--check")
        return first.stdout

    assert "12 built" in generate()
    write(spec.with_name("code.hpp"), HEADER + "#define MOST 5")
    assert "15 built" in generate()
    write(spec, spec.read_text().replace("<=", "< "))
    assert "12 built" in generate()
    (out / "demo.h").unlink()
    assert "1 file written" in generate()
    write(out / "demo.h", (out / "demo.h").read_text().replace("bool", "BOOL"))
    assert "1 file written" in generate()
    shutil.copy(out / "demo_u000.cpp", out / "demo_u001.cpp")
    assert "1 removed" in generate()


def test_without_its_list_the_manifest_says_which_units_were_generated(instgen, spec, out):
    instgen("generate", spec, "-o", out, "--units", 1)
    (out / "demo.cmake").unlink()
    mine = write(out / "demo_u001.cpp", "// mine")
    assert "demo_u001.cpp was not generated" in instgen("generate", spec, "-o", out, status=2).stderr
    assert mine.read_text() == "// mine"


@pytest.mark.parametrize("name", ["demo.json", "code.hpp"])
def test_a_depfile_does_not_replace_an_input(instgen, spec, out, name):
    before = contents(spec.parent)
    result = instgen("generate", spec, "-o", out, "--depfile", spec.with_name(name), status=2)
    assert f"{name} is an input" in result.stderr and contents(spec.parent) == before


def test_a_layout_is_written_through_its_link(instgen, spec, out, tmp_path):
    layout, link = tmp_path / "kept/layout.json", tmp_path / "link.json"
    instgen("generate", spec, "-o", out, "--layout", layout, "--units", 1)
    link.symlink_to(layout)
    instgen("generate", spec, "-o", out, "--layout", link, "--units", 2)
    assert link.is_symlink() and len(json.loads(layout.read_text())["units"]) == 2


def test_rebalancing_does_not_replace_a_file_that_it_cannot_read(instgen, spec, out, tmp_path):
    huge = write(tmp_path / "huge", "")
    os.truncate(huge, 1 << 30)
    instgen("generate", spec, "-o", out, "--layout", huge, "--rebalance", status=2)
    assert huge.stat().st_size == 1 << 30


def test_every_file_is_written_through_links_that_may_lead_to_nothing_yet(instgen, spec, out, tmp_path):
    out.mkdir()
    (out / "demo.h").symlink_to("../between.h")
    (tmp_path / "between.h").symlink_to("include/demo.h")
    (tmp_path / "demo.d").symlink_to(write(tmp_path / "rules/old.d", "old"))
    instgen("generate", spec, "-o", out, "--no-clang", "--depfile", tmp_path / "demo.d")
    assert "demo_find" in (tmp_path / "include/demo.h").read_text()
    assert "demo.json" in (tmp_path / "rules/old.d").read_text()
    assert all(link.is_symlink() for link in (out / "demo.h", tmp_path / "between.h", tmp_path / "demo.d"))
    (tmp_path / "loop").symlink_to("loop")
    result = instgen("generate", spec, "-o", out, "--no-clang", "--depfile", tmp_path / "loop", status=2)
    assert "Too many levels of symbolic links" in result.stderr


@pytest.fixture(scope="module")
def failing_renames(tmp_path_factory):
    """The environment in which the renames from `first` to `last` fail, or the first kills."""
    source = write(tmp_path_factory.mktemp("renames") / "renames.c", """
        #include <errno.h>
        #include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int link(const char *from, const char *to) {
            return getenv("NO_LINKS") ? (errno = EPERM, -1) : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
        }
        int rename(const char *from, const char *to) {
            static int count;
            if (++count < atoi(getenv("FIRST")) || count > atoi(getenv("LAST")))
                return renameat(AT_FDCWD, from, AT_FDCWD, to);
            return getenv("KILL") ? raise(SIGKILL) : (errno = EIO, -1);
        }""")
    run("cc", "-shared", "-fPIC", source, "-o", source.with_suffix(".so"))
    return lambda first, last: {"LD_PRELOAD": source.with_suffix(".so"), "FIRST": first, "LAST": last,
                                "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}


@pytest.mark.parametrize("file_system", [{}, {"NO_LINKS": 1}])
def test_whichever_rename_fails_the_old_files_come_back(instgen, spec, out, failing_renames, file_system):
    command = ["generate", spec, "-o", out, "--no-clang", "--units"]
    instgen(*command, 2)
    before = stamps(out)
    for number in itertools.count(1):
        result = instgen(*command, 4, status=None, env={**failing_renames(number, number), **file_system})
        if result.returncode == 0:
            break
        assert result.stderr.endswith(": Input/output error\n") and stamps(out) == before
    assert number > 5 and not list(out.glob(".*"))
    assert "could not all be put back" in instgen(*command, 2, status=2, env=failing_renames(2, 99)).stderr


def test_the_next_run_removes_what_a_killed_one_left_in_any_folder(instgen, spec, out, failing_renames):
    before = set(contents(spec.parent))
    command = ["generate", spec, "-o", out, "--no-clang", "--layout", spec.with_name("layout.json")]
    instgen(*command, status=-9, env={**failing_renames(1, 1), "KILL": 1})
    assert list(spec.parent.glob(".*")) and list(out.glob(".*"))
    in_use = write(spec.with_name(f".instgen-tmp-{os.getpid()}-0"), "")
    instgen(*command)
    assert set(contents(spec.parent)) - before == {"layout.json", in_use.name} and not list(out.glob(".*"))
