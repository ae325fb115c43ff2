"""Deferred kernels at run time, with the real nvJitLink and a mock CUDA runtime."""

import json
import shutil
from collections import Counter

import pytest

from deferred_objects import defer, entries, profile, sections
from jit_program import STRICT
from support import ROOT, needs_nvcc, run, write

pytestmark = needs_nvcc

SOURCES = ROOT / "tests/cuda/deferred"
ARCHITECTURES = ["-gencode=arch=compute_80,code=[sm_80,compute_80]", "-gencode=arch=compute_90,code=sm_90"]
KERNELS = """\
extern "C" __global__ void k(int *x) { *x = BIAS; }
extern "C" __global__ void k1(int *x) { *x = 1; }
template <int N> __global__ void shared(int *x) { *x = N; }
static void (*const kernels[])(int *) = {k, k1, shared<2>};
extern "C" const void *address(int n) { return (const void *)kernels[n]; }
extern "C" void launch(int n) { kernels[n]<<<1, 1>>>(nullptr); }
extern "C" void configure(int n) { cudaFuncSetAttribute(kernels[n], cudaFuncAttributeMaxDynamicSharedMemorySize, 1); }
"""
SHARED = "_Z6sharedILi2EEvPi"
NO_LINKER = {"INSTGEN_NVJITLINK": "/no/such/file"}


@pytest.fixture(scope="module")
def folder(instgen, tmp_path_factory):
    path = tmp_path_factory.mktemp("deferred")
    instgen("defer", "--runtime", path)
    run("cc", "-std=c11", "-D_GNU_SOURCE", *STRICT, "-shared", "-fPIC", SOURCES / "mock.c", "-o", path / "libmock.so")
    run("cc", "-std=c11", *STRICT, "-g", "-fPIC", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-c",
        path / "instgen_defer.c", "-o", path / "runtime.o")
    run("cc", *STRICT, "-I", path, "-c", "-x", "c", SOURCES / "steps.c.in", "-o", path / "steps.o")
    return path


@pytest.fixture(scope="module")
def build(instgen, folder):
    def build_program(name, *options, flags=("-DBIAS=0",), more=(), library=False):
        unit = defer(instgen, folder, KERNELS, *ARCHITECTURES, "-Xcompiler=-fPIC", *flags, options=options,
                     name=name, env={"INSTGEN_JIT_CACHE": "off"}).path
        run("c++", *(["-shared"] if library else ["-rdynamic", folder / "steps.o"]), *more, unit, folder / "runtime.o",
            folder / "libmock.so", "-fsanitize=address,undefined", "-pthread", "-ldl", "-o", folder / name)
        return folder / name
    return build_program


@pytest.fixture(scope="module")
def program(build):
    return build("plain", flags=("-DBIAS=0", "--static-global-template-stub=false"))


@pytest.fixture
def take(program, tmp_path):
    """Runs steps on an sm_90, with a cache of this test's own. Gives the lines, with stderr in `said`."""
    class Lines(list):
        said = ""

    def take_steps(steps, program=program, **env):
        result = run(program, *steps.split(), env={
            "MOCK_GPUS": "90", "INSTGEN_JIT_CACHE": tmp_path / "cache", "ASAN_OPTIONS": "detect_leaks=0", **env})
        lines = Lines(result.stdout.splitlines())
        lines.said = result.stderr
        return lines
    return take_steps


def test_a_kernel_is_linked_at_its_first_use_and_then_comes_from_the_cache(take):
    cold = take("count launch=0 launch=0 launch=0 count", INSTGEN_JIT_LOG=1)
    assert cold == ["0 linked, 0 hits, 0 registered", *["k sm_90"] * 3, "1 linked, 0 hits, 1 registered"]
    assert cold.said.startswith("instgen: nvJitLink starts on k for sm_90\ninstgen: nvJitLink ends after ")
    for env in {}, NO_LINKER, {"INSTGEN_JIT": "cache"}:
        warm = take("launch=0 count", INSTGEN_JIT_TIMING=1, **env)
        assert warm == ["k sm_90", "0 linked, 1 hits, 1 registered"] and "linker         0" in warm.said


def test_threads_link_each_kernel_once(take):
    lines = take("threads count")
    assert Counter(lines) == {"k sm_90": 8, "k1 sm_90": 8, f"{SHARED} sm_90": 8, "3 linked, 0 hits, 3 registered": 1}


@pytest.mark.parametrize("gpus, steps, lines", [
    ("90,86,80,90", "launch=1 device=1 launch=1", ["k1 sm_90 sm_80 sm_80"] * 2),
    ("120", "launch=1", ["k1 sm_120"]), ("990", "launch=1", ["k1 compute_80"]),
    ("75,90", "launch=1 device=1 launch=1", ["error 98", "k1 sm_90"]),
    ("", "launch=1 load=1 count", ["error 35", "0 linked, 0 hits, 0 registered"])])
def test_a_kernel_has_code_for_every_gpu(take, gpus, steps, lines):
    taken = take(steps, MOCK_GPUS=gpus)
    assert taken == lines
    assert ("no image for this GPU (sm_75): it was compiled for sm_80 compute_80 sm_90" in taken.said) == ("75" in gpus)


def test_code_that_instgen_did_not_see_fails_until_the_kernel_is_loaded(take):
    assert take("foreign=1 load=1 foreign=1") == ["error 98", "k1 sm_90"]


@pytest.mark.parametrize("env, cause", [
    (NO_LINKER, "nvJitLink (/no/such/file) was not found; install it, or name its file in INSTGEN_NVJITLINK"),
    ({"INSTGEN_NVJITLINK": __file__}, "nvJitLink cannot be used: "),
    ({"INSTGEN_JIT": "cache"}, "it is not in the cache"), ({"INSTGEN_JIT": "off"}, "compilation is forbidden")])
def test_a_kernel_that_cannot_be_had_is_an_error_with_one_message(take, env, cause):
    lines = take("launch=2 configure=2 load=2 why", **env)
    assert lines[:3] == ["error 98", "error 98", "status 6"] and lines.said == f"instgen: {lines[3]}\n"
    assert lines[3].startswith("the deferred kernel void shared<2>(int*) of plain.cu cannot run: ")
    assert cause in lines[3]


def test_a_failure_is_not_final(take):
    assert take("limit=2 launch=0 limit=0 launch=0") == ["error 98", "k sm_90"]


def test_an_older_linker_is_refused_unless_the_cache_is_filled(take, tmp_path):
    source = write(tmp_path / "old.c", "int nvJitLinkVersion(unsigned *a, unsigned *b) { *a = 12, *b = 4; return 0; }")
    run("cc", "-shared", source, "-o", tmp_path / "old.so")
    lines = take("launch=0", INSTGEN_NVJITLINK=tmp_path / "old.so")
    assert lines == ["error 98"] and "nvJitLink 12.4 (" in lines.said and "cannot read the code of CUDA" in lines.said
    take("launch=0")
    assert take("launch=0", INSTGEN_NVJITLINK=tmp_path / "old.so") == ["k sm_90"]


def test_a_damaged_cache_is_never_loaded(take, tmp_path):
    take("launch=0")
    kernel, = [path for path in (tmp_path / "cache").iterdir() if path.stat().st_size > 1000]
    write(kernel, kernel.read_bytes()[:-1] + b"\x01")
    refused = take("launch=0", INSTGEN_JIT="cache")
    assert refused == ["error 98"] and "it is damaged in the cache" in refused.said
    assert take("launch=0 count") == ["k sm_90", "1 linked, 0 hits, 1 registered"]


def test_damaged_ir_gives_the_linkers_log(take, program, tmp_path):
    content = program.read_bytes()
    record = sections(content)[".instgen_deferred"]
    write(tmp_path / "damaged", content.replace(record, record[:-600] + bytes(600))).chmod(0o755)
    lines = take("launch=0", tmp_path / "damaged")
    assert lines == ["error 98"] and "nvJitLink failed with error" in lines.said


def test_a_recording_is_prelinked_and_stripped(instgen, take, build, tmp_path):
    path = tmp_path / "run.profile"
    take("launch=0 " * 40 + "configure=2", INSTGEN_PROFILE=path)
    calls = Counter()
    for line in map(json.loads, path.read_text().splitlines()):
        calls[line["spec"], line["row"]["kernel"]] += line["calls"]
    assert calls == {("instgen_defer", "k"): 40, ("instgen_defer", SHARED): 1}
    shutil.rmtree(tmp_path / "cache")

    prelinked = build("prelinked", "--profile", path, "--coverage", "90%")
    assert take("launch=0 launch=2", prelinked, INSTGEN_JIT="off") == ["k sm_80 sm_90", "error 98"]
    assert take("launch=0", prelinked, MOCK_GPUS="90,120") == ["k sm_80 sm_90 sm_120"]
    assert instgen("precompile", prelinked, "--arch", "90", env={"INSTGEN_JIT_CACHE": tmp_path / "cache"}).stdout == (
        "prelinked: sm_90: 2 compiled, 0 cached already, 1 prelinked\n")

    stripped = build("stripped", "--profile", path, "--strip")
    lines = take("launch=0 configure=2 launch=1", stripped, MOCK_GPUS="120", **NO_LINKER)
    assert lines == ["k sm_80 compute_80 sm_90", "error 98"]
    assert "kernel k1 of stripped.cu cannot run: the build was stripped" in lines.said


def test_warming_up_fills_the_cache_with_no_gpu(take, tmp_path):
    path = profile(tmp_path / "p", k=1)
    assert take(f"warm={path} count warm count", MOCK_GPUS="") == [
        "1 linked, 0 hits, 0 registered", "3 linked, 1 hits, 0 registered"]
    assert take("threads count", INSTGEN_JIT="cache")[-1] == "0 linked, 3 hits, 3 registered"
    assert take("warm=none why")[:2] == ["status 8", "cannot link the deferred kernels: cannot read the profile none"]
    lines = take("warm why", INSTGEN_JIT_CACHE="off", **NO_LINKER)
    assert lines[0] == "status 6" and "was not found" in lines[1]


def test_two_libraries_keep_their_own_kernels_and_leave_nothing_behind(take, build, tmp_path):
    codes = set()
    for bias in 5, 6:
        library = build(f"library{bias}", flags=[f"-DBIAS={bias}"], library=True,
                        more=["-Wl,-Bsymbolic-functions"])
        assert take(f"launch=0 open={library} count warm count close count", MOCK_DUMP=tmp_path / "dump",
                    INSTGEN_JIT_CACHE="off") == [
            "k sm_90", "k sm_90", "2 linked, 0 hits, 2 registered", "8 linked, 0 hits, 2 registered",
            "4 linked, 0 hits, 1 registered"]
        codes.add(sections(entries((tmp_path / "dump").read_bytes())[0][1])[".text.k"])
    assert len(codes) == 2
    assert take(f"warm-and-open={library} launch=1") == ["k1 sm_90"]


def test_a_stub_that_a_whole_unit_shares_runs_without_a_linker(take, build, folder):
    source = "template <int N> __global__ void shared(int *x) { *x = N; }\ntemplate __global__ void shared<2>(int *);\n"
    weak = "--static-global-template-stub=false"
    run("nvcc", weak, "-arch=sm_90", "-c", write(folder / "whole.cu", source), "-o", folder / "whole.o")
    lines = take("configure=2 launch=2", build("mixed", flags=["-DBIAS=0", weak], more=[folder / "whole.o"]),
                 **NO_LINKER)
    assert lines == [f"{SHARED} sm_90 compute_90"] and not lines.said


@pytest.mark.parametrize("compiler", [["c++", "-std=c++11", "-x", "c++", *STRICT],
                                      ["nvcc", "-x", "cu", "-Werror=all-warnings"]])
def test_the_runtime_compiles_in_each_language_and_twice_into_one_program(folder, program, compiler):
    run(*compiler, "-c", folder / "instgen_defer.c", "-o", folder / "again.o")
    run("c++", folder / "again.o", folder / "runtime.o", folder / "steps.o", folder / "plain.o", folder / "libmock.so",
        "-fsanitize=address,undefined", "-o", folder / "twice")
    env = {"MOCK_GPUS": "90", "ASAN_OPTIONS": "detect_leaks=0"}
    assert run(folder / "twice", "launch=0", env=env).stdout == "k sm_90\n"
