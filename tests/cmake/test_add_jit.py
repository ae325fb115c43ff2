"""instgen_add() with PROFILE and JIT."""

import json

from support import needs_nvcc

KERNEL = """\
#include "../detail/value.hpp"
static_assert(FIRST + SECOND == 2, "nvcc takes a list of macros");
template <int N> __global__ void fill(int *out) { *out = VALUE + EXTRA + N; }
"""
SPEC = {"version": 1, "name": "demo", "include": ["kernels/fill.cuh"], "kernel": "fill<@N@>",
        "axes": [{"name": "N", "values": [1, 2, 3]}]}
MAIN = """\
#include "demo.h"
#include <stdio.h>
int main(void) {
    demo_key key = {.N = 1}, built;
    int status = demo_precompile(&key, 1, 990); /* newer than NVRTC, so the cache holds PTX */
    demo_list(0, &built);
    return printf("%d", status * 100 + (int)built.N) < 0;
}
"""


def calls(count, n):
    return json.dumps({"version": 1, "spec": "demo", "calls": count, "row": {"N": str(n)}}) + "\n"


@needs_nvcc
def test_edits_refresh_the_bundle(project, tmp_path, monkeypatch):
    def cached():
        return "".join(path.read_text("latin-1") for path in (tmp_path / "kernels").iterdir())

    monkeypatch.setenv("INSTGEN_JIT_CACHE", str(tmp_path / "kernels"))
    project.write({"demo.json": SPEC, "kernels/fill.cuh": KERNEL, "main.c": MAIN,
                   "detail/value.hpp": "#define VALUE 1000\n", "calls": calls(9, 3) + calls(1, 2)})
    project.configure("""
        add_executable(app main.c)
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-DFIRST=1$<COMMA>SECOND>)
        target_compile_definitions(app PRIVATE EXTRA=200)
        target_compile_options(app PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xptxas;-O2>")
        instgen_add(app SPEC demo.json MODE device PROFILE calls COVERAGE 90% JIT
                    JIT_FLAGS --ftz=true)""",
                      "-DCMAKE_CUDA_ARCHITECTURES=80", languages="C CXX CUDA")
    assert project.ask(0) == 3
    assert ", 1201;" in cached() and "\n-fmad=false\n-Xptxas=-O2\n-ftz=true\n" in cached()
    assert project.compiled() == []

    project.write({"detail/value.hpp": '#include "more.hpp"\n', "detail/more.hpp": "#define VALUE 5000\n"})
    assert project.ask(0) == 3 and ", 5201;" in cached()

    project.write({"detail/more.hpp": "#include <unistd.h>\n#define VALUE 5000\n"})
    assert "NVRTC cannot compile demo" in project.build(status=1)
