"""Every command that reads a spec checks the shared options alike, whatever the spec's language."""

import pytest

from driver import host_spec
from support import write

COMMANDS = [["plan"], ["explain"], ["check"], ["generate", "-o", "out"], ["calibrate", "-o", "costs.json"], ["headers"]]

BAD_OPTIONS = [
    (["--arch", "80;sm90"], "expected an architecture such as 80, 90a, 100f-real, 9.0+PTX, gfx90a or all, saw 'sm90'"),
    (["--std", "18"], "--std takes a C++ standard from 11 to 26"),
    (["-D", "=1"], "-D takes NAME or NAME=VALUE, not '=1'"),
    (["--mode", "fast"], "--mode takes objects, device or deferred, not 'fast'"),
    (["--mode", "device"], '--mode device needs a "kernel" spec'),
    (["--jit"], '--jit needs a "kernel" spec'),
    (["--jit-flag=-G"], "--jit-flag needs --jit"),
    (["--bundle-toolkit"], "--bundle-toolkit needs --jit"),
    (["--only", "M > 1"], "'M'"),
    (["--coverage", "99%"], "--coverage needs --profile FILE"),
    (["--coverage", "most", "--profile", "none"], "--coverage takes a share of the calls"),
    (["--profile", "none"], "cannot read the profile none"),
    (["--units", "0"], "--units takes a number from 1"),
    (["--jobs", "many"], "--jobs takes a number from 1"),
    (["--memory", "lots"], "--memory takes a size such as 16G or 512M, not 'lots'"),
    (["--memory", "16"], "'16' is under 1M"),
    (["--split", ","], "--split takes axes with commas between them"),
    (["--split", "Size"], "--split: demo has no axis 'Size'"),
]


def write_spec(folder, language):
    write(folder / "code.hpp", "template <int N> void run() {}\n")
    spec = host_spec(language=language, function="run<@N@>", axes=[{"name": "N", "range": [1, 2]}])
    return write(folder / "demo.json", spec).name


@pytest.mark.parametrize("words, message", BAD_OPTIONS, ids=[" ".join(words) for words, _ in BAD_OPTIONS])
def test_a_bad_value_gives_one_error_from_every_command(instgen, tmp_path, words, message):
    errors = set()
    for language in ("c++", "cuda"):
        spec = write_spec(tmp_path, language)
        errors |= {instgen(*command, spec, *words, cwd=tmp_path, status=2).stderr for command in COMMANDS}
    assert len(errors) == 1 and message in errors.pop()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["code.hpp", "demo.json"]


@pytest.mark.parametrize("command", [["plan"], ["generate", "-o", "out"]], ids=lambda command: command[0])
def test_only_a_cuda_spec_asks_the_toolkit_for_architectures(instgen, tmp_path, command):
    words = ["--no-clang", "--arch", "native", "--cuda-path", "none"]
    assert "2 built" in instgen(*command, write_spec(tmp_path, "c++"), *words, cwd=tmp_path).stdout
    error = instgen(*command, write_spec(tmp_path, "cuda"), *words, cwd=tmp_path, status=2).stderr
    assert "--arch native needs nvcc" in error
