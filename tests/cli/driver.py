"""Compiles a generated "c++" spec with a small C program, and puts requests to its table."""

import json
from dataclasses import dataclass

from support import run, write

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
OK, UNKNOWN_VALUE, INVALID, OMITTED = range(4)
BUILT, SERVED = 1, 2

# Each request is put twice, since a first call takes another way through the table.
PROGRAM = """\
#include "{name}.h"
#include <stdio.h>
#include <string.h>

static const {name}_key requests[] = {{{requests}}};

int main(void) {{
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {{
        const {name}_key *key = &requests[i];
        {name}_key actual = {{0}};
        instgen_entry first, entry;
        char text[4096], cut[8];
        instgen_status status = {name}_find(key, &first);
        size_t length = {name}_explain(key, text, sizeof text);
        if ({name}_find(key, &entry) != status || {name}_resolve(key, &actual) != status ||
            entry.function != first.function || entry.origin != first.origin ||
            (status != INSTGEN_OK) != !entry.name || length != strlen(text) ||
            {name}_explain(key, NULL, 0) != length || {name}_explain(key, cut, sizeof cut) != length ||
            strlen(cut) != sizeof cut - 1)
            return printf("the calls disagree on %s\\n", text) > 0;
        printf("%d\\t%d\\t%ld\\t%s\\t", status, entry.origin,
               entry.function ? ((long (*)(void))entry.function)() : 0L, entry.name ? entry.name : "");
{fields}
        printf("\\t%s\\n", text);
    }}
    return 0;
}}
"""


@dataclass
class Answer:
    status: int
    origin: int
    result: int  # of the function, which takes nothing and returns a long
    name: str
    actual: list  # the value of each expression in `show`
    text: str


def ask(folder, name, requests, show=(), flags=()):
    """Builds the output in `folder`. A request maps fields to C expressions; `show` lists
    expressions over the resolved key `actual`."""
    keys = ",\n".join("{" + ", ".join(f".{field} = {c_text(value)}" for field, value in key.items()) + "}"
                      for key in requests)
    fields = "\n".join(f'        printf("%lld ", (long long)({text}));' for text in show)
    main = write(folder / "main.c", PROGRAM.format(name=name, requests=keys, fields=fields))
    sources = [folder / line for line in (folder / f"{name}.sources").read_text().splitlines()]
    run("gcc", "-std=c11", "-c", *WARNINGS, *flags, main, *(s for s in sources if s.suffix == ".c"),
        cwd=folder)
    run("g++", *WARNINGS, *flags, f"-I{folder.parent}", *folder.glob("*.o"),
        *(s for s in sources if s.suffix == ".cpp"), "-o", folder / "main")
    lines = [line.split("\t") for line in run(folder / "main").stdout.splitlines()]
    assert len(lines) == len(requests)
    return [Answer(int(status), int(origin), int(result), spelling, list(map(int, actual.split())), text)
            for status, origin, result, spelling, actual, text in lines]


def c_text(value):
    return value if isinstance(value, str) else json.dumps(value)


def host_spec(**members):
    """A "c++" spec called demo, over the header code.hpp."""
    return {"version": 1, "name": "demo", "language": "c++", "include": ["code.hpp"], **members}
