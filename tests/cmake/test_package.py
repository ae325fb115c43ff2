"""Each way of getting instgen, and cross builds. A test that builds the generator does much with it."""

import re
import shutil
from pathlib import Path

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
    """A copy of the sources."""
    copy = tmp_path / "instgen sources"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "generated"))
    return copy


def use_install(prefix, folder):
    """Runs the main job with an install, and with nothing else."""
    assert run(prefix / "bin/instgen", "--version").stdout.startswith("instgen 0.")
    assert ".SS generate" in (prefix / "share/man/man1/instgen.1").read_text()
    for path in ["man/man5/instgen-spec.5", "doc/instgen/docs/spec.md",
                 "doc/instgen/specs/spec.schema.json"]:
        assert (prefix / "share" / path).is_file()
    for page in (prefix / "share/doc/instgen").glob("**/*.md"):
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
    examples = prefix / "share/doc/instgen/specs/examples"
    assert (examples / "make/Makefile").is_file() and not (examples / "checked-in").exists()
    project = Project(folder, None)
    project.write({"sub/CMakeLists.txt": "find_package(instgen REQUIRED)", "m.json": {"n": [1, 2]},
                   "demo.json": spec_with(rules=[{"name": "wide", "require": "sizeof(T) > N"}])})
    output = project.configure(
        BODY + """
        instgen_generate_string_matrix(text ITEM_FORMAT <@n@> MATRIX_JSON_FILE m.json)
        message("${text} from ${instgen_DIR}")""",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        load="add_subdirectory(sub)\nfind_package(instgen 0.1 REQUIRED)")
    assert f"<1><2> from {prefix}" in output
    assert project.ask(1) == 401
    return project


@needs_program("dpkg-shlibdeps")
@needs_program("file")
def test_an_install_a_tarball_and_a_deb_work_when_moved_and_without_the_sources(checkout, tmp_path):
    build, packages = checkout / "build", tmp_path / "packages"
    run(CMAKE, "-S", checkout, "-B", build, "-G", "Ninja", QUICK, "-DINSTGEN_BUILD_TESTS=OFF",
        "-DINSTGEN_BUILD_KERNELS=OFF")
    assert "CMAKE_CUDA_COMPILER" not in (build / "CMakeCache.txt").read_text()
    run(CMAKE, "--build", build, "--parallel", "2")
    run(CMAKE, "--install", build, "--prefix", tmp_path / "staging")
    run(Path(shutil.which(CMAKE)).with_name("cpack"), "-B", packages, cwd=build)
    shutil.rmtree(checkout)

    [tarball] = packages.glob("instgen-*.tar.gz")
    unpacked = tmp_path / "my tarball"
    unpacked.mkdir()
    run("tar", "-xf", tarball, "-C", unpacked, "--strip-components=1")
    use_install(unpacked, tmp_path / "with tarball")
    example = tmp_path / "example"
    run(CMAKE, "-S", unpacked / "share/doc/instgen/specs/examples/host", "-B", example, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={unpacked}")
    run(CMAKE, "--build", example, "--parallel", "2")
    run(example / "host_example")

    [deb] = packages.glob("instgen_*.deb")
    assert "libjansson" in run("dpkg-deb", "--field", deb, "Depends").stdout
    assert "libclang" in run("dpkg-deb", "--field", deb, "Recommends").stdout
    run("dpkg-deb", "--extract", deb, tmp_path / "my deb")
    use_install(tmp_path / "my deb/usr", tmp_path / "with deb")

    prefix = (tmp_path / "staging").rename(tmp_path / "my prefix")
    project = use_install(prefix, tmp_path / "with install")
    (prefix / "bin/instgen").write_bytes(b"\x7fELF for another machine")
    assert "Set INSTGEN_EXECUTABLE" in project.reconfigure(status=1)


@needs_program("git")
def test_fetchcontent_from_git_builds_the_generator_during_configure_with_make(bare, checkout):
    def git(*words):
        return run("git", "-c", "user.name=test", "-c", "user.email=", *words, cwd=checkout,
                   env={"GIT_CONFIG_GLOBAL": "/dev/null"}).stdout.strip()

    git("init")
    git("add", ".")
    git("commit", "-m", "A release")
    bare.configure(BODY, f"-DINSTGEN_HOST_CMAKE_ARGS={QUICK}", generator="Unix Makefiles",
                   load=f"""include(FetchContent)
                            FetchContent_Declare(instgen GIT_REPOSITORY "{checkout.as_uri()}"
                                                 GIT_TAG {git("rev-parse", "HEAD")})
                            FetchContent_MakeAvailable(instgen)""")
    shutil.rmtree(checkout)
    assert bare.ask(1) == 401
    bare.reconfigure()
    assert bare.compiled() == []


@needs_program("clang++")
def test_a_cross_build_makes_a_host_generator_whose_facts_follow_the_target(bare, tmp_path):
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
                   env={"CMAKE_TOOLCHAIN_FILE": toolchain, "CFLAGS": "-mcpu=cortex-a9"})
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
