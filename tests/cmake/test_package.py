"""Each way of getting instgen_add(), and cross builds."""

import shutil

import pytest

from project import APP, CMAKE, Project, spec_with
from support import ROOT, needs_program, run, write

BODY = APP + "instgen_add(app SPEC demo.json)"
# Unoptimised, the generator builds several times faster.
QUICK = "-DCMAKE_BUILD_TYPE=None"


@pytest.fixture
def bare(tmp_path):
    """A project that is given no generator."""
    return Project(tmp_path, None)


@pytest.fixture
def checkout(tmp_path):
    """A copy of what building instgen needs."""
    copy = tmp_path / "instgen sources"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build"))
    return copy


def test_find_package_after_an_install_is_moved_and_the_sources_are_gone(bare, checkout, tmp_path):
    build = checkout / "build"
    run(CMAKE, "-S", checkout, "-B", build, "-G", "Ninja", QUICK, "-DINSTGEN_BUILD_TESTS=OFF",
        "-DINSTGEN_BUILD_KERNELS=OFF")
    assert "CMAKE_CUDA_COMPILER" not in (build / "CMakeCache.txt").read_text()
    run(CMAKE, "--build", build, "--parallel", "2")
    run(CMAKE, "--install", build, "--prefix", tmp_path / "staging")
    shutil.rmtree(checkout)
    prefix = (tmp_path / "staging").rename(tmp_path / "my prefix")

    bare.write({"sub/CMakeLists.txt": "find_package(instgen REQUIRED)"})
    bare.configure(BODY, f"-DCMAKE_PREFIX_PATH={prefix}",
                   load="add_subdirectory(sub)\nfind_package(instgen 0.1 REQUIRED)")
    assert bare.ask(1) == 401

    (prefix / "bin/instgen").write_bytes(b"\x7fELF for another machine")
    assert "Set INSTGEN_EXECUTABLE" in bare.reconfigure(status=1)


def test_add_subdirectory_builds_the_generator_during_configure_with_make(bare):
    bare.configure(BODY, f"-DINSTGEN_HOST_CMAKE_ARGS={QUICK}", generator="Unix Makefiles")
    assert bare.ask(1) == 401
    bare.reconfigure()
    assert bare.compiled() == []


@needs_program("clang++")
def test_fetchcontent_in_a_cross_build_makes_a_host_generator_whose_facts_follow_the_target(
        bare, checkout, tmp_path):
    toolchain = write(tmp_path / "arm.cmake", """
        set(CMAKE_SYSTEM_NAME Generic)
        set(CMAKE_SYSTEM_PROCESSOR arm)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        set(CMAKE_C_COMPILER clang)
        set(CMAKE_CXX_COMPILER clang++)
        set(CMAKE_C_COMPILER_TARGET armv7a-none-eabi)
        set(CMAKE_CXX_COMPILER_TARGET armv7a-none-eabi)""")
    rule = {"name": "narrow-only", "require": "sizeof(T) == 4"}
    bare.write({"demo.json": spec_with(rules=[rule], axes=[
        {"name": "T", "types": ["long", "long long"]}, {"name": "N", "values": [1]}])})
    bare.configure("add_library(app STATIC)\ninstgen_add(app SPEC demo.json)",
                   f"-DINSTGEN_HOST_CMAKE_ARGS={QUICK}",
                   env={"CMAKE_TOOLCHAIN_FILE": toolchain, "CFLAGS": "-mcpu=cortex-a9"},
                   load=f"""include(FetchContent)
                            FetchContent_Declare(instgen URL "{checkout}")
                            FetchContent_MakeAvailable(instgen)""")
    # There is no C library for this machine, so only the unit is compiled, with its assertions.
    [unit] = bare.units()
    bare.build("--target", f"{bare.output() / unit}^")
    [compiled] = bare.binary.rglob(f"{unit}.o*")
    assert "ARM" in run("readelf", "-h", compiled).stdout
    assert "value<long, 1>" in run("nm", "-C", compiled).stdout


def test_a_host_build_that_fails_names_the_variable_to_set(bare):
    output = bare.configure(BODY, "-DINSTGEN_HOST_CMAKE_ARGS=-DCMAKE_C_COMPILER=no-such-cc",
                            status=1)
    assert "no-such-cc" in output and "INSTGEN_EXECUTABLE" in output
