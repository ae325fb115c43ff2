"""The arguments of instgen_add(), and what it says about bad ones."""

import re

import pytest

from project import APP, HEADER, spec_with
from support import run

OMITTED = -3


@pytest.mark.parametrize("call, message", [
    ("app SPEC demo.json UNIT 2", "unknown argument 'UNIT'"),
    ("app SPEC demo.json ONLY N == 1", "needs quotes"),
    ("app SPEC demo.json UNITS", "UNITS needs a value"),
    ("app UNITS 2", "SPEC is required"),
    ("ghost SPEC demo.json", "no such target"),
    ("headers SPEC demo.json", "must be an executable or a library"),
    ("app SPEC demo.json MEMORY lots", "MEMORY takes a size"),
    ("app SPEC missing.json", "missing.json"),
    ("app SPEC demo.json", "Add CXX to project()"),
])
def test_a_bad_call_stops_configure_and_names_the_cause(project, call, message):
    body = f"{APP}add_library(headers INTERFACE)\ninstgen_add({call})"
    assert message in project.configure(body, languages="NONE", status=1)


def test_one_name_cannot_be_added_to_a_target_twice(project):
    body = APP + "instgen_add(app SPEC demo.json)\n" * 2
    assert "already has a spec named 'demo'" in project.configure(body, status=1)


def test_the_generators_errors_and_warnings_reach_the_user(project):
    project.write({"demo.json": spec_with(rules=[{"name": "idle", "require": "N < 9"}])})
    output = project.configure(APP + "instgen_add(app SPEC demo.json)")
    assert "CMake Warning" in output and "idle" in output
    project.write({"demo.json": spec_with(function="value<@T@, @N@ + @Oops@>")})
    assert re.search(r"demo\.json:\d+:\d+: error: .*Oops", project.reconfigure(status=1))


def test_the_command_line_selects_3_of_48_rows_and_the_rest_say_omitted(project):
    project.write({
        "demo.json": spec_with(axes=[{"name": "T", "types": ["char", "int"]},
                                     {"name": "N", "range": [1, 24]}]),
        "main.c": r"""
            #include <stdio.h>
            #include "demo.h"
            int main(void) {
                int built = 0, omitted = 0;
                for (int row = 0; row < 48; row++) {
                    demo_key key = {.T = row % 2 ? demo_T_int : demo_T_char, .N = 1 + row / 2};
                    instgen_entry entry;
                    int status = demo_find(&key, &entry);
                    built += !status && ((int (*)(void))entry.function)() == 400 + key.N;
                    omitted += status == INSTGEN_OMITTED;
                }
                return printf("%d %d", built, omitted) < 0;
            }"""})
    project.configure(APP + 'instgen_add(app SPEC demo.json ONLY "N == 9 && T == \'int\'")',
                      "-DINSTGEN_ONLY_demo=T == 'int' && N in [1, 2, 24]")
    project.build()
    assert run(project.binary / "app").stdout == "3 45"
    project.reconfigure("-DINSTGEN_ONLY_demo=")
    project.build()
    assert run(project.binary / "app").stdout == "1 47"


def test_semicolons_quotes_and_brackets_stay_text(project):
    project.write({
        "value.hpp": HEADER + """
            constexpr bool same(const char *a, const char *b) {
                return *a == *b && (!*a || same(a + 1, b + 1));
            }
            static_assert(same(OWN, "a;b, c>d") && same(GIVEN, "x;[]=] ${y} \\\\"), "");""",
        "demo.json": spec_with(axes=[{"name": "T", "types": {"int": "int", 'a;["b': "char"}},
                                     {"name": "N", "values": [1, 2]}])})
    assert "Warning" not in project.configure(APP + r"""
        target_compile_definitions(app PRIVATE [[OWN="a\;b, c>d"]])
        instgen_add(app SPEC demo.json ONLY [[T == 'a;["b' || N in [2] ]]
                    DEFINITIONS [==[GIVEN="x\;[]=] ${y} \\"]==])""")
    assert (project.ask(1), project.ask(2)) == (OMITTED, 402)


def test_units_and_layout_are_passed_on(project):
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 3 LAYOUT kept.json)")
    assert len(project.units()) == 3
    assert (project.source / "kept.json").is_file()


@pytest.mark.parametrize("keyword, option", [("NO_CLANG", "-DINSTGEN_NO_CLANG=OFF"),
                                             ("", "-DINSTGEN_NO_CLANG=ON")])
def test_no_clang_serves_a_header_that_clang_cannot_parse(project, keyword, option):
    project.write({"value.hpp": HEADER + "#ifdef __clang__\n#error only for GCC\n#endif\n"})
    project.configure(APP + f"instgen_add(app SPEC demo.json {keyword})", option,
                      "-DCMAKE_CXX_COMPILER=g++")
    assert project.ask(1) == 401


def test_clang_args_reach_libclang_and_not_the_compiler(project):
    guard = "#if defined(__clang__) != defined(PARSING)\n#error\n#endif\n"
    project.write({"value.hpp": HEADER + guard})
    project.configure(APP + "instgen_add(app SPEC demo.json CLANG_ARGS -DPARSING)",
                      "-DCMAKE_CXX_COMPILER=g++")
    assert project.ask(1) == 401


def test_a_rules_flags_reach_only_its_rows(project):
    rule = {"name": "biased", "when": "N == 2", "flags": ["-DBIAS=[]{return 50;}()"]}
    project.write({"demo.json": spec_with(rules=[rule])})
    project.configure(APP + "instgen_add(app SPEC demo.json)")
    assert (project.ask(1), project.ask(2)) == (401, 452)


# Notes how many units are compiling as each one starts.
COUNTER = """#!/bin/sh
mkdir -p "$0.running" && touch "$0.running/$$" && ls "$0.running" | wc -l >> "$0.counts"
"$@" && rm "$0.running/$$"
"""


def six_gib_a_unit(project):
    project.write({"costs.json": {"version": 1, "name": "demo", "costs": {
        "host": {"units": {"any": 1}, "row": 1}, "memory": {"units": {"any": 6144}, "row": 0}}}})
    return APP + "instgen_add(app SPEC demo.json UNITS 6 COSTS costs.json MEMORY 16G)"


def test_with_16_gb_and_6_gb_a_unit_two_compile_at_once_and_other_files_run_freely(project):
    project.write({"counter": COUNTER})
    (project.source / "counter").chmod(0o755)
    project.configure("set(CMAKE_JOB_POOLS links=1)\n" + six_gib_a_unit(project),
                      f"-DCMAKE_CXX_COMPILER_LAUNCHER={project.source}/counter")
    pools = dict(re.findall(r"pool (\w+)\n +depth = (\d+)",
                            (project.binary / "CMakeFiles/rules.ninja").read_text()))
    assert pools == {"links": "1", "instgen_16384_mib": "2"}
    steps = (project.binary / "build.ninja").read_text().split("\nbuild ")
    pooled = [re.match(r".*?([^/]+)\.o:", step)[1] for step in steps if "pool = instgen" in step]
    assert pooled == project.units()

    project.build("--parallel", "16")
    counts = [int(count) for count in (project.source / "counter.counts").read_text().split()]
    assert len(counts) == 6 and max(counts) <= 2
    assert project.ask(3) == 403


def test_make_has_no_pools_so_memory_names_the_number_of_jobs(project):
    assert "build with -j2" in project.configure(six_gib_a_unit(project), generator="Unix Makefiles")
