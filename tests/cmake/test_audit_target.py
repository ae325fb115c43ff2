"""TARGET.audit on host code, and a build of instgen that lacks the audit's libraries."""

import pytest

from support import ROOT, run


@pytest.mark.parametrize("kind, generator, options", [("OBJECT", "Ninja", "MEMORY 4G"),
                                                      ("STATIC", "Unix Makefiles", "TIME")])
def test_the_target_builds_and_audits_its_library(project, kind, generator, options):
    warnings = project.configure(f"add_library(lib {kind} ask.c)\ninstgen_add(lib SPEC demo.json UNITS 1 {options})",
                                 generator=generator)
    assert ("TIME does nothing" in warnings) == (options == "TIME")
    assert "demo: found 6 of 6 built rows" in project.build("--target", "lib.audit")


def test_without_its_libraries_the_audit_says_what_is_missing(tmp_path):
    run("cmake", "-S", ROOT / "generator", "-B", tmp_path, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug",
        "-DINSTGEN_WERROR=ON", "-DINSTGEN_LIBELF_INCLUDE_DIR=", "-DINSTGEN_IBERTY_LIBRARY=")
    run("cmake", "--build", tmp_path, "--parallel", "2")
    message = run(tmp_path / "instgen", "audit", "a.so", status=2).stderr
    assert "libelf-dev" in message and "libiberty-dev" in message


def test_other_commands_load_none_of_the_audits_libraries(instgen):
    loaded = instgen("--version", env={"LD_DEBUG": "files"}).stderr
    assert "libc.so" in loaded and not any(name in loaded for name in ("libelf", "libzstd", "liblz4"))
