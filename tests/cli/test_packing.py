"""Packing by cost: the number of units, their balance, predictions, splits and stable layouts."""

import json
import os
import random

import pytest

from cost_files import SPEC, Demo, cost_file, table
from support import write

# What a prediction adds for the table, as a job of its own, and for the link.
TABLE, LINK = 0.6, 0.1


@pytest.fixture
def demo(tmp_path, instgen):
    return Demo(tmp_path, instgen)


def axes(a, b):
    return [{"name": "A", "range": [1, a]}, {"name": "B", "range": [1, b]}]


def changed(before, after):
    return {file for file in before.keys() | after.keys() if before.get(file) != after.get(file)}


def test_without_costs_the_units_follow_the_options_and_never_the_machine(demo):
    one_core = {min(os.sched_getaffinity(0))}
    alone = demo.run("plan", "--json", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert json.loads(alone.stdout) == demo.plan()
    for options, count in [((), 8), (("--jobs", 3), 3), (("--units", 5), 5), (("--units", 99), 40),
                           (("--jobs", 12, "--units", 4), 4), (("--jobs", 64), 40)]:
        assert len(demo.plan(*options)["units"]) == count
    assert not demo.predict()["calibrated"] and "by a guess" in demo.run("plan").stdout
    demo.edit(axes=axes(20, 16))
    assert len(demo.plan("--jobs", 16)["units"]) == 15  # a job is left for the table


def test_predictions_are_the_arithmetic_of_the_costs(demo):
    costs = demo.price(host=table(10, 1), memory=table(300, 2))
    found = demo.predict(*costs, "--jobs", 2)
    assert found["calibrated"] and found["jobs"] == 2
    for name, units, longest, wall in [("packed", 2, 30, 30 + TABLE), ("single_file", 1, 50, 50),
                                       ("file_per_row", 40, 11, 220 + TABLE)]:
        assert (found[name]["units"], found[name]["longest_unit_seconds"]) == (units, longest)
        assert found[name]["cpu_seconds"] == pytest.approx(units * longest + TABLE + LINK, abs=0.05)
        assert found[name]["wall_seconds"] == pytest.approx(wall + LINK, rel=0.03)
    assert found["packed"]["unit_memory_mib"] == 340
    text = demo.run("plan", *costs, "--jobs", 2).stdout
    assert "20 rows, 30.0 s" in text and "one file per row" in text and "a single file" in text


def test_a_slowdown_counts_only_while_jobs_overlap(demo):
    costs = demo.price({"5": 2}, host=table(100, 10))
    found = demo.predict(*costs, "--jobs", 5, "--units", 40)
    assert found["single_file"]["wall_seconds"] == pytest.approx(500, rel=0.01)
    assert found["file_per_row"]["wall_seconds"] == pytest.approx(8 * 110 * 2, rel=0.01)
    three = demo.predict(*costs, "--units", 4, "--jobs", 3)["file_per_row"]
    assert three["cpu_seconds"] == pytest.approx(39 * 110 * 1.5 + 110, rel=0.01)


def test_320_uneven_rows_give_balanced_units_and_a_report_of_the_longest_and_the_total(demo):
    """Neither one file of 320 kernels, nor a split that multiplies the work."""
    demo.edit(axes=axes(20, 16))
    costs = demo.price(host=table(4, 0.1, {"A": {"1": 10, "2": 1}, "B": {"15": 1, "16": 5}}))
    plan = demo.plan(*costs, "--jobs", 8)
    seconds = [unit["seconds"] for unit in plan["units"]]
    assert 7 <= len(seconds) <= 8 and max(seconds) < 1.02 * min(seconds)
    packed, single = plan["prediction"]["packed"], plan["prediction"]["single_file"]
    assert packed["longest_unit_seconds"] == pytest.approx(max(seconds))
    assert packed["cpu_seconds"] < 1.5 * single["cpu_seconds"]
    assert packed["wall_seconds"] < 0.25 * single["wall_seconds"]


def test_heavy_rows_stay_alone_and_start_first(demo):
    costs = demo.price(host=table(1, 0.1, rows={"A=7, B=2": 25, "A=3, B=4": 60}))
    for jobs in (1, 2, 16):
        units = list(demo.generate(*costs, "--jobs", jobs).values())
        assert units[:2] == [["A=3, B=4"], ["A=7, B=2"]]
        assert len(units) == 3  # more could not end before the heaviest row


@pytest.mark.parametrize("seed", range(8))
def test_the_choice_is_near_the_best_of_a_sweep_and_never_loses_to_a_file_per_row(demo, seed):
    """The test plays each packing through by itself, from the rows' true costs."""
    rng = random.Random(seed)
    fixed, jobs = rng.choice([0.5, 2, 10]), rng.choice([2, 3, 8, 16])
    rows = {f"A={a}, B={b}": round(rng.choice([0.1, 1]) * 50 ** rng.random(), 2)
            for a in range(1, 9) for b in range(1, 6)}
    costs = demo.price(host=table(fixed, 1, rows=rows))

    def wall(*options):
        units = demo.generate(*costs, *options).values()
        assert sorted(row for unit in units for row in unit) == sorted(rows)
        ends = [TABLE] + [0] * (jobs - 1)
        for unit in units:
            ends[ends.index(min(ends))] += fixed + sum(rows[row] for row in unit)
        return max(ends)

    chosen = wall("--jobs", jobs)
    assert chosen <= 1.1 * min(wall("--units", n) for n in (1, 2, 3, 4, 6, 8, 12, 15, 16, 24, 32))
    assert chosen <= 1.02 * wall("--split", "rows")


def test_memory_narrows_the_build_or_shrinks_the_units(demo):
    costs = demo.price(host=table(10, 1), memory=table(6144, 0))
    packed = demo.predict(*costs, "--jobs", 16, "--memory", "16G")["packed"]
    assert (packed["at_once"], packed["units"]) == (2, 2)
    demo.generate(*costs, "--memory", "16G")
    assert "set(instgen_unit_memory_mib 6144)" in (demo.out / "demo.cmake").read_text()
    assert "needs about 6144 MiB" in demo.run("plan", *costs, "--memory", "4G").stderr

    costs = demo.price(host=table(1, 1), memory=table(100, 100))
    packed = demo.predict(*costs, "--jobs", 2, "--memory", "1200M")["packed"]
    assert (packed["at_once"], packed["units"], packed["unit_memory_mib"]) == (2, 8, 600)


def test_rows_with_other_flags_never_share_a_unit_whatever_the_costs(demo):
    demo.edit(rules=[{"name": "fast", "when": "B == 5", "flags": ["-ffast-math"]}])
    units = demo.generate(*demo.price(host=table(100, 0.01)), "--jobs", 1).values()
    assert sorted((len(unit), all("B=5" in row for row in unit)) for unit in units) == [
        (8, True), (32, False)]


def test_a_split_keeps_values_apart(demo):
    def values(units):
        return sorted(sorted({row.split(", ")[1] for row in unit}) for unit in units.values())

    assert values(demo.generate("--split", "B")) == [[f"B={b}"] for b in range(1, 6)]
    twice = sorted([[f"B={b}"] for b in range(1, 6)] * 2)
    assert values(demo.generate("--split", "B", "--units", 10)) == twice
    assert values(demo.generate("--split", "B", "--jobs", 11, *demo.price(host=table(1, 1)))) == twice
    by_row = [[f"A={a}, B={b}"] for a in range(1, 9) for b in range(1, 6)]
    for split in ("rows", "A,B", "B;A"):
        assert list(demo.generate("--split", split).values()) == by_row
    assert "--split makes 8 units" in demo.run("plan", "--split", "A", "--units", 2).stderr
    assert "did you mean 'rows'" in demo.run("plan", "--split", "row", status=2).stderr
    assert "--split takes axes" in demo.run("plan", "--split", ",", status=2).stderr


@pytest.mark.parametrize("options", [(), ("--units", 4), ("--jobs", 4), ("--split", "B")])
@pytest.mark.parametrize("priced", [False, True])
def test_under_a_layout_an_edit_disturbs_only_the_units_that_it_must(demo, options, priced):
    options += ("--layout", "layout.json") + (demo.price(host=table(2, 1)) if priced else ())
    demo.edit(rules=[{"name": "hole", "require": "A != 1 || B != 2"}])
    first = demo.generate(*options)
    demo.edit()
    second = demo.generate(*options)
    assert len(changed(first, second)) == 1 and demo.generate(*options) == second
    demo.edit(rules=[{"name": "hole", "require": "A != 5 || B != 5"}])
    third = demo.generate(*options)
    assert len(changed(second, third)) == 1

    # The first row of a unit moves out, and the others stay.
    demo.edit(rules=[{"name": "hole", "require": "A != 5 || B != 5"},
                     {"name": "fast", "when": "A == 1 && B == 1", "flags": ["-O1"]}])
    assert len(changed(third, demo.generate(*options))) == 2


def test_many_new_rows_get_new_units_unless_their_number_is_capped(demo):
    before = demo.generate("--layout", "layout.json")
    demo.edit(axes=axes(16, 5))
    after = demo.generate("--layout", "layout.json")
    assert not changed(before, after) & before.keys() and len(after) == 12
    demo.edit()
    demo.generate("--layout", "layout.json", "--units", 4)
    demo.edit(axes=axes(16, 5))
    assert len(demo.generate("--layout", "layout.json", "--units", 4)) == 4


@pytest.mark.parametrize("only", ["A == 2", "A == 2 && B == 1"])
def test_a_selection_leaves_the_layout_as_it_was(demo, only):
    options, layout = ("--layout", "layout.json", "--jobs", 4), demo.folder / "layout.json"
    before, text = demo.generate(*options), layout.read_text()
    assert demo.generate(*options, "--only", only) != before and layout.read_text() == text
    assert demo.generate(*options) == before
    demo.generate(*options, "--only", only, "--rebalance")
    assert "A=1" not in layout.read_text()


def test_rebalancing_replaces_a_damaged_layout_but_no_other_file(demo):
    layout = demo.folder / "layout.json"
    demo.generate("--layout", layout)
    text = layout.read_text()
    write(layout, "<<<<<<< ours\n" + text)
    demo.generate("--layout", layout, "--rebalance")
    assert layout.read_text() == text
    for other in demo.folder / "demo.json", write(layout, text.replace("demo", "other")):
        before = other.read_text()
        demo.run("generate", "-o", "out", "--layout", other, "--rebalance", status=2)
        assert other.read_text() == before


def test_memory_with_a_forgotten_suffix_is_an_error(demo):
    assert "such as 16G" in demo.run("plan", "--memory", 16, status=2).stderr


def test_new_costs_move_no_row_but_suggest_rebalancing_when_it_would_pay(demo):
    layout = ("--layout", "layout.json", "--jobs", 4)
    before = demo.generate(*layout)
    even = demo.price(host=table(2, 1))
    assert not demo.predict(*layout, *even)["rebalance"]
    assert "rebalance" not in demo.run("plan", *layout, *even).stdout

    costs = demo.price(host=table(2, 1, rows={row: 10 for row in before["demo_u000.cpp"]}))
    found = demo.predict(*layout, *costs)
    assert found["rebalance"]
    assert found["rebalanced"]["wall_seconds"] < 0.5 * found["packed"]["wall_seconds"]
    assert "--rebalance would pay" in demo.run("plan", *layout, *costs).stdout
    assert "INSTGEN_REBALANCE" in demo.run("generate", "-o", "out", *layout, *costs).stderr
    assert demo.generate(*layout, *costs) == before
    assert demo.generate(*layout, *costs, "--rebalance") != before
    after = demo.predict(*layout, *costs)
    assert not after["rebalance"]
    assert after["packed"]["wall_seconds"] == found["rebalanced"]["wall_seconds"]


def test_each_architecture_and_the_host_count_only_where_they_are_compiled(demo):
    kernel = {key: value for key, value in SPEC.items() if key not in ("function", "language")}
    write(demo.folder / "demo.json", {**kernel, "kernel": SPEC["function"], "rules": [
        {"name": "new", "when": "A == 1", "architectures": ["90"]}]})
    costs = demo.price(host=table(1, 0), sm_80=table(2, 1), sm_90=table(4, 2))

    def seconds(*options):
        return sorted(unit["seconds"] for unit in demo.plan(*costs, "--units", 1, *options)["units"])

    assert seconds("--arch", "90") == [5 + 40 * 2]
    assert seconds("--arch", "80;90") == [5 + 5 * 2, 7 + 35 * 3]
    assert seconds("--arch", "80;90", "--mode", "device") == [4 + 5 * 2, 6 + 35 * 3]
    assert "no figures for sm_89, so sm_90 stands in" in demo.run("plan", *costs, "--arch", "89;90").stderr
    costs = demo.price(sm_90=table(4, 2))
    assert not demo.run("plan", *costs, "--arch", "90", "--mode", "device").stderr
    assert "no figures for the host pass" in demo.run("plan", *costs, "--arch", "90").stderr


@pytest.mark.parametrize("change, message", [
    ({"fingerprint": "0123"}, "values have changed"),
    ({"name": "older"}, "measured for the spec older"),
    ({"costs": {"host": table(10, 1, {"C": {"1": 2}})}}, "no longer has the axis C"),
    ({"costs": {"host": table(10, 1, {"A": {"9": 2}})}}, "no longer has the value A=9"),
    ({"costs": {"host": table(10, 1, rows={"A=1": 2})}}, "no longer has the row A=1"),
])
def test_a_file_that_is_out_of_date_still_works_with_a_warning(demo, change, message):
    write(demo.costs, {**cost_file(host=table(10, 1)), **change})
    result = demo.run("plan", "--json", "--costs", "costs.json", "--units", 1)
    assert "warning: costs.json is out of date" in result.stderr and message in result.stderr
    assert json.loads(result.stdout)["units"][0]["seconds"] == 50


@pytest.mark.parametrize("content, message", [
    ("", "costs.json:1"),
    (json.dumps(cost_file(host=table(1, 1)))[:-9], "costs.json:1"),
    ([], "expected an object"),
    ({**cost_file(host=table(1, 1)), "version": 3}, "version"),
    ({**cost_file(host=table(1, 1)), "cost": 2}, "did you mean 'costs'"),
    (cost_file(), "expected the times"),
    (cost_file(memory=table(1, 1)), "expected the times"),
    (cost_file(hots=table(1, 1)), "saw 'hots'"),
    (cost_file(host=table(-1, 1)), "from 0 to"),
    (cost_file(host=table(1, 1e300)), "from 0 to"),
    (cost_file(host=table(1, "1")), "expected a number"),
    (cost_file(host={"units": {}, "row": 1}), "at least one unit"),
    (cost_file(host={"units": {"a": 1}}), 'expected "row"'),
    (cost_file({"two": 1}, host=table(1, 1)), "number of jobs"),
    (cost_file({"2": 0.5}, host=table(1, 1)), "at least 1"),
])
def test_a_damaged_file_is_an_error_that_leaves_the_output_whole(demo, content, message):
    demo.generate()
    write(demo.costs, content)
    error = demo.run("generate", "-o", "out", "--costs", "costs.json", "--jobs", 2, status=2).stderr
    assert message in error and error.startswith("costs.json:")
    demo.run("generate", "-o", "out", "--check")


@pytest.mark.parametrize("unit, row", [(0, 0), (0, 1), (1, 0), (1e6, 1e6)])
def test_extreme_costs_leave_no_unit_empty_and_no_row_out(demo, unit, row):
    costs = demo.price(host=table(unit, row, {"A": {"1": 1e6, "2": 0}}), memory=table(unit, row))
    for options in (("--jobs", 3), ("--units", 7), ("--jobs", 131072, "--memory", "1M")):
        sizes = [found["rows"] for found in demo.plan(*costs, *options)["units"]]
        assert min(sizes) > 0 and sum(sizes) == 40


def test_planning_a_million_priced_rows_keeps_the_units_few_and_even(demo):
    demo.edit(axes=axes(1000, 1000))
    costs = demo.price(host=table(2, 0.1, {"A": {"1": 9, "200": 1}, "B": {"1": 1, "900": 3}}))
    units = demo.plan(*costs, "--jobs", 16)["units"]
    seconds = [unit["seconds"] for unit in units]
    assert sum(unit["rows"] for unit in units) == 10 ** 6 and len(units) % 16 == 0
    assert max(seconds) < 1.01 * min(seconds) and max(seconds) <= 2 + 50 * 2 * 1.01


def test_small_sets_of_headers_do_not_keep_a_large_one_from_the_jobs(demo):
    demo.edit(include=["h@A@.hpp"], axes=axes(8, 400),
              rules=[{"name": "one-large", "require": "A == 1 || B == 1"}])
    found = demo.predict("--jobs", 8)
    assert found["packed"]["units"] <= 15
    assert found["packed"]["wall_seconds"] < found["file_per_row"]["wall_seconds"] / 3


def test_no_packing_is_predicted_to_be_slower_than_a_file_for_each_row(demo):
    chance = random.Random(1)
    for _ in range(60):
        demo.edit(language="cuda", include=[chance.choice(["code.hpp", "h@A@.hpp"])],
                  axes=axes(chance.randint(1, 12), chance.randint(1, 40)),
                  rules=[{"name": "uneven", "require": f"A == 1 || B <= {chance.randint(1, 9)}"}])
        options = chance.choice([(), ("--mode", "deferred"), demo.price(
            host=table(chance.choice([0.01, 1, 10]), chance.choice([0.01, 1, 10])))])
        found = demo.predict("--arch", 90, "--jobs", chance.randint(1, 40), *options)
        assert found["packed"]["wall_seconds"] <= 1.021 * found["file_per_row"]["wall_seconds"]


def test_deferred_rows_are_guessed_to_be_cheap(demo):
    demo.edit(language="cuda", function=None, kernel="f<@A@, @B@>")
    whole, deferred = (demo.predict("--arch", 90, "--jobs", 16, "--mode", mode)["packed"]["units"]
                       for mode in ("objects", "deferred"))
    assert whole == 16 and deferred <= 6


def test_costs_serve_only_the_mode_that_they_were_measured_in(demo):
    def plan(mode):
        result = demo.run("plan", "--json", "--arch", 90, "--mode", mode, "--costs", demo.costs)
        return json.loads(result.stdout)["prediction"], result.stderr

    demo.edit(language="cuda")
    whole, deferred = ({"host": table(1, 0), "sm_90": table(1, row)} for row in (10, 0.5))
    for tables, mode in ({"costs": whole}, "deferred"), ({"deferred": deferred}, "objects"):
        write(demo.costs, {"version": 2, "name": "demo", **tables})
        found, warning = plan(mode)
        assert not found["calibrated"]
        assert f"it has no figures for {mode} mode, so the costs are guessed" in warning
    write(demo.costs, {"version": 2, "name": "demo", "costs": whole, "deferred": deferred})
    assert [plan(mode)[0]["single_file"]["longest_unit_seconds"]
            for mode in ("objects", "deferred")] == [402, 22]
