"""scripts/lint.sh holds the #include lines of generator/ to the Layers table of generator/README.md."""

import shutil
import sys

import pytest

from support import ROOT, needs_program, run, write

PAGE = """\
## Layers

| Folder of `generator/` | Job | Uses |
|---|---|---|
| `runtime/` | Pasted into tables, as `table/` is | Nothing |
| `base/` | Strings | Nothing |
| `probe/` | Questions | `base/` |
| `spec/` | Specs | `base/` |
| `plan/` | Rows | `spec/`, `probe/question.h` |
| `emit/` | Files | `plan/` |
| `cli/` | Commands | All |

## Glossary

| `other/` | No layer | `cli/` |
"""
TABLE = "the Layers table of generator/README.md"
SYSTEM = "is not ISO C; reach the operating system through base/os.h"


@pytest.fixture
def tree(tmp_path):
    write(tmp_path / "generator/README.md", PAGE)
    for header in ["base/text.h", "probe/probe.h", "probe/question.h", "plan/plan.h", "cli/command.h",
                   "runtime/common.h", "runtime/table/match.h", "runtime/nvrtc/compile.h"]:
        write(tmp_path / "generator" / header, "")
    write(tmp_path / "generator/runtime/all.h", '#include "runtime/table/match.h"\n')
    return tmp_path


def layers(tree, status):
    return run(sys.executable, ROOT / "scripts/layers.py", cwd=tree, status=status).stderr


def test_what_is_allowed(tree):
    for name, headers in {"emit/a.c": ['"base/text.h"', '"probe/question.h"', "<stdio.h>", "<jansson.h>"],
                          "cli/commands/a.c": ['"probe/probe.h"', '"cli/command.h"'],
                          "base/os_posix.c": ["<unistd.h>"], "probe/clang/a.c": ["<clang-c/Index.h>"],
                          "runtime/load/a.h": ['"runtime/common.h"', "<dlfcn.h>"]}.items():
        write(tree / "generator" / name, "".join(f"#include {header}\n" for header in headers))
    assert layers(tree, 0) == ""


@pytest.mark.parametrize("name, line, message", [
    ("emit/a.c", '#include "cli/command.h"', f"emit/ may not include cli/command.h; see {TABLE}"),
    ("spec/a.h", "  #  include <plan/plan.h>", f"spec/ may not include plan/plan.h; see {TABLE}"),
    ("base/a.c", '#include "../plan/plan.h"', f"base/ may not include plan/plan.h; see {TABLE}"),
    ("emit/a.c", '#include "probe/probe.h"', f"emit/ may not include probe/probe.h; see {TABLE}"),
    ("runtime/a.h", '#include "base/text.h"', f"runtime/ may not include base/text.h; see {TABLE}"),
    ("base/file.c", "#include <sys/stat.h>", f"sys/stat.h {SYSTEM}"),
    ("cli/a.c", '#include "unistd.h"', f"unistd.h {SYSTEM}"),
    ("probe/a.c", "#include <clang-c/Index.h>", "only probe/clang/ may include clang-c/Index.h"),
    ("runtime/load/a.h", '#include "runtime/nvrtc/compile.h"', "runtime/load/ may not include runtime/nvrtc/compile.h"),
    ("runtime/load/a.h", '#include "runtime/all.h"',
     "runtime/load/ may not include runtime/all.h, which leads to runtime/table/match.h")])
def test_what_is_not(tree, name, line, message):
    write(tree / "generator" / name, f"/* A file. */\n{line}\n")
    assert layers(tree, 1) == f"generator/{name}:2: {message}\n"


def test_a_folder_needs_a_row(tree):
    write(tree / "generator/other/a.c", "")
    assert layers(tree, 1) == f"generator/other/a.c: its folder has no row in {TABLE}\n"


@pytest.mark.parametrize("uses, message", [
    ("`emit/`", "has a circle"), ("`cli/`", "has a circle"), ("`plan/plan.h`", "has a circle"),
    ("`absent/`", "spec/ uses absent/, which has no row")])
def test_the_table_must_be_sound(tree, uses, message):
    write(tree / "generator/README.md", PAGE.replace("| Specs | `base/`", f"| Specs | {uses}"))
    assert message in layers(tree, 1)


@needs_program("clang-format")
def test_the_lint_fails_with_it(tree):
    shutil.copytree(ROOT / "scripts", tree / "scripts")
    write(tree / "generator/base/text.h", "#include <unistd.h>\n")
    for file in ["generator/base/text.h", "generator/README.md"]:
        assert run(tree / "scripts/lint.sh", file, status=1).stderr.endswith("problems found by: layers\n")
