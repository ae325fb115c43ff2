"""instgen.torch, with a stand-in for the little that it uses of PyTorch. test_torch.py has the real one."""

import json
import shlex
import shutil
import sys
from pathlib import Path

from support import ROOT, needs_nvcc, run, write

FLAGS = ["-std=c++17", "-gencode=arch=compute_80,code=sm_80"]
SETUP = f"""\
import json, os, types
import instgen.torch
extension = types.SimpleNamespace(name="values", sources=[], include_dirs=[], libraries=[], define_macros=[],
                                  undef_macros=[], extra_compile_args={FLAGS})
instgen.torch.add(extension, "biased.json")
print(json.dumps({{"nvcc": os.environ["PYTORCH_NVCC"], **vars(extension)}}))
"""
HEADER = """\
#ifndef BIAS
#define BIAS 0
#endif
inline int bias() { return BIAS; }
template <int N> int value() { return N + bias(); }
"""
MAIN = """\
#include "biased.h"
#include <stdio.h>
int main(void) {
    for (int n = 1, result; n <= 2 && biased_call(&(biased_key){n}, &result) == INSTGEN_OK; n++)
        printf("%d ", result);
}
"""


@needs_nvcc
def test_host_code_with_a_rule_s_flags_keeps_its_own_inline_functions(instgen_path, tmp_path):
    toolkit = Path(shutil.which("nvcc")).resolve().parents[1]
    for name, content in {
        "setuptools.py": "Extension = object\n",
        "torch/__init__.py": "class version:\n    hip = None\n",
        "torch/utils/cpp_extension.py":
            f"CUDA_HOME = {str(toolkit)!r}\nCOMMON_NVCC_FLAGS = []\n_get_cuda_arch_flags = lambda flags: []\n",
        "setup.py": SETUP, "value.cuh": HEADER, "main.c": MAIN,
        "biased.json": {"version": 1, "name": "biased", "include": ["value.cuh"], "function": "value<@N@>",
                        "axes": [{"name": "N", "values": [1, 2]}],
                        "rules": [{"name": "own", "when": "N == 2", "flags": ["-DBIAS=10"]}]},
    }.items():
        write(tmp_path / name, content)
    setup = run(sys.executable, "setup.py", cwd=tmp_path,
                env={"INSTGEN": instgen_path, "PYTHONPATH": ROOT / "python", "PYTORCH_NVCC": ""})
    extension = json.loads(setup.stdout.splitlines()[-1])

    flags = [*FLAGS, *(f"-I{folder}" for folder in extension["include_dirs"])]
    inputs = ["main.c"]
    for source in extension["sources"]:
        if source.endswith(".cu"):
            run(*shlex.split(extension["nvcc"]), *flags, "-c", source, "-o", f"{source}.o", cwd=tmp_path)
        inputs.append(f"{source}.o" if source.endswith(".cu") else source)
    run("nvcc", *flags, *inputs, "--no-device-link", "-o", "main", cwd=tmp_path)
    assert run(tmp_path / "main").stdout == "1 12 "
    assert not setup.stderr
