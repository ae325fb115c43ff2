"""instgen(1) says all that --help does, and instgen-spec(5) all that the schema does."""

import json
import re

from support import ROOT, needs_program, run, write

pytestmark = needs_program("mandoc")
SPEC_PAGE = ROOT / "docs/man/instgen-spec.5"


def make_page(program, path):
    run("cmake", f"-DPROGRAM={program}", f"-DSOURCE={ROOT}/docs/man/instgen.1.in",
        f"-DOUTPUT={path}", "-P", ROOT / "generator/cmake/package/manual.cmake")
    return path


def render(page):
    """The text of a page that mandoc finds no fault with."""
    faults = run("mandoc", "-Tlint", "-Wwarning", page, status=None).stdout.splitlines()
    assert [fault for fault in faults if "date in the future" not in fault] == []
    return re.sub(".\b", "", run("mandoc", "-Tascii", "-Owidth=300", page).stdout)


def test_the_page_holds_every_line_of_every_help(instgen, instgen_path, tmp_path):
    page = make_page(instgen_path, tmp_path / "instgen.1")
    sections = re.split(r"\n   (\w+)\n", render(page))
    described = {name: " ".join(text.split()) for name, text in zip(sections[1::2], sections[2::2])}
    commands = sorted(path.stem for path in (ROOT / "generator/cli/commands").glob("*.c"))
    assert sorted(described) == commands
    options = 0
    for command in commands:
        text = instgen(command, "--help").stdout
        assert f"\nExamples:\n  instgen {command} " in text
        for line in text.removeprefix("usage: ").replace("Options:", "").splitlines():
            assert " ".join(line.split()) in described[command]
        options += text.count("\n  -")
    assert page.read_text().count(".TP\n\\fB\\-") == options


def test_a_cross_build_with_no_host_program_still_has_a_page(tmp_path):
    assert "instgen --help" in render(make_page("", tmp_path / "instgen.1"))


def test_the_formats_page_names_every_member_of_a_plan(instgen):
    text = render(ROOT / "docs/man/instgen-formats.5")
    plan = json.loads(instgen("plan", ROOT / "specs/ivfpq_scan.json", "--no-clang", "--json").stdout)
    members = {*plan, *plan["counts"], *plan["prediction"], *plan["prediction"]["packed"]}
    assert members - set(re.findall(r"\w+", text)) == set()


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else []:
        yield from keys_of(part)


def test_the_spec_page_names_every_key():
    keys = set(keys_of(json.loads((ROOT / "specs/spec.schema.json").read_text())))
    bold = re.findall(r"[$\w]+", " ".join(re.findall(r"^\.BR? (.*)", SPEC_PAGE.read_text(), re.M)))
    assert len(keys) > 20 and keys - set(bold) <= {"file"}


def test_the_spec_page_has_an_example_that_plans_as_it_says(instgen, tmp_path):
    text = render(SPEC_PAGE)
    example = text[text.index("{", text.index("EXAMPLES")):text.rindex("}") + 1]
    plan = instgen("plan", write(tmp_path / "scan.json", example), "--no-clang", "--json")
    counts = json.loads(plan.stdout)["counts"]
    assert (counts["product"], counts["invalid"]) == (6, 1)
