"""The wheel's Python, over an ordinary install. scripts/platforms.sh builds the wheel itself."""

import json
import shutil
import sys

import pytest

from project import CMAKE
from support import ROOT, run, write


@pytest.fixture
def environment(tmp_path, instgen_path):
    """A prefix that is laid out as pip would, with stand-ins for the CMake package's files."""
    prefix = tmp_path / "my environment"
    package = shutil.copytree(ROOT / "python/instgen", prefix / "site/instgen")
    (package / "bin").mkdir()
    (package / "bin/instgen").symlink_to(instgen_path)
    write(prefix / "bin/instgen", f'#!/bin/sh\nPYTHONPATH="{prefix}/site" exec "{sys.executable}" -m instgen "$@"\n'
          ).chmod(0o755)
    return prefix


def test_the_command_is_the_program(environment, instgen):
    command = environment / "bin/instgen"
    assert run(command, "--version", env={"INSTGEN": command}).stdout == instgen("--version").stdout
    assert "no such.json" in run(command, "plan", "no such.json", status=2).stderr


def test_cmake_finds_the_package_from_the_environment_s_prefix(environment, tmp_path):
    files = {"instgen-config.cmake": 'message(NOTICE "loaded")',
             "instgen-config-version.cmake": "set(PACKAGE_VERSION 7)\nset(PACKAGE_VERSION_COMPATIBLE TRUE)"}
    for name, text in files.items():
        write(environment / "site/instgen/share/cmake/instgen" / name, text)
        write(environment / "share/cmake/instgen" / name, (ROOT / "python/wheel/forward.cmake").read_text())
    write(tmp_path / "CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(user NONE)\n"
          'find_package(instgen 7 REQUIRED)\nmessage(NOTICE "${instgen_VERSION}")')
    assert run(CMAKE, "-B", "build", f"-DCMAKE_PREFIX_PATH={environment}", cwd=tmp_path).stderr == "loaded\n7\n"


def test_pytorch_s_launcher_follows_a_recipe_and_lets_other_files_pass(tmp_path):
    def launch(*words):
        return run(sys.executable, "-I", ROOT / "python/instgen/_launcher.py", "echo", "echo", *words,
                   cwd=tmp_path).stdout.strip()

    recipe = {"unit": "unit.cu", "launchers": [["narrow"], ["defer", "--strip"]], "flags": ["-DOWN"]}
    write(tmp_path / "recipe.cu", f"// instgen recipe: {json.dumps(recipe)}\n#error\n")
    write(tmp_path / "own.cu", b"// caf\xe9\n")
    assert launch("-DINSTGEN_DEFER=0", "-c", "recipe.cu") == "narrow -- echo defer --strip -- echo -c unit.cu -DOWN"
    assert launch("-DINSTGEN_DEFER=0", "-c", "own.cu") == "defer -- echo -DINSTGEN_DEFER=0 -c own.cu"
    assert launch("-c", "own.cu") == "-c own.cu"
