"""The two CMake projects and their clients, as release 0.1 ran them; and the lists for other build systems."""

import ctypes
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, needs_nvcc, needs_program, run, write

OK, OMITTED, LOAD_FAILED, JIT_UNAVAILABLE = 0, 3, 5, 6


@pytest.fixture
def prefix(instgen_path, tmp_path):
    """An install of the program under test. The program may lie in one already."""
    above = instgen_path.parent.parent
    if (above / "share/cmake/instgen").is_dir():
        return above
    run("cmake", "--install", above, "--prefix", tmp_path / "prefix")
    return tmp_path / "prefix"


def manifest(build, target, name="summed"):
    return json.loads((build / f"{target}.instgen/{name}/{name}.manifest.json").read_text())


def built_rows(build, target):
    return [(int(row["key"]["A"]), int(row["key"]["B"])) for row in manifest(build, target)["instances"]]


def test_host_project(specs, prefix):
    build = specs / "build"

    def configure(*options):
        run("cmake", "-S", specs, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", *options)

    configure("-DINSTGEN_AUDIT_OPTIONS=--markdown;tables.md")
    run("cmake", "--build", build, "--target", "all", "tables.audit", "priced")
    run(build / "cxx_client")
    run(build / "c_client", env={"INSTGEN_PROFILE": "run.profile"})
    assert {"version": 1, "spec": "twice", "calls": 1, "row": {"T": "float"}} in map(
        json.loads, Path("run.profile").read_text().splitlines())
    for report in ["tables.audit.html", "tables.csv", "tables.md"]:
        assert "digits" in (build / report).read_text()

    assert built_rows(build, "selected") == [(10, 1), (10, 2), (10, 3)]
    assert built_rows(build, "profiled") == [(10, 1), (20, 3)]
    units = {target: len(manifest(build, target)["units"]) for target in ["split", "laid_out", "priced"]}
    assert units == {"split": 3, "laid_out": 1, "priced": 2}
    assert Path("summed.layout.json").is_file()
    assert re.findall(r"pool instgen.*\n +depth = (\d+)", (build / "CMakeFiles/rules.ninja").read_text()) == ["3"]

    # As a binding would call it.
    library, key, result = ctypes.CDLL(build / "libpriced.so"), (ctypes.c_int64 * 2)(20, 3), ctypes.c_int()
    assert (library.summed_call(key, ctypes.byref(result)), result.value) == (OK, 123)

    assert "mangled" in manifest(build, "selected")["instances"][0]
    write(specs / "boxed.json", Path("boxed.json").read_text().replace('"prune_static_asserts": true,', ""))
    shutil.copyfile("summed.costs.json", "cheap_rows.costs.json")
    configure("-DINSTGEN_ONLY_summed=B > 1", "-DINSTGEN_NO_CLANG=ON")
    assert built_rows(build, "selected") == [(10, 2), (10, 3), (20, 2), (20, 3)]
    assert "mangled" not in manifest(build, "selected")["instances"][0]
    assert len(manifest(build, "laid_out")["units"]) == 1
    configure("-DINSTGEN_REBALANCE=ON")
    assert len(manifest(build, "laid_out")["units"]) == 2
    assert "INSTGEN_REBALANCE:BOOL=OFF" in (build / "CMakeCache.txt").read_text()

    run("cmake", "--build", build, "--target", "priced")
    # Each command now took 20 s, since `learn` takes a quick compile for a hit in a compiler cache.
    log = build / ".ninja_log"
    write(log, re.sub(r"^\d+\t\d+", "0\t20000", log.read_text(), flags=re.MULTILINE))
    for target in ["priced.summed.learn", "priced.summed.calibrate"]:
        costs = Path("summed.costs.json").read_text()
        run("cmake", "--build", build, "--target", target)
        assert Path("summed.costs.json").read_text() != costs


@needs_nvcc
def test_cuda_project(instgen, instgen_path, tmp_path):
    build, cache = tmp_path / "build", tmp_path / "kernels"
    run("cmake", "-S", ROOT / "tests/release/cuda", "-B", build, "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen_path}")
    assert "painted" not in run("cmake", "--build", build).stdout  # PRIVATE_VARIABLES
    assert len(list(build.glob("objects_table.instgen/painter.times/*.csv"))) == 2
    assert manifest(build, "device_table", "painter")["mode"] == "device"

    def client(name, *request, status=OK, **variables):
        return run(build / name, *request, status=status,
                   env={"MOCK_GPUS": "90,80", "INSTGEN_JIT_CACHE": cache, **variables})

    for name in ["objects", "device", "typed"]:
        client(name)
    client("device", "T=int N=1", status=LOAD_FAILED, MOCK_LOAD_ERROR=2)

    # A precompiled header is made in TMPDIR, and leaves nothing but the folder's time.
    for name, setting in [("device_jit", "on"), ("jit", "off")]:
        shutil.rmtree(cache, ignore_errors=True)
        scratch = tmp_path / setting
        scratch.mkdir()
        os.utime(scratch, (0, 0))
        client(name, TMPDIR=scratch, INSTGEN_JIT_PCH=setting)
        assert (scratch.stat().st_mtime > 0) == (setting == "on")

    def request(status, **variables):
        return client("jit", "T=int N=2", status=status, **variables)

    request(OK, INSTGEN_JIT="cache")
    request(JIT_UNAVAILABLE, INSTGEN_JIT="off")
    request(JIT_UNAVAILABLE, INSTGEN_JIT="cache", INSTGEN_JIT_CACHE="off")
    request(JIT_UNAVAILABLE, INSTGEN_JIT_CACHE="off", INSTGEN_NVRTC=tmp_path / "absent.so")
    request(JIT_UNAVAILABLE, INSTGEN_JIT_CACHE="off", INSTGEN_CUDA_PATH=tmp_path)
    for variables, folder in [({"XDG_CACHE_HOME": tmp_path}, "instgen/kernels"),
                              ({"XDG_CACHE_HOME": "", "HOME": tmp_path}, ".cache/instgen/kernels")]:
        timing = request(OK, INSTGEN_JIT="on", INSTGEN_JIT_CACHE="", INSTGEN_JIT_TIMING=1, **variables).stderr
        assert str(tmp_path / folder) in timing

    profile = write(tmp_path / "profile",
                    '{"version": 1, "spec": "painter", "calls": 1, "row": {"T": "int", "N": "2"}}\n')
    precompile = ["precompile", build / "jit", "--arch", "90", "--profile", profile, "--jobs", "1", "--timing"]
    shutil.rmtree(cache)
    instgen(*precompile, env={"INSTGEN_JIT_CACHE": cache, "INSTGEN_JIT_CACHE_SIZE": "1K"}, status=1)
    done = instgen(*precompile, env={"INSTGEN_JIT_CACHE": cache})
    assert str(cache) in done.stdout and "search" in done.stdout
    request(OK, INSTGEN_JIT="cache")
    client("jit", "T=int N=1", status=JIT_UNAVAILABLE, INSTGEN_JIT="cache")


def test_variables_for_building_the_generator(specs, tmp_path):
    run("cmake", "-S", ROOT, "-B", tmp_path / "own", "-G", "Ninja")
    cache = (tmp_path / "own/CMakeCache.txt").read_text()
    for option in ["BUILD_TESTS", "BUILD_KERNELS", "WERROR", "SANITIZE", "FUZZ"]:
        assert f"INSTGEN_{option}:BOOL=OFF" in cache
    for library in ["JANSSON_INCLUDE_DIR", "JANSSON_LIBRARY", "XXHASH_INCLUDE_DIR", "LIBCLANG_INCLUDE_DIR",
                    "LIBELF_INCLUDE_DIR", "IBERTY_INCLUDE_DIR", "IBERTY_LIBRARY"]:
        assert f"\nINSTGEN_{library}:" in cache

    write(specs / "CMakeLists.txt", Path("CMakeLists.txt").read_text().replace(
        "find_package(instgen 0.1 REQUIRED)", "include(FetchContent)\n"
        f'FetchContent_Declare(instgen SOURCE_DIR "{ROOT}")\nFetchContent_MakeAvailable(instgen)'))
    failure = run("cmake", "-B", "build", "-G", "Ninja",
                  "-DINSTGEN_HOST_CMAKE_ARGS=-DCMAKE_C_COMPILER=absent-cc", status=1)
    assert "absent-cc" in failure.stderr


def cmake_variables(path):
    """The variables that a generated NAME.cmake sets."""
    script = write(Path("print.cmake"), f'include("{path}")\nget_cmake_property(names VARIABLES)\n'
                   'foreach(name IN LISTS names)\n  message("${name}=${${name}}")\nendforeach()\n')
    return dict(re.findall(r"^instgen_(\w+)=(.*)$", run("cmake", "-P", script).stderr, re.MULTILINE))


def test_variables_of_the_cmake_list(instgen, specs):
    instgen("generate", "painter.json", "-o", "out", "--no-clang", "--units=2", "--arch=80;90-real", "--mode=device")
    found = cmake_variables("out/painter.cmake")
    assert (found["format"], found["host_sources"]) == ("1", "painter_table.c")
    assert {"cudart", "threads"} <= set(found["needs"].split(";")) and int(found["unit_memory_mib"]) > 0
    assert [[found.get(f"group_{group}_{what}", "") for what in ["units", "flags", "architectures"]]
            for group in found["groups"].split(";")] == [
        ["painter_u000.cu", "", ""], ["painter_u001.cu", "--maxrregcount=64", "90-real"]]
    outputs = found["outputs"].split(";")
    assert sorted(outputs) == sorted(os.listdir("out"))
    assert {"painter" + end for end in [".h", ".hpp", "_table.c", "_runtime.h", ".sources", ".manifest.json",
                                        ".cmake", ".mk"]} <= set(outputs)
    assert Path("out/painter.sources").read_text() == "painter_u000.cu\npainter_u001.cu\npainter_table.c\n"

    instgen("generate", "boxed.json", "-o", "out")
    assert cmake_variables("out/boxed.cmake")["watch_headers"] == "TRUE"


@needs_program("make")
def test_variables_of_the_make_list(instgen, specs):
    instgen("generate", "painter.json", "-o", "out", "--no-clang", "--units=2", "--arch=80-virtual;90-real")
    write(specs / "Makefile", "include out/painter.mk\nall: $(painter_UNITS) $(painter_HOST_SOURCES)\n"
          "\t@echo $(painter_group_1)\n"
          "$(painter_UNITS) $(painter_HOST_SOURCES):\n\t@echo $@ $($@_FLAGS)\n")
    assert run("make", "--no-print-directory").stdout.splitlines() == [
        "painter_u000.cu -gencode=arch=compute_80,code=compute_80 -gencode=arch=compute_90,code=sm_90",
        "painter_u001.cu -gencode=arch=compute_90,code=sm_90 --maxrregcount=64",
        "painter_table.c",
        "-gencode=arch=compute_90,code=sm_90 --maxrregcount=64"]
