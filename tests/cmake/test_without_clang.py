"""The generator, built on a machine that lacks libclang's headers."""

from project import CMAKE, HEADER, SPEC
from support import ROOT, run, write


def test_it_links_works_with_no_clang_and_says_what_it_lacks(tmp_path):
    build = tmp_path / "build"
    run(CMAKE, "-S", ROOT / "generator", "-B", build, "-DINSTGEN_LIBCLANG_INCLUDE_DIR=OFF",
        "-DCMAKE_BUILD_TYPE=None", "-DINSTGEN_WERROR=ON")
    run(CMAKE, "--build", build, "--parallel", "2", "--target", "instgen")
    header, spec = write(tmp_path / "value.hpp", HEADER), write(tmp_path / "demo.json", SPEC)
    assert "6 built" in run(build / "instgen", "plan", spec, "--no-clang").stdout
    for words in ["plan", spec], ["check", spec], ["init", header, "value"]:
        result = run(build / "instgen", *words, "--cache", tmp_path / "cache", status=2)
        assert "built without libclang" in result.stderr
