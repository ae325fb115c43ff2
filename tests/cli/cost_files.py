"""A spec and a cost file that the tests of packing and calibration share."""

import json

from support import write

SPEC = {
    "version": 1, "name": "demo", "language": "c++", "include": ["code.hpp"],
    "function": "f<@A@, @B@>",
    "axes": [{"name": "A", "range": [1, 8]}, {"name": "B", "range": [1, 5]}],
}
HEADER = "template <int A, int B> int f() { return A * B; }\n"


def table(unit, row, factors=None, rows=None):
    """One table of a cost file."""
    return {"units": {"code.hpp": unit}, "row": row, "factors": factors or {}, "rows": rows or {}}


def cost_file(slowdown=None, **tables):
    return {"version": 1, "name": "demo", "slowdown": slowdown or {}, "costs": tables}


class Demo:
    """The spec in a folder, with the commands that read it."""

    def __init__(self, folder, instgen):
        self.folder, self.instgen = folder, instgen
        self.out, self.costs = folder / "out", folder / "costs.json"
        write(folder / "code.hpp", HEADER)
        self.edit()

    def edit(self, **changes):
        spec = {key: value for key, value in {**SPEC, **changes}.items() if value is not None}
        write(self.folder / "demo.json", spec)

    def price(self, slowdown=None, **tables):
        """Writes a cost file, and returns the options that name it."""
        return "--costs", write(self.costs, cost_file(slowdown, **tables))

    def run(self, command, *options, **settings):
        return self.instgen(command, "demo.json", "--no-clang", *options, cwd=self.folder, **settings)

    def plan(self, *options):
        return json.loads(self.run("plan", "--json", *options).stdout)

    def predict(self, *options):
        return self.plan(*options)["prediction"]

    def generate(self, *options):
        """Generates, and returns the names of the rows in each unit, by file."""
        self.run("generate", "-o", self.out, *options)
        return {path.name: [line[3:-3] for line in path.read_text().splitlines()
                            if line.startswith("/* A=")]
                for path in sorted(self.out.glob("demo_u*"))}
