"""Run-time compilation up to the cubin and the cache, with no GPU."""

import os
import resource
import shutil
import signal
import stat

import pytest

import jit_program as jit
from support import needs_nvcc, run, write

pytestmark = needs_nvcc

FILES = {"demo.json": jit.SPEC, "fill.cuh": jit.HEADER}
LOAD_FAILED, UNAVAILABLE, FAILED = "5 0 ", "6 0 ", "7 0 "
NO_NVRTC = {"INSTGEN_NVRTC": "/nowhere/libnvrtc.so"}


def kernel(n, target="sm_90"):
    """What find=N prints: OK, the origin jit, and the mock's handle."""
    return f"0 3 {target} _Z4fillILi{n}EEvPi"


def stats(compiled=0, failed=0, hits=0, loads=0, nvrtc=None):
    nvrtc = compiled + failed > 0 if nvrtc is None else nvrtc
    return f"compiled {compiled} failed {failed} hits {hits} loads {loads} nvrtc {int(nvrtc)}"


@pytest.fixture(scope="module")
def program(instgen, tmp_path_factory):
    """Its sources are gone by the time that it runs."""
    folder = tmp_path_factory.mktemp("jit")
    jit.generate(instgen, folder / "tree", FILES, "-DBIAS=17", "--no-clang")
    built = shutil.copy(jit.link(folder / "tree", "-fsanitize=address,undefined",
                                 "-fno-sanitize-recover=all"), folder)
    shutil.rmtree(folder / "tree")
    return built


@pytest.fixture(scope="module")
def other_nvrtc(tmp_path_factory):
    path = tmp_path_factory.mktemp("nvrtc") / "libother.so"
    real = next(jit.toolkit().glob("lib*/libnvrtc.so")).resolve()
    run("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", jit.SOURCES / "meeting.c", "-o", path,
        "-Wl,--no-as-needed", real, f"-Wl,-rpath,{real.parent}")
    return path


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "home/instgen/kernels"


@pytest.fixture
def steps(program, tmp_path):
    def run_steps(words, env=None, binary=program, **options):
        env = {"MOCK_GPUS": 90, "XDG_CACHE_HOME": tmp_path / "home", "TMPDIR": tmp_path,
               "ASAN_OPTIONS": "detect_leaks=0", **(env or {})}  # NVRTC keeps memory for good
        result = run(binary, *words.split(), env=env, **options)
        return [line for line in result.stdout.splitlines() if line] + result.stderr.splitlines()
    return run_steps


def test_a_row_compiles_once_and_then_comes_from_the_cache(steps, cache):
    assert steps("explain=1 stats find=1 find=1 find=6 find=5 stats") == [
        "demo(N=1): compiled at run time as fill<1>: it is outside the selection (false)",
        stats(), kernel(1), kernel(1), kernel(1), "2 0 ", stats(compiled=1, loads=1)]
    assert steps("find=6 stats") == [kernel(1), stats(hits=1, loads=1)]
    for path in [cache, cache.parent, *cache.iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)


def test_each_gpu_gets_its_own_code(steps, cache):
    lines = steps("find=1 gpu=1 find=1 find=7 explain=7 gpu=2 find=1 gpu=0 find=1 find=7 stats",
                  {"MOCK_GPUS": "90,86,990"})
    assert "(sm_86): the spec allows it only on 90a" in lines.pop(3)
    assert lines == [kernel(1), kernel(1, "sm_86"), "4 0 ", kernel(1, "ptx"), kernel(1), kernel(7),
                     stats(compiled=4, loads=4)]
    assert sorted(key.split("\n")[1] for key in jit.entries(cache).values()) == [
        "sm_86", "sm_90", "sm_90a", "sm_990"]
    assert ", 1017;" in jit.code(cache)


def test_racing_threads_compile_a_row_once(steps):
    assert steps("race=2 stats") == ["1", stats(compiled=1, loads=1)]


def test_different_rows_compile_at_once(steps, other_nvrtc):
    assert steps("spread=2 stats", {"INSTGEN_NVRTC": other_nvrtc, "MOCK_MEET": 1}) == [
        "2", stats(compiled=2, loads=2)]


def test_the_key_covers_headers_options_and_nvrtc(instgen, steps, cache, other_nvrtc, tmp_path):
    def compiles(files, *options):
        jit.generate(instgen, tmp_path, files, "--no-clang", *options)
        said = instgen("precompile", jit.table_object(tmp_path), "--arch", "90", "--profile",
                       profile, env={"INSTGEN_JIT_CACHE": cache}).stdout
        return "1 compiled, 0 cached" in said

    profile = write(tmp_path / "one", '{"version":1,"spec":"demo","calls":1,"row":{"N":"6"}}')
    steps("find=1")
    assert not compiles(FILES, "-DBIAS=17")
    assert compiles(FILES, "-DBIAS=18")
    assert compiles(FILES, "-DBIAS=17", "--jit-flag=--use_fast_math")
    assert compiles({"fill.cuh": jit.HEADER.replace("1000", "2000")}, "-DBIAS=17")
    assert steps("find=1 stats", {"INSTGEN_NVRTC": other_nvrtc})[1] == stats(compiled=1, loads=1)


def test_nvrtcs_own_cache_is_turned_off_from_the_version_that_has_one(steps, tmp_path):
    source = write(tmp_path / "versioned.c", """
        #include <stdio.h>
        #include <stdlib.h>
        int nvrtcVersion(int *major, int *minor) { *major = 12; *minor = atoi(getenv("MINOR")); return 0; }
        int nvrtcCompileProgram(void *program, int count, const char **options) {
            while (count--) puts(options[count]);
            return 6;
        }""")
    real = next(jit.toolkit().glob("lib*/libnvrtc.so")).resolve()
    run("cc", "-shared", "-fPIC", source, "-o", tmp_path / "versioned.so", "-Wl,--no-as-needed", real,
        f"-Wl,-rpath,{real.parent}")
    for minor in (8, 9):
        options = steps("find=1", {"INSTGEN_NVRTC": tmp_path / "versioned.so", "MINOR": minor})
        assert "-arch=sm_90" in options and ("--no-cache" in options) == (minor == 9)


def test_a_damaged_entry_is_rebuilt(steps, cache):
    steps("find=1 find=2")
    first, second = sorted(jit.entries(cache), key=jit.entries(cache).get)
    whole = first.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:]
               for at in (0, 7, 8, 20, len(whole) // 2, len(whole) - 1)]
    for damaged in [b"", whole[:16], whole[:-1], whole + b"\0", second.read_bytes(), *flipped]:
        first.write_bytes(damaged)
        assert steps("find=1", {"INSTGEN_JIT": "cache"}) == [UNAVAILABLE]
    assert steps("find=1 stats") == [kernel(1), stats(compiled=1, loads=1)]
    assert steps("find=1 stats") == [kernel(1), stats(hits=1, loads=1)]


def test_a_cache_that_cannot_be_written_costs_only_the_compile(steps, cache, tmp_path):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))

    # The second row also fails to write its precompiled header.
    assert steps("find=1 find=2 find=3", preexec_fn=fill_the_disk) == [kernel(n) for n in (1, 2, 3)]
    assert not list(cache.iterdir()) and not list(tmp_path.glob("instgen-*"))
    for folder in (write(tmp_path / "file", "") / "below", "off"):
        assert steps("some=1 find=1 stats", {"INSTGEN_JIT_CACHE": folder}, cwd=tmp_path) == [
            "0", kernel(1), stats(compiled=1, loads=1)]
    assert not (tmp_path / "off").exists()


def test_a_folder_that_others_can_write_is_not_trusted(steps, cache):
    steps("find=1")
    cache.chmod(0o777)
    before = sorted(cache.iterdir())
    lines = steps("find=1 find=2 stats report")
    assert lines[2] == stats(compiled=2, loads=2) and "not writable by others" in lines[3]
    assert sorted(cache.iterdir()) == before


def test_the_least_recently_used_entries_go_first(steps, cache):
    steps("find=1 find=2")
    first, second = sorted(jit.entries(cache), key=jit.entries(cache).get)
    notes, abandoned = write(cache / "notes", "x" * 99999), write(cache / f"{first.name}.aB3dE9", "")
    for age, path in enumerate([notes, abandoned, first, second]):
        os.utime(path, (age, age))
    steps("find=1 find=3", {"INSTGEN_JIT_CACHE_SIZE": first.stat().st_size * 5 // 2})
    assert sorted(key.split("\n")[0] for key in jit.entries(cache).values()) == [
        "&fill<1>", "&fill<3>"]
    assert notes.exists() and not abandoned.exists()
    assert "takes a size" in steps("find=1", {"INSTGEN_JIT_CACHE_SIZE": "lots"})[-1]


def test_without_nvrtc_only_the_cache_serves(steps, tmp_path):
    steps("find=1")
    lines = steps("find=1 find=2 explain=2 stats", NO_NVRTC)
    assert "NVRTC (/nowhere/libnvrtc.so) was not found" in lines.pop(2)
    assert lines == [kernel(1), UNAVAILABLE, stats(hits=1, loads=1)]
    lines = steps("find=2 explain=2", {"INSTGEN_NVRTC": write(tmp_path / "text.so", "text")})
    assert lines[0] == UNAVAILABLE and "NVRTC cannot be used" in lines[1]


def test_production_takes_what_was_precompiled_last(steps, other_nvrtc):
    other = {"INSTGEN_NVRTC": other_nvrtc}
    steps("find=1")
    assert steps("find=1", {**other, "INSTGEN_JIT": "cache"}) == [kernel(1)]
    steps("find=2", other)
    assert steps("some=1 stats") == ["0", stats(hits=1)]
    assert steps("find=1", NO_NVRTC) == [kernel(1)]


def test_the_command_follows_an_old_profile_and_minds_the_cap(instgen, program, cache, tmp_path):
    def precompile(row, archs, status=0, **env):
        profile = write(tmp_path / "old", f'{{"version":1,"spec":"demo","calls":1,"row":{row}}}')
        return instgen("precompile", program, "--arch", archs, "--profile", profile, status=status,
                       env={"INSTGEN_JIT_CACHE": cache, "ASAN_OPTIONS": "detect_leaks=0", **env})

    assert "has no row that demo compiles" in precompile('{"Gone":"1"}', "80").stderr
    assert "1 compiled" in precompile('{"Gone":"1","N":"2"}', "80").stdout
    (entry,) = jit.entries(cache)
    for cap in (entry.stat().st_size * 3 // 2, 100):
        result = precompile('{"N":"3"}', "80,86", status=1, INSTGEN_JIT_CACHE_SIZE=cap)
        assert "did not fit in the cache" in result.stderr


def test_the_switch(steps):
    assert steps("limit=2 find=1 some=1 limit=1 find=1 limit=0 find=1 limit=2 find=1") == [
        UNAVAILABLE, "6", UNAVAILABLE, kernel(1), kernel(1)]
    for word in ("off", "0", "mistyped"):
        lines = steps("limit=0 find=1 explain=1 stats", {"INSTGEN_JIT": word})
        assert "is forbidden" in lines.pop(1) and lines == [UNAVAILABLE, stats()]
    lines = steps("find=1 find=2 explain=2 stats", {"INSTGEN_JIT": "cache"})
    assert "not in the cache" in lines.pop(2)
    assert lines == [kernel(1), UNAVAILABLE, stats(hits=1, loads=1)]


def test_failures_of_the_runtime(steps):
    lines = steps("find=1 explain=1 all=0", {"MOCK_GPUS": ""})
    assert "no GPU" in lines.pop(1) and lines == [LOAD_FAILED, "5"]
    lines = steps("find=1 explain=1 find=1 stats", {"MOCK_LOAD_ERROR": 2})
    assert "a mock error (CUDA error 2)" in lines.pop(1)
    assert lines == [LOAD_FAILED, kernel(1), stats(compiled=1, loads=1)]


def test_precompiling_needs_no_gpu(instgen, program, steps, cache, tmp_path):
    assert steps("all=80 some=5 some=9 stats", {"MOCK_GPUS": ""}) == [
        "0", "5", "5", stats(compiled=4)]
    assert steps("some=5 some=9 some=7", {"MOCK_GPUS": 80}) == ["2", "1", "4"]
    assert not list(tmp_path.glob("instgen-*"))
    env = {"INSTGEN_JIT_CACHE": cache, "ASAN_OPTIONS": "detect_leaks=0"}
    said = instgen("precompile", program, "--arch", "80,90a", "--timing", env=env).stdout
    assert said.startswith("demo: sm_80: 0 compiled, 4 cached already, 1 ruled out\n"
                           "demo: sm_90: 5 compiled, 0 cached already\n")
    assert ["compile", "5"] in [line.split()[:2] for line in said.splitlines()]
    lines = steps("find=4 find=7 stats", {"INSTGEN_JIT": "cache", "INSTGEN_JIT_TIMING": 1})
    assert lines[:3] == [kernel(4), kernel(7), stats(hits=2, loads=2)]
    assert {"bundle": "1", "hits": "2", "compile": "0", "load": "2"}.items() <= dict(
        line.split()[:2] for line in lines[3:]).items()


def test_precompiled_headers_do_not_change_the_code(steps, cache, tmp_path):
    steps("find=1 find=2 find=3")
    steps("find=3", {"INSTGEN_JIT_CACHE": tmp_path / "plain"})
    (plain,) = jit.entries(tmp_path / "plain")
    assert (cache / plain.name).read_bytes() == plain.read_bytes()


@pytest.mark.parametrize("env, arguments, message", [
    ({}, ["--arch", "hopper"], "--arch takes GPUs"),
    ({}, ["--arch", "90", __file__], "holds no bundle"),
    ({}, ["--arch", "90", "/nowhere"], "cannot read /nowhere"),
    (NO_NVRTC, ["--arch", "90"], "was not found"),
    ({"INSTGEN_JIT_CACHE": "off"}, ["--arch", "90"], "no cache to fill"),
])
def test_the_command_refuses(instgen, program, tmp_path, env, arguments, message):
    assert message in instgen("precompile", *arguments, program, status=2,
                              env={"INSTGEN_JIT_CACHE": tmp_path, **env}).stderr


def test_a_row_that_nvrtc_refuses_is_tried_once(instgen, steps, cache, tmp_path):
    header = jit.HEADER.replace("{ *out", '{ static_assert(N > 1 || __CUDA_ARCH__ < 900, "old"); *out')
    jit.generate(instgen, tmp_path, {**FILES, "fill.cuh": header}, "-DBIAS=0", "--no-clang",
                 "--arch", "80")
    binary = jit.link(tmp_path)
    lines = steps("find=1 find=1 explain=1 stats", binary=binary)
    assert 'fill.cuh(2): error: static assertion failed with "old"' in lines.pop(2)
    assert lines == [FAILED, FAILED, stats(failed=1)]
    result = instgen("precompile", binary, "--arch", "90", status=1,
                     env={"INSTGEN_JIT_CACHE": cache, "ASAN_OPTIONS": "detect_leaks=0"})
    assert "3 compiled, 0 cached already, 1 failed" in result.stdout
    assert result.stderr.startswith("&fill<1>: NVRTC failed")


def test_the_table_is_clean_as_cxx_and_cuda(instgen, tmp_path):
    jit.generate(instgen, tmp_path, FILES, "-DBIAS=0", "--no-clang")
    table = tmp_path / "out/demo_table.c"
    run("c++", "-x", "c++", "-std=c++11", *jit.STRICT, "-fsyntax-only", table)
    run("nvcc", "-x", "cu", "-Werror", "all-warnings", "-Xcompiler=-O2,-Wall,-Wextra,-Werror", "-c",
        table, "-o", tmp_path / "table.o")
