"""The header report. Only counts and the order that they force are asserted, never a time."""

import json

import pytest

from support import write

GUARD = "#pragma once\n"


@pytest.fixture
def spec(tmp_path):
    write(tmp_path / "kernel.hpp", '#include "math.hpp"\n#include "logger.hpp"\n'
          "template <int N> int f() { return N; }\n")
    write(tmp_path / "math.hpp", GUARD + '#include "common.hpp"\n')
    write(tmp_path / "logger.hpp", GUARD + '#include "common.hpp"\n#include <format/all.hpp>\n')
    write(tmp_path / "common.hpp", GUARD + '#include "math.hpp"\nint common();\n')
    write(tmp_path / "system/format/all.hpp", "#include <format/inner.hpp>\n")
    write(tmp_path / "system/format/inner.hpp",
          "".join(f"inline int format{i}(int x) {{ return x * {i}; }}\n" for i in range(3000)))
    write(tmp_path / "extra.hpp", "int extra();\n")
    return write(tmp_path / "demo.json", {
        "version": 1, "name": "demo", "language": "c++", "include": ["kernel.hpp"],
        "function": "f<@N@>", "axes": [{"name": "N", "range": [1, 3]}],
        "rules": [{"name": "extra", "when": "N == 3", "include": ["extra.hpp"]}]})


def report(instgen, spec, *options):
    return instgen("headers", spec, "--clang-arg", f"-isystem{spec.parent}/system", *options).stdout


def test_each_include_is_charged_with_the_files_that_only_it_brings(instgen, spec):
    plain, extra = json.loads(report(instgen, spec, "--json"))["groups"]
    assert (plain["rows"], plain["files"], extra["rows"], extra["files"]) == (2, 6, 1, 7)
    includes = {item["path"].rpartition("/")[2]: item for item in plain["includes"]}
    assert {name: item["saved_files"] for name, item in includes.items()} == {
        "kernel.hpp": 6, "logger.hpp": 3, "all.hpp": 2, "math.hpp": 1, "common.hpp": 1}
    order = list(includes)
    assert order.index("kernel.hpp") < order.index("logger.hpp") < order.index("all.hpp")
    times = [item["saved_ms"] for item in plain["includes"]]
    assert times == sorted(times, reverse=True)
    assert all(item["saved_ms"] <= item["alone_ms"] <= plain["ms"] for item in plain["includes"])
    assert includes["all.hpp"]["saved_ms"] > 0
    assert includes["kernel.hpp"]["from"] == [str(spec)]
    assert includes["common.hpp"]["from"] == [f"{spec.parent}/math.hpp:2:1",
                                              f"{spec.parent}/logger.hpp:2:1"]


def test_the_text_names_each_include_and_where_it_stands(instgen, spec):
    text = report(instgen, spec, "--only", "N == 1", "--top", "4")
    assert text.startswith('demo: a unit that includes "kernel.hpp" (1 row)\n')
    assert f'"logger.hpp" from {spec.parent}/kernel.hpp:2:1\n' in text
    assert text.endswith("and 1 more, which --top lists\n")
