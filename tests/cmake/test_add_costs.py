"""Calibration from CMake, and of real CUDA code."""

import json

from project import APP, spec_with
from support import needs_nvcc, write

KERNEL = """\
template <int N, int Offset> __global__ void wave(float *p) {
#pragma unroll
    for (int i = 0; i < N; i++)
        p[i] = sinf(p[i + Offset]);
}
"""


def test_the_targets_calibrate_and_learn_with_the_builds_own_settings(project):
    project.write({"value.hpp": "#if !defined(NEEDED) || !defined(__FAST_MATH__)\n#error\n#endif\n"
                   "template <typename T, int N> int value() { return N; }\n"})
    body = (APP + 'target_compile_definitions(app PRIVATE "NEEDED=a b")\n'
            "target_compile_options(app PRIVATE -ffast-math)\n"
            "instgen_add(app SPEC demo.json NO_CLANG JOBS 2 %s)")
    project.configure(body % "")
    assert "learned 6 rows from 2 units" in project.build("--target", "app.demo.learn")
    assert "demo: sampled" in project.build("--target", "app.demo.calibrate")
    costs = json.loads((project.source / "demo.costs.json").read_text())
    assert list(costs["costs"]) == ["host", "memory"]
    assert "Warning" not in project.configure(body % "COSTS demo.costs.json")
    assert not project.compiled()  # the layout holds


def test_a_spec_that_prunes_can_be_calibrated(project):
    project.write({"demo.json": spec_with(prune_static_asserts=True)})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)")
    assert "learned 6 rows" in project.build("--target", "app.demo.learn")


@needs_nvcc
def test_one_compile_tells_kernels_and_architectures_apart(tmp_path, instgen):
    write(tmp_path / "wave.cuh", KERNEL)
    spec = write(tmp_path / "wave.json", {
        "version": 1, "name": "wave", "include": ["wave.cuh"], "kernel": "wave<@N@, @Offset@>",
        "axes": [{"name": "N", "values": [1, 30]}, {"name": "Offset", "values": [1, 2]}]})
    path = tmp_path / "costs.json"
    options = (spec, "--no-clang", "--jobs", 1, "--sample", "all", "-o", path)
    instgen("calibrate", *options, "--arch", "80-real;90-real", "--mode", "device")
    costs = json.loads(path.read_text())["costs"]
    assert list(costs) == ["memory", "sm_80", "sm_90"]
    for name in ("sm_80", "sm_90"):
        factors = costs[name]["factors"]["N"]
        assert factors["30"] > 3 * factors["1"]
    plan = instgen("plan", spec, "--no-clang", "--costs", path, "--mode", "device",
                   "--arch", "80;90")
    assert not plan.stderr

    instgen("calibrate", *options, "--arch", "90-real", "--only", "N == 1 && Offset == 1")
    after = json.loads(path.read_text())["costs"]
    assert after["sm_80"] == costs["sm_80"] and after["host"]["units"]["wave.cuh"] > 0
