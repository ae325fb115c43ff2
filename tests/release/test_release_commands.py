"""Every command and flag of release 0.1, and the environment variables that the generator reads."""

import json
import os
import platform
import shlex
import shutil
from pathlib import Path

import pytest

from cli.fake_binaries import code, fatbin_of, host_object, manifest, ninja_log, scan
from support import needs_nvcc, write

SUMMED = "summed.json -I include -D OFFSET=100 --clang-arg -DFROM_CLANG_ARGS"
KERNEL = "painter.json --arch 90 --jit --jit-flag=-DFROM_JIT_FLAGS --mode device"


@pytest.fixture
def command(instgen, specs):
    """Runs a command line, and returns its standard output."""
    return lambda line, **options: instgen(*shlex.split(line), **options).stdout


@pytest.fixture
def plan(command):
    return lambda line, **options: json.loads(command(f"plan {line} --json", **options))


def test_help_and_version(command):
    assert command("--version").startswith("instgen ")
    assert "generate" in command("--help") and command("-h") == command("--help") == command("help")
    assert "--units" in command("plan --help") and command("plan -h") == command("help plan") == command("plan --help")


READERS = ["plan", "explain", "generate -o out", "check", "headers", "calibrate -o new.json --sample 1"]


@pytest.mark.parametrize("reader", READERS)
def test_each_reader_of_a_spec_takes_the_shared_options(command, reader):
    flag = "--flag -DFROM_THE_COMPILER" * reader.startswith("calibrate")
    line = (f"{reader} {flag} {SUMMED} {'A=10 B=1' * (reader == 'explain')} --only 'B < 3' --profile summed.profile "
            "--coverage 99% --export --units 2 --jobs 2 --memory 4G --costs summed.costs.json --split A "
            "--layout layout.json --rebalance --mode objects --std c++14 --compiler c++ --cache facts")
    assert command(line)
    if reader in ["check", "headers"]:  # libclang is their whole job
        command(f"{line} --no-clang", status=2)
    else:
        assert command(f"{line} --no-clang")


@needs_nvcc
@pytest.mark.parametrize("reader", READERS)
def test_each_reader_of_a_spec_takes_the_options_for_cuda(command, reader):
    toolkit = Path(shutil.which("nvcc")).resolve().parent.parent
    quick = "--no-clang" * (reader in ["plan", "explain"])
    assert command(f"{reader} {KERNEL} {'T=int N=1' * (reader == 'explain')} --only 'N == 1' --bundle-toolkit "
                   f"--cuda-path '{toolkit}' {quick}")


@pytest.mark.parametrize("options, built, units", [
    ("--only 'A == 10' --units 1", 3, 1), ("--profile summed.profile --units=1", 3, 1),
    ("--profile summed.profile --coverage 0.9 --units 1", 2, 1), ("--split A,B", 6, 6), ("--split rows", 6, 6),
    ("--costs summed.costs.json --jobs 3", 6, 3), ("--costs summed.costs.json --jobs 3 --memory 2G", 6, 2)])
def test_selecting_and_packing(plan, options, built, units):
    found = plan(f"{SUMMED} {options}")
    assert (found["counts"]["built"], len(found["units"])) == (built, units)


def test_the_keys_of_a_spec(command, plan):
    def reaches(request):
        answer = json.loads(command(f"explain every_key.json {request} N=1 --json"))
        return answer["state"], *list(answer.get("target", answer["key"]).values())[:3]

    assert reaches("T=float Step=12 K=100") == ("built", "float", "2", "0")
    assert reaches("T=int Step=12 K=9") == ("served", "int", "4", "8")
    assert plan("every_key.json")["counts"]["built"] == 12 and plan("every_key.json -DWIDE")["counts"]["built"] == 15
    command("generate every_key.json -o out --split T")
    assert " of_float_2_32; // @\n" in "".join(path.read_text() for path in Path("out").glob("*.cpp"))
    assert [row["state"] for row in plan("overloaded.json --rows")["rows"]] == ["built", "served"]


def test_layout(command, plan):
    command(f"generate {SUMMED} -o out --layout layout.json --costs cheap_rows.costs.json --jobs 3")
    again = f"{SUMMED} --layout layout.json --costs summed.costs.json --jobs 3"
    assert [len(plan(line)["units"]) for line in [again, f"{again} --rebalance"]] == [1, 3]


def test_what_libclang_is_told(command, plan, specs):
    def holds(condition, options, **variables):
        return plan(f"{SUMMED} --only '{condition} || A == 10' {options}", env=variables)["counts"]["built"] == 6

    assert holds("macro(OFFSET) == 100", "") and holds("defined(SET)", "-DSET") and not holds("defined(SET)", "")
    assert holds("macro(__cplusplus) == 201703", "") and holds("macro(__cplusplus) == 202002", "--std 20")
    command(f"plan {SUMMED} --compiler absent-compiler", status=2)
    for variable in ["CPATH", "CPLUS_INCLUDE_PATH"]:
        assert plan(SUMMED.replace("-I include", ""), env={variable: specs / "include"})["counts"]["built"] == 6
    command(f"plan {SUMMED} --cache empty", env={"INSTGEN_LIBCLANG": specs / "absent.so"}, status=2)


def test_where_facts_are_kept(command, specs):
    for option, variables, folder in [("--cache a", {}, "a"), ("", {"XDG_CACHE_HOME": specs / "b"}, "b/instgen"),
                                      ("", {"XDG_CACHE_HOME": "", "HOME": specs / "c"}, "c/.cache/instgen")]:
        command(f"plan {SUMMED} {option}", env=variables)
        assert os.listdir(folder)


def test_where_the_toolkit_is(instgen, specs):
    """The toolkit that is named lacks most headers, so a failed parse shows that it was taken."""
    for header in ["cuda_runtime.h", "cuda_runtime_api.h"]:
        write(specs / "toolkit/include" / header, "")

    def takes_it(*option, **variables):
        return "cannot parse" in instgen("plan", "painter.json", "--arch=90", *option, status=None,
                                         env={"PATH": "", "CUDA_PATH": "", "CUDA_HOME": "", **variables}).stderr

    assert takes_it("--cuda-path", "toolkit") and takes_it(CUDA_PATH="toolkit") and takes_it(CUDA_HOME="toolkit")
    assert not takes_it()


def test_generate(command):
    line = f"generate {SUMMED} -o out"
    assert "summed.h" in command(f"{line} --check", status=1) and not Path("out/summed.h").exists()
    command(f"{line} --depfile rule.d")
    command(f"{line} --check")
    target, prerequisites = Path("rule.d").read_text().split(":", 1)
    assert target.endswith("out/summed.sources") and "summed.json" in prerequisites
    command(f"{line} --check --export", status=1)


@needs_nvcc
def test_device_mode_without_cmake(command, instgen):
    command(f"generate {KERNEL} -o out --only 'N == 1' --units 1 --bundle-list bundle.txt")
    assert "paint.cuh" in Path("bundle.txt").read_text()
    # The compile command keeps a copy of its fatbin, for the other form of `embed`.
    compiler = write(Path("compile").absolute(), '#!/bin/sh\nnvcc "$@" && cp unit.o unit.fatbin\n')
    compiler.chmod(0o755)
    warned = instgen("embed", "--", compiler, *"-arch=sm_90 -I. -c -fatbin out/painter_u000.cu -o unit.o".split())
    assert "painted" in warned.stderr
    for machine, number in [("x86_64", 62), ("aarch64", 183)]:
        quiet = instgen("embed", "unit.fatbin", "-o", f"{machine}.o", "--machine", machine, "--private-variables")
        assert not quiet.stderr and Path(f"{machine}.o").read_bytes()[18] == number
    assert Path("unit.o").read_bytes() == Path(f"{platform.machine()}.o").read_bytes()
    command("embed -- sh -c 'exit 7' -o unit.o", status=7)


def test_reports(command):
    assert "Negate=true" in command("plan coded.json --rows") and "Negate=true" not in command("plan coded.json")
    write(Path("old.json"), Path("boxed.json").read_text().replace("[1, 3]", "[1, 1]"))
    assert "|" in command("plan boxed.json --diff old.json --markdown --rows")
    write(Path("all.json"), Path("boxed.json").read_text().replace("[1, 3]", "[1, 14]").replace("true", "false"))
    assert "T=int, N=14" in command("check all.json --rows", status=1)
    assert "T=int, N=14" not in command("check all.json", status=1)
    write(Path("code.hpp"), "#include <climits>\n#include <cstddef>\n" + Path("code.hpp").read_text())
    assert command("headers coded.json --top 1").count(" from ") == 1 < command("headers coded.json").count(" from ")


def test_calibrate(command, specs):
    line = f"calibrate {SUMMED} -o new.json --sample all"
    command(line, status=2)
    command(f"{line} --flag=-DFROM_THE_COMPILER")
    command(f"generate {SUMMED} -o build/out --units 1")
    write(specs / "build/out/summed_u000.cpp.o", "")
    write(specs / "build/.ninja_log", ninja_log([(0, 60000, "out/summed_u000.cpp.o")]))
    command(f"calibrate {SUMMED} -o new.json --from build --cores 1")
    [unit] = json.loads(command(f"plan {SUMMED} --costs new.json --units 1 --json"))["units"]
    assert unit["seconds"] > 10


def test_profile(command):
    command("profile summed.profile summed.profile -o sum.profile")
    assert sorted(json.loads(line)["calls"] for line in Path("sum.profile").read_text().splitlines()) == [10, 70, 120]
    assert "120" in command("profile sum.profile")


def test_init(command):
    write(Path("include/two.hpp"), "template <class T> void f(T);\n#if SET\ntemplate <int N> void f();\n#endif\n")
    spec = json.loads(command("init two.hpp f --overload 2 --language c++ -I include -D SET --std 14 --compiler c++ "
                              "--clang-arg -DOTHER --cache facts --arch 90 --cuda-path /"))
    assert (spec["language"], spec["function"]) == ("c++", "f<@N@>")


@pytest.mark.parametrize("option, kind", [
    ("--kernel 'f<@type@, @n@>'", "kernel"), ("--class 'f<@type@, @n@>'", "class"),
    ("--function 'f<@type@, @n@>'", "function"), ("--input matrix.cpp.in", "text")])
def test_convert(command, plan, option, kind):
    language = "cuda" if kind == "kernel" else "c++"
    command(f"convert matrix.json {option} --include code.hpp --language {language} --name mine -o mine.json")
    info = json.loads(command("info mine.json"))
    assert (info["name"], info["kind"], info["language"]) == ("mine", kind, language)
    assert plan("mine.json --no-clang")["counts"]["built"] == 2 and "code.hpp" in Path("mine.json").read_text()


def test_matrix(command):
    assert json.loads(command("matrix matrix.json")) == [{"n": "1", "tag": "f", "type": "float"},
                                                         {"n": "1", "tag": "i", "type": "int"}]
    assert command("matrix matrix.json --item-format '@tag@@x@' --glue + -D x=2").strip() == "f2+i2"
    line = "matrix matrix.json --input matrix.cpp.in --output-format '@tag@.cpp' -o out"
    assert [Path(path).name for path in command(line).splitlines()] == ["f.cpp", "i.cpp"]
    write(Path("matrix.json"), {"n": "1", "type": "char", "tag": "c"})
    for option, left in [("--keep-stale", ["c", "f", "i"]), ("", ["c"])]:
        command(f"{line} {option}")
        assert sorted(path.stem for path in Path("out").glob("*.cpp")) == left


def test_audit(command):
    kernels = {scan("float", 4): code(1), scan("float", 5): code(2), "_Z5otherILi77EEvv": code(3, 256),
               "_Z5otherILi78EEvv": code(4, 256)}
    write(Path("a.o"), host_object(fatbin_of(kernels, (80, 90)), functions={"_Z4hostIiEvv": code(5)}))
    write(Path("b.o"), host_object(fatbin_of({scan("float", 4): code(1)})))
    write(Path("spec"), manifest(["float"], [4, 5]))
    write(Path(".ninja_log"), ninja_log([(0, 1000, "a.o")]))
    assert "sm_80" in command("audit a.o") and "sm_80" not in command("audit a.o --arch 90")
    assert "other" not in command("audit a.o --top 1") and "77" in command("audit a.o --top 1 --template other")
    command("audit a.o .ninja_log --manifest spec --csv a.csv --markdown a.md --html a.html --trace a.trace")
    assert all("PqBits" in Path(name).read_text() for name in ["a.csv", "a.md", "a.html"])
    assert "a.o" in Path("a.trace").read_text() and "scan" in command("audit a.o --csv -")
    command("audit b.o --save-baseline sizes.json")
    for budget, enough in [("--max-kernels", 9), ("--max-bytes", "1M"), ("--max-code-bytes", "1M"),
                           ("--max-host-bytes", "1K"), ("--max-duplicates", 1), ("--max-growth", "1M")]:
        command(f"audit a.o b.o --baseline sizes.json {budget} {enough}")
        command(f"audit a.o b.o --baseline sizes.json {budget} 0", status=1)
    command("audit a.o --baseline sizes.json --max-growth 5%", status=1)
