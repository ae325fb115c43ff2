"""After any edit of a header, an incremental build equals a clean one."""

import json
import random
import shutil

import pytest

from project import APP, HEADER, Project, spec_with
from support import run

# Each line of the header has these forms. Between them they change every kind of thing that decides a row.
LINES = {
    "enum": ["enum class metric { l2, dot, cosine };", "enum class metric { hamming, l2, dot, cosine };",
             "enum class metric { cosine, dot, l2 };"],
    "index": ["typedef int index_t;", "typedef long index_t;", "typedef float index_t;"],
    "level": ["enum level_t { low, mid, high };", "typedef float level_t;", "typedef long level_t;"],
    "limit": ["constexpr int limit = 1;", "constexpr int limit = 2;"],
    "macro": ["", "#define FOLD", '#if __has_include("optional.hpp")\n#define FOLD\n#endif'],
}
TEMPLATE = """
template <class T, metric M, int N> int f(level_t level) {
    static_assert(N <= limit, "too many");
    return int(sizeof(T)) * 1000 + (M == metric::l2 ? 100 : M == metric::dot ? 200 : 300) + N * 10 + int(level);
}
"""
SPEC = spec_with(function="f<@T@, metric::@M@, @N@>", prune_static_asserts=True, axes=[
    {"name": "T", "types": ["int", "index_t"]}, {"name": "M", "values": ["l2", "dot", "cosine"]},
    {"name": "N", "values": [1, 2]}], rules=[
    {"name": "cosine", "when": "M == 'cosine'", "use": {"M": "dot"}},
    {"name": "fold", "when": "N == 2 && defined(FOLD)", "use": {"N": 1}},
    {"name": "wide", "when": "sizeof(T) == 8", "flags": ["-DWIDE"]}])
MAIN = """\
#include "demo.h"
#include "demo_extern.hpp"
#include <stdio.h>
int main() {
    printf("%d\\n", f<int, metric::cosine, 1>(level_t(1)));
    for (int row = 0; row < 12; row++) {
        demo_key key = {row / 6, row / 2 % 3, row % 2 + 1};
        int result = 0, status = demo_call(&key, &result, 2);
        printf("%d %d\\n", status, result);
    }
}
"""
BODY = "add_executable(app main.cpp)\ninstgen_add(app SPEC demo.json UNITS 1 ONLY \"sizeof(T) == 4 || N == 1\")"


def outcome(project):
    """What the program prints, and what was generated. Which unit has a row depends on the past."""
    project.build()
    manifest = json.loads((project.output() / "demo.manifest.json").read_text())
    return (run(project.binary / "app").stdout, manifest["counts"], [row["mangled"] for row in manifest["instances"]],
            [(project.output() / name).read_text() for name in ("demo.h", "demo.hpp", "demo_extern.hpp")])


@pytest.mark.parametrize("generator, seed", [("Ninja", 1), ("Unix Makefiles", 2)])
def test_random_edits(project, generator, seed):
    chance = random.Random(seed)
    forms = {line: choices[0] for line, choices in LINES.items()}
    clean = Project(project.source.parent, project.instgen)
    clean.binary = clean.binary.with_name("clean")

    def write_header():
        project.write({"value.hpp": "#pragma once\n" + "\n".join(forms.values()) + TEMPLATE})

    project.write({"demo.json": SPEC, "main.cpp": MAIN})
    write_header()
    project.configure(BODY, generator=generator)
    seen = [outcome(project)]
    for line in chance.sample(sorted(LINES), len(LINES)):
        forms[line] = chance.choice([form for form in LINES[line] if form != forms[line]])
        write_header()
        seen.append(outcome(project))
        shutil.rmtree(clean.binary, ignore_errors=True)
        clean.start("C CXX", "Ninja")
        clean.reconfigure("-G", "Ninja", f"-DINSTGEN_EXECUTABLE={project.instgen}")
        assert seen[-1] == outcome(clean), forms
    assert len({str(each) for each in seen}) >= len(LINES)


def test_a_header_that_appears_or_that_no_unit_includes_counts_too(project):
    fold = {"name": "fold", "when": "N == 2 && sizeof('config') == 1", "use": {"N": 1}}
    project.write({"demo.json": spec_with(include=["value.hpp", "@N@.hpp"], rules=[fold]), "value.hpp": HEADER,
                   **{f"{n}.hpp": "typedef char config;" for n in (1, 2, 3)}})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)")
    assert project.ask(2) == 401
    project.write({"2.hpp": '#if __has_include("more/on.hpp")\ntypedef char config;\n'
                            "#else\ntypedef int config;\n#endif\n"})
    assert project.ask(2) == 402
    project.write({"more/on.hpp": ""})
    assert project.ask(2) == 401
