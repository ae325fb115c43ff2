"""Linked rows on a GPU: beside rows packed whole, and in the kernel library."""

import json
from concurrent.futures import ThreadPoolExecutor

from linked_specs import SOURCES, write_twins
from support import ROOT, SANITIZER, needs_gpu, needs_nvcc, run

pytestmark = [needs_gpu, needs_nvcc]

KERNELS = ROOT / "templates/kernels"


def build_twins(instgen_path, folder, architecture):
    write_twins(folder, ROOT, (3, 2, 2))
    run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen_path}",
        f"-DCMAKE_CUDA_ARCHITECTURES={architecture}")
    run("cmake", "--build", folder / "build")
    return folder / "build/twins"


def build_search(instgen_path, folder, architecture):
    """Just the part of the kernel library that a search needs, without CMake."""
    def generate(spec, *options):
        run(instgen_path, "generate", spec, "-o", folder, "--arch", architecture, "--cache",
            folder.parent / "probes", *options)

    generate(KERNELS / "knn_filtered.json", "--jit")
    generate(ROOT / "specs/knn_scan.json", "--jit", "--only", "false")
    generate(ROOT / "specs/knn_merge.json", "--only", "dtype == 'f32'", "--units", "1")
    sources = [*folder.glob("*.c"), *folder.glob("*.cu"), SOURCES / "filtered.cpp",
               *(KERNELS / "api" / name for name in ["common.c", "knn.c", "knn_filtered.c"])]
    target = "-arch=native" if architecture == "native" else f"-arch=sm_{architecture}"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda source: run("nvcc", target, "-I", folder, "-I", KERNELS, "-I", ROOT / "specs",
                                         "-c", source, cwd=folder), sources))
    run("nvcc", target, *folder.glob("*.o"), "-o", folder / "search", "-ldl", "-lpthread")
    return folder / "search"


def test_rows_and_a_users_metric_equal_rows_packed_whole(instgen_path, tmp_path):
    twins = build_twins(instgen_path, tmp_path, "native")
    env = {"INSTGEN_JIT_CACHE": tmp_path / "cache"}
    result = json.loads(run(twins, env=env).stdout)
    assert [result[name] for name in ["rows", "equal", "links", "user_equal"]] == [12, 12, 12, True]
    checked = run(*SANITIZER, twins, env={**env, "INSTGEN_JIT": "cache"}).stdout
    assert '"equal": 12, "user_equal": true, "links": 0' in checked


def test_the_search_takes_filters_and_a_users_metric(instgen_path, tmp_path):
    search = build_search(instgen_path, tmp_path / "out", "native")
    for prefix in [[], SANITIZER]:
        said = run(*prefix, search, env={"INSTGEN_JIT_CACHE": tmp_path / "cache"}).stdout
        assert "none: 50 of 50\nbitset: 50 of 50\nuser: 50 of 50\n" in said
