"""instgen calibrate, on a stand-in compiler that burns a known time, and on written build logs."""

import json
import os

import pytest

from cost_files import Demo, cost_file, table
from support import needs_program, run, write

# Burns 40 ms of CPU for a unit, 4 ms for a row, and 100 ms for a row with A=3. CPU time does not
# depend on what else the machine is doing.
COMPILER = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main(int argc, char **argv) {
    FILE *log = fopen(getenv("COMMANDS"), "a"), *source = fopen(argv[argc - 3], "r");
    char line[4096];
    double ms = 40;
    for (int i = 1; i < argc; i++)
        fprintf(log, "%s%c", argv[i], i + 1 < argc ? ' ' : '\n');
    while (fgets(line, sizeof line, source))
        ms += !strncmp(line, "/* A=3,", 7) ? 100 : !strncmp(line, "/* A=", 5) ? 4 : 0;
    while (clock() < ms * CLOCKS_PER_SEC / 1000)
        for (volatile int i = 0; i < 10000; i++) {}
    return 0;
}
"""


@pytest.fixture
def demo(tmp_path, instgen):
    return Demo(tmp_path, instgen)


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiler")
    run("cc", write(folder / "burn.c", COMPILER), "-o", folder / "burn")
    return folder / "burn"


def calibrate(demo, *options, **settings):
    scratch = demo.folder / "scratch"
    scratch.mkdir(exist_ok=True)
    result = demo.run("calibrate", "-o", "costs.json", *options, **settings,
                      env={"TMPDIR": scratch, "COMMANDS": demo.folder / "commands"})
    assert not list(scratch.iterdir())
    return result


def row_seconds(demo):
    """What the cost file gives each row, without its unit's fixed cost."""
    fixed = json.loads(demo.costs.read_text())["costs"]["host"]["units"]["code.hpp"]
    units = demo.plan("--costs", demo.costs, "--split", "rows")["units"]
    files = demo.generate("--costs", demo.costs, "--split", "rows")
    return {files[unit["file"]][0]: unit["seconds"] - fixed for unit in units}


def test_a_sample_finds_the_heavy_value_and_a_second_leaves_the_file_alone(demo, compiler):
    demo.edit(axes=[{"name": "A", "range": [1, 4]}, {"name": "B", "range": [1, 20]}])
    options = ("--compiler", compiler, "-DX=1", "--flag=-O1", "--std", "20")
    report = calibrate(demo, *options).stdout
    assert "of 80 rows" in report and "of CPU for" in report and "wrote costs.json" in report
    assert int(report.split("sampled ")[1].split()[0]) <= 80 / 3
    command = (demo.folder / "commands").read_text().split()
    assert {"-DX=1", "-O1", "-std=c++20"} <= set(command) and "-O3" not in command

    assert not demo.run("plan", "--costs", demo.costs).stderr
    seconds = row_seconds(demo)
    heavy = sum(value for row, value in seconds.items() if row.startswith("A=3"))
    assert heavy == pytest.approx(20 * 0.1, rel=0.35)
    assert sum(seconds.values()) - heavy < 0.5 * heavy

    before = demo.costs.read_text()
    assert len(before) < 5000 and str(demo.folder) not in before
    calibrate(demo, *options)
    assert json.loads(demo.costs.read_text())["costs"]["host"] == json.loads(before)["costs"]["host"]

    demo.edit(axes=[{"name": "A", "range": [1, 5]}, {"name": "B", "range": [1, 20]}])
    assert "out of date" in demo.run("plan", "--costs", demo.costs).stderr


def test_every_row_can_be_sampled_with_the_real_compiler_and_each_set_of_flags(demo):
    demo.edit(axes=[{"name": "A", "range": [1, 2]}, {"name": "B", "range": [1, 2]}],
              rules=[{"name": "fast", "when": "A == 2", "flags": ["-ffast-math"]}])
    assert "sampled 4 of 4 rows" in calibrate(demo, "--sample", "all").stdout
    costs = json.loads(demo.costs.read_text())["costs"]
    assert list(costs["host"]["units"]) == ["code.hpp", "code.hpp -ffast-math"]
    assert costs["memory"]["units"]["code.hpp"] > 5


def test_faults_are_named_and_no_file_is_lost(demo):
    def error(*options):
        return calibrate(demo, *options, status=2).stderr

    assert "needs a file" in demo.run("calibrate", status=2).stderr
    assert "cannot find the compiler" in error("--compiler", "no-such-compiler")
    assert "--sample takes a number" in error("--sample", "0")
    assert "takes no --sample" in error("--sample", "3", "--from", ".")
    assert "is no folder" in error("--from", "nowhere")
    assert "holds no demo.manifest.json" in error("--from", ".")
    demo.generate()
    assert "no .ninja_log" in error("--from", ".")
    write(demo.folder / "code.hpp", "#include <lost.h>\n")
    assert "the headers alone" in error() and "lost.h" in error()
    write(demo.folder / "code.hpp", 'template <int A, int B> int f() { static_assert(!A, "no"); }')
    assert "from A=" in error("--jobs", 1)
    assert not demo.costs.exists()

    for content, message in [({**cost_file(host=table(1, 1)), "name": "other"}, "costs of other"),
                             ("notes", "costs.json:1")]:
        before = write(demo.costs, content).read_text()
        assert message in error() and demo.costs.read_text() == before


def finish_build(demo, spans):
    """Leaves objects and a Ninja log, as if each unit had run from one second to another."""
    lines = ["# ninja log v6"]
    for file, (start, end) in sorted(spans.items(), key=lambda item: item[1][1]):
        write(demo.folder / f"obj/out/{file}.o", "")
        lines.append(f"{int(start * 1000)}\t{int(end * 1000)}\t0\tobj/out/{file}.o\t{len(lines):x}")
    write(demo.folder / ".ninja_log", "\n".join(lines) + "\n")


def one_by_one(seconds):
    spans, now = {}, 0
    for file, length in seconds.items():
        spans[file] = (now, now + length)
        now += length
    return spans


def test_a_build_of_single_rows_teaches_each_rows_own_cost(demo):
    demo.price(host=table(10, 1), memory=table(500, 2))
    units = demo.generate("--split", "rows")
    truth = {rows[0]: 1 + (7 * n) % 11 for n, rows in enumerate(units.values())}  # no product of axes
    finish_build(demo, one_by_one({file: 10 + truth[rows[0]] for file, rows in units.items()}))
    report = calibrate(demo, "--from", ".").stdout
    assert "learned 40 rows from 40 units" in report and "for 0 compiles" in report
    assert "unchanged" in calibrate(demo, "--from", "out").stdout
    assert row_seconds(demo) == pytest.approx(truth)
    assert json.loads(demo.costs.read_text())["costs"]["memory"]["row"] == 2


def test_builds_of_packed_units_close_in_on_a_hidden_heavy_row(demo):
    costs = demo.price(host=table(2, 1))
    walls = []
    for _ in range(4):
        units = demo.generate(*costs, "--jobs", 8)
        seconds = {file: 2 + len(rows) + 59 * ("A=4, B=2" in rows) for file, rows in units.items()}
        walls.append(max(seconds.values()))
        finish_build(demo, one_by_one(seconds))
        calibrate(demo, "--from", ".")
    assert walls[0] > 62 == walls[-1]
    assert row_seconds(demo)["A=4, B=2"] == pytest.approx(60, rel=0.15)


def test_learning_allows_for_crowding_and_skips_stale_and_cached_units(demo):
    demo.price({"2": 1.5}, host=table(10, 5))
    files = list(demo.generate("--units", 8))
    # Four at once on two cores: each takes its 15 s, times 1.5, times 2.
    finish_build(demo, {file: (0, 45) if n < 4 else (45, 90) if n < 7 else (90, 90.1)
                        for n, file in enumerate(files)})
    (demo.folder / f"obj/out/{files[4]}.o").unlink()
    for file in files[5:7]:
        os.utime(demo.folder / f"obj/out/{file}.o", (1, 1))
    report = calibrate(demo, "--from", ".", "--cores", 2).stdout
    assert "20 rows from 4 units; skipped 3 units not built" in report
    assert "skipped 1 unit too quick" in report
    assert row_seconds(demo) == pytest.approx(dict.fromkeys(row_seconds(demo), 1), rel=0.01)


def test_learning_without_a_file_measures_the_headers_first(demo, compiler):
    finish_build(demo, one_by_one(dict.fromkeys(demo.generate("--units", 4), 20.04)))
    calibrate(demo, "--from", ".", "--compiler", compiler)
    costs = json.loads(demo.costs.read_text())["costs"]
    assert list(costs) == ["host"] and costs["host"]["row"] == pytest.approx(2, rel=0.01)
    assert 0.03 < costs["host"]["units"]["code.hpp"] < 0.2


@needs_program("nvcc")
def test_deferred_mode_is_measured_as_it_is_compiled_and_keeps_the_other_figures(demo):
    """ptxas would refuse this kernel, and a deferred compile does not get that far."""
    write(demo.folder / "code.hpp",
          'template <int A, int B> __global__ void f() { asm volatile("no_such_instruction;"); }\n')
    demo.edit(language="cuda", function=None, kernel="f<@A@, @B@>")
    demo.price(host=table(7, 7))
    demo.run("calibrate", "-o", demo.costs, "--mode", "deferred", "--arch", 90, "--jobs", 1, "--sample", 1)
    found = json.loads(demo.costs.read_text())
    assert found["version"] == 2 and found["costs"] == {"host": table(7, 7)}
    assert found["deferred"].keys() == {"host", "memory", "sm_90"}
    assert all(found["deferred"][name]["units"]["code.hpp"] > 0.05 for name in ("host", "sm_90"))
