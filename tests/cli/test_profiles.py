"""Recording profiles, and building from them."""

import collections
import fcntl
import itertools
import json
import os
import random
import subprocess

import pytest

from support import run, write

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
ODD = 'a "b"\\'

HEADER = "template <class T, int N, bool F> int value() { return N; }\n"
SPEC = {
    "version": 1, "name": "demo", "language": "c++", "include": ["value.hpp"],
    "function": "value<@T@, @N@, @F@>",
    "axes": [{"name": "T", "types": {"int": "int", ODD: "char"}},
             {"name": "N", "values": [2, 4, 8], "match": "at_least"},
             {"name": "F", "values": [False, True]}],
    "rules": [{"name": "no-flag-at-8", "when": "F", "require": "N != 8"},
              {"name": "two-needs-no-flag", "when": "N == 2", "use": {"F": "false"}}],
}

CALLER = """\
#include "demo.h"
void ask(int type, int n, int flag, int calls) {
    demo_key key = {.T = type == 1 ? demo_T_int : type ? demo_T_a_b_ : 0, .N = n, .F = flag};
    instgen_entry entry;
    while (calls--)
        demo_find(&key, &entry);
}
__attribute__((destructor(101))) static void after_the_table(void) { ask(1, 8, 0, 3); }
"""

MAIN = """\
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static void (*ask)(int, int, int, int);
static void *hammer(void *unused) { ask(1, 3, 0, 20000); ask(1, 99, 0, 500); return unused; }
int main(int argc, char **argv) {
    void *first = dlopen(argv[1], RTLD_NOW), *second = dlopen(argv[2], RTLD_NOW);
    *(void **)&ask = dlsym(first, "ask");
    ask(1, 4, 0, 5);
    if (argc < 4 || chdir("/")) {
        return 0;
    } else if (!strcmp(argv[3], "misses")) {
        ask(2, 1, 1, 2), ask(1, 8, 1, 3), ask(1, 9, 0, 4), ask(0, 3, 0, 6), ask(2, 4, 1, 7);
    } else if (!strcmp(argv[3], "strays")) {
        for (int n = 100; n < 1100; n++) ask(1, n, 0, 2);
    } else if (!strcmp(argv[3], "crash")) {
        ask(1, 2, 0, 300);
        raise(SIGKILL);
    } else if (!strcmp(argv[3], "crowd")) {
        pthread_t threads[4];
        for (int i = 0; i < 2; i++)
            if (!fork()) ask(1, 4, 0, 7), i ? _exit(0) : exit(0);
        while (wait(NULL) > 0) continue;
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, hammer, NULL);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
        *(void **)&ask = dlsym(second, "ask");
        ask(1, 4, 0, 11);
        dlclose(second);
    }
    return 0;
}
"""


def line(calls, t="int", n=4, f="false", spec="demo", **more):
    row = {"T": t, "N": str(n), "F": f, **more}
    return json.dumps({"version": 1, "spec": spec, "calls": calls, "row": row}) + "\n"


def sums(path):
    total = collections.Counter()
    for record in map(json.loads, path.read_text().splitlines()):
        total[tuple(record["row"].values())] += record["calls"]
    return total


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("profiles")
    write(path / "value.hpp", HEADER)
    write(path / "demo.json", SPEC)
    return path


@pytest.fixture(scope="module")
def program(instgen, folder):
    """The command of a program with two libraries, which link with nothing but the C library."""
    out = folder / "out"
    instgen("generate", folder / "demo.json", "-o", out, "--no-clang", "--units", "1", "--only",
            "T == 'int'")
    run("c++", "-fPIC", "-I", folder, "-c", *out.glob("*.cpp"), "-o", folder / "unit.o")
    run("cc", "-std=c11", "-O2", *STRICT, "-shared", "-fPIC", "-Wl,-z,defs,-Bsymbolic", "-I", out,
        out / "demo_table.c", write(folder / "caller.c", CALLER), folder / "unit.o", "-o",
        folder / "first.so")
    write(folder / "second.so", (folder / "first.so").read_bytes())
    run("cc", write(folder / "main.c", MAIN), "-o", folder / "main", "-pthread", "-ldl")
    return [folder / "main", folder / "first.so", folder / "second.so"]


@pytest.fixture
def plan(instgen, folder, tmp_path):
    def run_plan(text, *options, spec=None, status=0):
        write(tmp_path / "value.hpp", HEADER)
        path = write(tmp_path / "demo.json", spec) if spec else folder / "demo.json"
        result = instgen("plan", path, "--no-clang", "--json", "--rows", "--profile",
                         write(tmp_path / "p", text), *options, status=status)
        result.json = json.loads(result.stdout or '{"rows": []}')
        result.built = {tuple(row["key"].values()) for row in result.json["rows"]
                        if row["state"] == "built"}
        return result
    return run_plan


def test_rows_are_recorded_by_label_misses_included(program, tmp_path):
    run(*program, "misses", env={"INSTGEN_PROFILE": "relative"}, cwd=tmp_path)
    recorded = sums(tmp_path / "relative")
    assert recorded.pop(("int", "8", "false")) == 3  # the other library starts after the chdir
    assert recorded == {
        ("int", "4", "false"): 5, (ODD, "2", "true"): 2, ("int", "8", "true"): 3,
        ("int", "9", "false"): 4, (None, "4", "false"): 6, (ODD, "4", "true"): 7}


def test_nothing_is_recorded_unless_asked(program, tmp_path):
    assert not run(*program, env={"INSTGEN_PROFILE": ""}, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
    said = run(*program, env={"INSTGEN_PROFILE": tmp_path / "no/folder"}).stderr
    assert said.count("cannot write") == 2 and "No such file" in said  # once for each table


def test_recording_neither_hangs_nor_kills_the_program(program, tmp_path):
    with open(tmp_path / "locked", "w") as locked:
        fcntl.flock(locked, fcntl.LOCK_EX)
        run(*program, env={"INSTGEN_PROFILE": locked.name}, timeout=60)
    assert sums(tmp_path / "locked")["int", "4", "false"] == 5
    full = write(tmp_path / "full", "\n" * 2048)
    limited = run("sh", "-c", 'ulimit -f 1 && exec "$@"', "sh", *program, env={"INSTGEN_PROFILE": full})
    assert "File too large" in limited.stderr
    os.mkfifo(tmp_path / "unread")
    with open(tmp_path / "unread", "r+b", buffering=0):  # more than a pipe holds
        for _ in range(3):
            run(*program, "strays", env={"INSTGEN_PROFILE": tmp_path / "unread"}, timeout=60)


def test_processes_threads_children_and_libraries_share_a_file(program, tmp_path):
    crowd = [subprocess.Popen([*program, "crowd"], env={"INSTGEN_PROFILE": str(tmp_path / "p")})
             for _ in range(6)]
    assert [process.wait() for process in crowd] == [0] * 6
    assert sums(tmp_path / "p") == {("int", "4", "false"): 6 * (5 + 2 * 7 + 4 * 20000 + 11),
                                    ("int", "99", "false"): 6 * 4 * 500,
                                    ("int", "8", "false"): 6 * 4 * 3}


def test_unknown_values_cannot_fill_the_disk(program, tmp_path):
    run(*program, "strays", env={"INSTGEN_PROFILE": tmp_path / "p"})
    recorded = sums(tmp_path / "p")
    assert len(recorded) == 2 + 256 + 1 and recorded[None, None, None] == 2 * (1000 - 256)


def test_a_crash_keeps_earlier_runs_and_its_own_rows(instgen, program, tmp_path):
    path = write(tmp_path / "p", line(1000, n=8) + line(77)[:-9])
    run(*program, "crash", env={"INSTGEN_PROFILE": path}, status=-9)
    assert "cut short" in instgen("profile", path, "-o", path).stderr
    assert sums(path) == {("int", "8", "false"): 1000, ("int", "4", "false"): 1,
                          ("int", "2", "false"): 256}


def test_a_recording_builds_just_its_rows(instgen, program, folder, tmp_path):
    run(*program, "misses", env={"INSTGEN_PROFILE": tmp_path / "p"})
    options = [folder / "demo.json", "--no-clang", "--profile", tmp_path / "p"]
    result = instgen("generate", *options, "-o", tmp_path / "out")
    assert "12 rows: 2 invalid, 1 served, 5 omitted, 4 built" in result.stdout
    assert "2 rows that demo does not have, such as T=?, N=4, F=false" in result.stderr
    shown = " ".join(instgen("plan", *options).stdout.split())
    assert "cover 60.61% of 33 calls 54.55% built 18 3 rows 6.06% served 2 1 row" in shown
    assert "not built: 9.09% invalid 3 T=int, N=8, F=true" in shown


def test_coverage_takes_the_fewest_targets(plan):
    generator = random.Random(6)
    rows = [row for row in itertools.product([ODD, "int"], "248", ["false", "true"])
            if row[1:] != ("8", "true")]
    for share in ("1%", "50", "0.75", "90%", "99.5%", "1"):
        calls = {row: generator.randint(1, 3) ** 5 for row in generator.sample(rows, 8)}
        targets = collections.Counter()
        for (t, n, f), count in calls.items():
            targets[t, n, "false" if n == "2" else f] += count
        number = float(share.rstrip("%"))
        wanted = sum(calls.values()) * (number / 100 if "%" in share or number > 1 else number)
        fewest = min(size for size in range(1, 9) for some in itertools.combinations(targets, size)
                     if sum(map(targets.get, some)) >= wanted)
        result = plan("".join(line(count, *row) for row, count in calls.items()), "--coverage", share)
        covered = sum(map(targets.get, result.built))
        assert len(result.built) == fewest and covered >= wanted
        assert result.json["profile"]["coverage"] == pytest.approx(covered / sum(calls.values()))


def test_a_share_that_is_met_exactly_takes_no_more(plan):
    assert len(plan(line(7) + line(93, n=8) + line(900, f="true", n=8), "--coverage", "93").built) == 1


def test_only_and_a_profile_intersect(plan):
    assert plan(line(1) + line(1, n=8), "--only", "N < 8").built == {("int", "4", "false")}
    assert "matches no valid row" in plan(line(1), "--only", "N == 8", status=2).stderr


def test_a_profile_of_other_specs_builds_no_row_and_an_empty_one_is_an_error(plan):
    result = plan(line(1, spec="other"))
    assert not result.built and "no calls of demo, only of other" in result.stderr
    assert "matches no valid row" in plan("", status=2).stderr


def test_a_profile_outlives_edits_of_the_spec(plan):
    axes = [{"name": "G", "values": [0, 1]}, {"name": "N", "values": [16, 6], "match": "at_least"},
            {"name": "T", "types": {"int": "long", "new": "float"}}]
    spec = {**SPEC, "function": "value<@T@, @N@, @G@>", "axes": axes, "rules": []}
    result = plan(line(8) + line(2, n=9) + line(5, t="gone"), spec=spec)
    assert result.built == {(g, n, "int") for g in "01" for n in ("6", "16")}
    assert result.json["profile"]["calls"] == {"total": 15, "built": 10, "served": 0, "jit": 0,
                                               "omitted": 0, "invalid": 0, "unknown": 5}
    assert "without the axis G" in result.stderr and "such as T=gone" in result.stderr


def test_files_merge_in_any_order(instgen, tmp_path):
    first = write(tmp_path / "a", line(1) + line(2**63 - 1, n=8) + line(3)[:20] + line(4, n=2))
    second = write(tmp_path / "b", "\0\0" + line(3).replace("\n", "\r\n") + line(5, n=8))
    instgen("profile", first, second, "-o", tmp_path / "ab")
    instgen("profile", second, first, "-o", tmp_path / "ba")
    assert (tmp_path / "ab").read_text() == (tmp_path / "ba").read_text() == (
        line(2**63 - 1, n=8) + line(4, n=2) + line(4))
    assert instgen("profile", second).stdout == (
        "demo: 2 rows, 8 calls\n  5   62.50%  T=int, N=8, F=false\n"
        "  3  100.00%  T=int, N=4, F=false\n")


@pytest.mark.parametrize("text, options, message", [
    ("T=int\n", [], "p:2:1: error: this is no line of a profile"),
    (line(1).replace('"version": 1', '"version": 2'), [], "it has version 2"),
    (line(0), [], '"calls" must be a positive integer'),
    (line(1, f=True), [], "the label of F must be a string"),
    ("", ["--profile", "/nowhere"], "cannot read the profile /nowhere"),
    ("", ["--jit"], '--jit needs a "kernel" spec'),
    ("", ["--bundle-toolkit"], "--bundle-toolkit needs --jit"),
    *[("", ["--coverage", share], "takes a share") for share in ("0", "101", "nan", "-5", "9 %", "")],
])
def test_bad_input(plan, text, options, message):
    assert message in plan(line(1) + text, *options, status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_profile_may_be_saved_with_a_byte_order_mark(instgen, tmp_path, encoding):
    text = line(3, t="é").replace("\\u00e9", "é") + line(4, n=8)
    instgen("profile", write(tmp_path / "plain", text * 2), "-o", tmp_path / "expected")
    saved = text.replace("\n", "\r\n")
    joined = saved.encode(encoding) + saved.encode(encoding)
    instgen("profile", write(tmp_path / "saved", joined), "-o", tmp_path / "merged")
    assert (tmp_path / "merged").read_text() == (tmp_path / "expected").read_text()
    assert sorted(sums(tmp_path / "merged").values()) == [6, 8]


@pytest.mark.parametrize("ending", ["}},", "},}"])
def test_a_mistyped_line_is_not_taken_for_a_torn_one(instgen, tmp_path, ending):
    typed = write(tmp_path / "typed", line(3).replace("}}", ending))
    assert "no line of a profile" in instgen("profile", typed, status=2).stderr
