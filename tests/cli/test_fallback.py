"""With fallback, a request whose row cannot run takes the next match that can."""

import json

import driver
from caller import Project
from support import run, write

# The rows differ in their signatures, so a call through the wrong row's would show.
CODE = """
#include <type_traits>
template <int Tile> using number = typename std::conditional<Tile == 64, double, int>::type;
template <int Tile> long tile(number<Tile> x) { return Tile + static_cast<long>(x); }
"""
AXIS = {"name": "Tile", "values": [8, 16, 32, 64, 128], "match": "at_least", "fallback": True}


def profile_line(tile, calls=1):
    return json.dumps({"version": 1, "spec": "demo", "calls": calls, "row": {"Tile": str(tile)}}) + "\n"


def test_every_way_of_calling_takes_the_same_row(instgen, tmp_path):
    project = Project(instgen, tmp_path, CODE, "--only", "Tile in [8, 64]", function="tile<@Tile@>", axes=[AXIS],
                      rules=[{"name": "odd", "require": "Tile != 32"}])
    project.run("main.cpp", """
        long result = 0;
        char text[256];
        demo_key key = {10}, actual;
        CHECK(demo_resolve(&key, &actual) == INSTGEN_OK && actual.Tile == 64);
        demo_explain(&key, text, sizeof text);
        CHECK(!strcmp(text, "demo(Tile=10), which takes Tile=16: omitted, so it falls back to Tile=64: "
                            "built as tile<64>"));
        CHECK(demo_for<>::call({10}, &result, 2) == INSTGEN_OK && result == 66);
        CHECK(demo_row<16>::call(&result, 3) == INSTGEN_OK && result == 67);
        double real = 4;
        CHECK(demo_call(&key, &result, INSTGEN_BYTES(real)) == INSTGEN_OK && result == 68);
        CHECK(demo_for<>::call({20}, &result, 2) == INSTGEN_INVALID);
        CHECK(demo_for<>::call({100}, &result, 2) == INSTGEN_OMITTED);""")
    run(tmp_path / "main", env={"INSTGEN_PROFILE": tmp_path / "run.profile"})
    lines = map(json.loads, (tmp_path / "run.profile").read_text().splitlines())
    assert {line["row"]["Tile"] for line in lines} == {"16", "32", "128"}


def test_explain_and_the_coverage_know_of_it(instgen, tmp_path):
    spec = write(tmp_path / "demo.json", driver.host_spec(function="tile<@Tile@>", axes=[AXIS]))
    profile = write(tmp_path / "run.profile", profile_line(64, 99) + profile_line(16))
    options = ["--no-clang", "--profile", profile, "--coverage", "0.9"]
    assert instgen("explain", spec, *options, "Tile=10").stdout.startswith(
        "fallback  from Tile=16, which is omitted: it is outside the selection (90% of the profile's calls)\n"
        "row       Tile=64\nstate     built\n")
    answer = json.loads(instgen("explain", spec, *options, "Tile=10", "--json").stdout)
    assert (answer["key"], answer["fallback_from"]["key"]) == ({"Tile": "64"}, {"Tile": "16"})
    calls = json.loads(instgen("plan", spec, *options, "--json").stdout)["profile"]["calls"]
    assert (calls["served"], calls["omitted"]) == (1, 0), calls


def test_a_profile_builds_the_row_that_each_architecture_takes(instgen, tmp_path):
    spec = write(tmp_path / "demo.json", {
        "version": 1, "name": "demo", "kernel": "tile<@Tile@>", "axes": [AXIS],
        "rules": [{"name": "hopper", "when": "Tile <= 16", "architectures": ["90a"]}]})
    profile = write(tmp_path / "run.profile", profile_line(8))
    for architectures, built in [("90a", ["8"]), ("80", ["32"]), ("80,90a", ["8", "32"])]:
        plan = instgen("plan", spec, "--no-clang", "--profile", profile, "--arch", architectures, "--json", "--rows")
        assert [row["key"]["Tile"] for row in json.loads(plan.stdout)["rows"] if row["state"] == "built"] == built


def test_a_request_whose_matches_are_all_invalid_learns_each_reason(instgen, tmp_path):
    project = Project(instgen, tmp_path, CODE, function="tile<@Tile@>", axes=[{**AXIS, "skip_invalid": True}],
                      rules=[{"name": "odd", "require": "Tile != 32"}, {"name": "small", "require": "Tile < 64"}])
    small = "rule 'small' (requires Tile < 64)"
    both = f"rule 'odd' (requires Tile != 32); other matches fail {small}"
    for tile, reasons in [(32, both), (64, small)]:
        assert f"reason    {reasons}\n" in instgen("explain", project.spec, f"Tile={tile}", status=None).stdout
    project.run("main.cpp", f"""
        char text[256];
        demo_key key = {{32}};
        demo_explain(&key, text, sizeof text);
        CHECK(!strcmp(text, "demo(Tile=32): invalid: {both}; available with one change: Tile=8, 16"));""")
