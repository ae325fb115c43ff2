"""Units go through compiler caches, as docs/build-systems.md says. The servers are the tests' own."""

import os
import socket
import subprocess
import time

import pytest

from project import Project, kernel_spec
from support import needs_nvcc, needs_program, run, write

pytestmark = needs_nvcc

KERNELS = """\
template <int N> __global__ void fill(int *out) {
    *out = N;
#if __CUDA_ARCH__ >= 900
    *out += %d;
#endif
}
"""
MODES = ("objects", "device")

BODY = """
    foreach(mode objects device)
      add_library(${mode} STATIC)
      instgen_add(${mode} SPEC fill.json MODE ${mode} UNITS 1)
    endforeach()"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def serve(tmp_path):
    """serve(command, port, env) starts a server on loopback, which stops with the test."""
    servers = []

    def start(command, port, env=None):
        servers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL,
                                        env={**os.environ, **(env or {})}))
        for _ in range(1200):
            assert servers[-1].poll() is None, f"{command[0]} has stopped"
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.05)
        pytest.fail(f"{command[0]} does not answer")

    yield start
    for server in servers:
        server.terminate()
        server.wait()


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Keeps the user's caches and their servers out of the tests."""
    for name in [name for name in os.environ if name.startswith(("CCACHE_", "SCCACHE_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "empty.conf").touch()
    monkeypatch.setenv("CCACHE_CONFIGPATH", str(tmp_path / "empty.conf"))
    monkeypatch.setenv("SCCACHE_CONF", str(tmp_path / "empty.conf"))


def configure(project, launcher, architectures, prelude=""):
    project.write({"kernels.cuh": KERNELS % 0, "fill.json": kernel_spec("fill")})
    return project.configure(prelude + BODY, f"-DCMAKE_CUDA_COMPILER_LAUNCHER={launcher}",
                             f"-DCMAKE_CUDA_ARCHITECTURES={architectures}",
                             "-DINSTGEN_NO_CLANG=ON", languages="C CUDA")


def checkout(folder, instgen, launcher, architectures):
    project = Project(folder, instgen)
    assert "the old kernel" not in configure(project, launcher, architectures)
    return project


def objects(project):
    """The content of each mode's unit."""
    return [next(project.binary.glob(f"CMakeFiles/{mode}.*/**/fill_u*.o")).read_bytes()
            for mode in MODES]


def check_a_header_edit_is_no_hit(project):
    """A device unit is empty on the host side, so a cache must look at the device side."""
    before = objects(project)[1]
    project.write({"kernels.cuh": KERNELS % 5})
    project.build("--target", "device")
    assert objects(project)[1] != before


@needs_program("ccache")
@needs_program("redis-server")
def test_a_second_checkout_gets_every_unit_from_redis_in_both_modes(serve, instgen_path, tmp_path,
                                                                    monkeypatch):
    port = free_port()
    serve(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port)
    monkeypatch.setenv("CCACHE_REMOTE_STORAGE", f"redis://127.0.0.1:{port}|connect-timeout=10000")
    monkeypatch.setenv("CCACHE_DEPEND", "1")  # or it would not see an edit for sm_90 alone

    def build(folder):
        monkeypatch.setenv("CCACHE_BASEDIR", str(folder))
        monkeypatch.setenv("CCACHE_DIR", str(folder / "ccache"))
        project = checkout(folder, instgen_path, "ccache", "80-real;90-real")
        project.build()
        counts = dict(map(str.split, run("ccache", "--print-stats").stdout.splitlines()))
        hits = int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])
        return project, hits, int(counts["cache_miss"])

    first, *counts = build(tmp_path / "first")
    assert counts == [0, 2]
    second, *counts = build(tmp_path / "somewhere/else")
    assert counts == [2, 0] and objects(second) == objects(first)
    check_a_header_edit_is_no_hit(second)  # so the dependency file came back too


@needs_program("sccache")
def test_sccache_serves_a_clean_build_in_both_modes(serve, instgen_path, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("SCCACHE_SERVER_PORT", str(port))
    monkeypatch.setenv("SCCACHE_DIR", str(tmp_path / "sccache"))
    serve(["sccache"], port, {"SCCACHE_START_SERVER": "1", "SCCACHE_NO_DAEMON": "1"})

    def hits():
        return next(int(line.split()[-1]) for line in run("sccache", "-s").stdout.splitlines()
                    if line.startswith("Cache hits"))

    project = checkout(tmp_path, instgen_path, "sccache", "90-real")
    project.build()
    compiled = objects(project)
    assert hits() == 0
    project.build("--clean-first")
    assert hits() >= 2 and objects(project) == compiled  # later releases count each phase
    check_a_header_edit_is_no_hit(project)


@pytest.mark.parametrize("launcher, architectures, warns", [
    ("ccache", "80;90", True),
    ("ccache", "90-real;90-virtual", False),
    ("env;CCACHE_DEPEND=1;ccache", "80;90", False),
])
@needs_program("ccache")
def test_configure_warns_once_of_a_ccache_that_sees_one_architecture(project, launcher,
                                                                     architectures, warns):
    assert configure(project, launcher, architectures).count("Set CCACHE_DEPEND=1") == warns


@pytest.mark.parametrize("version, warns", [("0.4.0", True), ("0.11.0", False)])
def test_configure_warns_of_an_old_sccache(project, tmp_path, version, warns):
    launcher = write(tmp_path / "sccache", f"#!/bin/sh\necho sccache {version}\n")
    launcher.chmod(0o755)
    assert ("return the old kernel" in configure(project, launcher, "80;90")) == warns


@needs_program("ccache")
def test_configure_warns_of_a_ccache_in_rule_launch_compile(project):
    older_way = "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)"
    assert "Set CCACHE_DEPEND=1" in configure(project, "", "80;90", older_way)
