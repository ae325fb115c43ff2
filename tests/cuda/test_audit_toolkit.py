"""The audit on what nvcc and NVIDIA really ship, checked against cuobjdump where there is one."""

import json
import re
import shutil
import struct
from collections import Counter
from pathlib import Path

import pytest

from support import ROOT, needs_nvcc, needs_program, run, write

pytestmark = needs_nvcc

SOURCE = """\
extern "C" __device__ int printf(const char *, ...);
namespace ns {
__device__ __noinline__ void square(void *p) { *(int *)p *= *(int *)p; }
template <class T, int N> __global__ void __launch_bounds__(N == 7 ? 64 : 256) shift(T *p) {
    if (N == 1) __trap();
    if (N == 2) { printf("not built"); __trap(); }
    if (N == 3 || N == 7) p[threadIdx.x] += 3;
    if ((N == 4 || N == 6) && !p) __trap();
    if (N == 4) atomicAdd(p, T(1));
    if (N == 5) square(p);
    if (N == 6) **(T **)p = 1;
    if (N == 8) free(*(T **)p);
}
void *table[] = {(void *)shift<int, 0>, (void *)shift<int, 1>, (void *)shift<int, 2>,
                 (void *)shift<int, 3>, (void *)shift<unsigned, 3>, (void *)shift<float, 3>,
                 /* short, but no stubs */
                 (void *)shift<int, 4>, (void *)shift<float, 4>, (void *)shift<int, 5>, (void *)shift<int, 6>,
                 (void *)shift<int, 8>,
                 /* the code of shift<int, 3>, for smaller blocks */
                 (void *)shift<int, 7>};
}
static __global__ void store(int *p) { *p = 1; }
void launch() { store<<<1, 1>>>(nullptr); }
"""


@pytest.fixture
def audit(instgen):
    return lambda *arguments: json.loads(instgen("audit", *arguments, "--json").stdout)


def sizes(report):
    return {arch["name"]: (arch["kernels"], arch["code_bytes"]) for arch in report["architectures"]}


def check_leads(report):
    """SOURCE has three stubs and one pair of twins."""
    stubs, twins = ([item for finding in report["findings"] if finding["kind"] == kind for item in finding["items"]]
                    for kind in ("stub", "identical"))
    assert sorted(stubs) == [f"ns::shift<int, {n}>" for n in range(3)]
    assert [sorted(pair.split(" = ")) for pair in twins] == [["ns::shift<int, 3>", "ns::shift<unsigned int, 3>"]]


def library(name):
    toolkit = Path(shutil.which("nvcc")).resolve().parent.parent
    found = [*toolkit.glob(f"lib*/{name}"), *toolkit.glob(f"targets/*/lib/{name}")]
    if not found:
        pytest.skip(f"the toolkit has no {name}")
    return found[0]


def sizes_by_cuobjdump(file, folder, *options):
    """Extracts the cubins, and counts the entry points that cuobjdump lists in each."""
    folder.mkdir()
    run("cuobjdump", "-xelf", "all", *options, file, cwd=folder)
    kernels, code = Counter(), Counter()
    for cubin in folder.iterdir():
        arch = re.search(r"sm_\w+", cubin.name)[0]
        entries = set(re.findall(r"STO_ENTRY +(\S+)", run("cuobjdump", "-symbols", cubin).stdout))
        data = cubin.read_bytes()
        start, count, names = struct.unpack_from("<Q12xHH", data, 40)
        sections = [struct.unpack_from("<I20xQQ", data, start + 64 * index) for index in range(count)]
        for name, _, size in sections:
            at = sections[names][1] + name
            text = data[at:data.index(0, at)].decode()
            code[arch] += size * (text.startswith(".text.") and text.removeprefix(".text.") in entries)
        kernels[arch] += len(entries)
    return {arch: (kernels[arch], code[arch]) for arch in kernels}


@pytest.fixture(scope="module")
def ptx(tmp_path_factory):
    """Compiled once, since from PTX nvcc makes a fatbin in a moment."""
    folder = tmp_path_factory.mktemp("audit")
    run("nvcc", "-ptx", "-arch=compute_80", write(folder / "k.cu", SOURCE), "-o", folder / "k.ptx")
    return folder / "k.ptx"


def test_every_compress_mode_gives_the_same_counts(audit, ptx, tmp_path):
    reports = {}
    for mode in "none", "speed", "balance", "size", "default":
        file = tmp_path / f"{mode}.fatbin"
        run("nvcc", "-fatbin", ptx, "-gencode=arch=compute_80,code=[sm_80,sm_90,compute_80]", "-o", file,
            f"--compress-mode={mode}", *["-Xfatbin=-compress-all"] * (mode not in ("none", "default")))
        reports[mode] = audit(file)
        assert sizes(reports[mode]) == sizes(reports["none"])
        assert reports[mode]["totals"]["stored_bytes"] == file.stat().st_size - 16
        if shutil.which("cuobjdump"):
            assert sizes(reports[mode]) == sizes_by_cuobjdump(file, tmp_path / mode)
    found = {finding["kind"]: finding for finding in reports["none"]["findings"]}
    assert [(t["name"], t["kernels"]) for t in reports["none"]["templates"]] == [("ns::shift", 24), ("store", 2)]
    check_leads(reports["none"])
    saved = reports["none"]["totals"]["stored_bytes"] - reports["size"]["totals"]["stored_bytes"]
    assert found["compression"]["saving_bytes"] == pytest.approx(saved, rel=0.1)
    assert "compression" not in [finding["kind"] for finding in reports["size"]["findings"]]


def test_a_bare_cubin_knows_its_target(audit, ptx, tmp_path):
    for arch in "sm_80", "sm_90a", "sm_100f":
        run("ptxas", f"-arch={arch}", ptx, "-o", tmp_path / "k.cubin")
        report = audit(tmp_path / "k.cubin")
        assert {name: size[0] for name, size in sizes(report).items()} == {arch: 13}
        check_leads(report)


def test_separable_code_counts_once_at_every_stage(audit, tmp_path):
    write(tmp_path / "k.cu", SOURCE)
    for step in (["-dc", "k.cu", "-gencode=arch=compute_90,code=[sm_90,lto_90]"],
                 ["-dlink", "-arch=sm_90", "k.o", "-o", "link.o"]):
        run("nvcc", "-Xcompiler=-fPIC", *step, cwd=tmp_path)
    run("ar", "rcs", "k.a", "k.o", "link.o", cwd=tmp_path)
    run("c++", "-shared", "k.o", "link.o", "-o", "k.so", cwd=tmp_path)
    for file in "k.o", "k.a", "k.so", ".":
        report = audit(tmp_path / file)
        assert {t["name"]: t["kernels"] for t in report["templates"]} == {"ns::shift": 12, "store": 1}, file
        assert report["totals"]["duplicates"] == 0 and report["host_templates"] == []
        check_leads(report)
    assert audit(tmp_path / "k.o")["architectures"][0]["lto_bytes"] > 0


def test_a_deferred_object_has_the_kernels_of_an_ordinary_one(audit, instgen, tmp_path):
    write(tmp_path / "k.cu", WRAPPER_SOURCE)
    write(tmp_path / "profile", '{"version": 1, "spec": "instgen_defer", "calls": 3, '
          '"row": {"kernel": "_Z4fillIiEvPT_"}}\n')
    instgen("defer", "--profile", "profile", "--", "nvcc", "-arch=sm_90", "--extended-lambda", "-c", "k.cu",
            "-o", "k.o", cwd=tmp_path)
    report = audit(tmp_path / "k.o")
    assert {t["name"]: (t["deferred"], t["prelinked"], t["code_bytes"] > 0) for t in report["templates"]} == {
        "fill": (1, 1, True), **dict.fromkeys(["local", "(anonymous namespace)::unnamed", "each"], (1, 0, False))}
    assert [t["name"] for t in report["host_templates"]] == ["fill"]


WRAPPER_SOURCE = """\
template <class T> __global__ void fill(T *p) { *p = 1; }
template <class T> void fill(T *p, int n) { fill<T><<<1, n>>>(p); }
template void fill<int>(int *, int);
template <class T> static __global__ void local(T *p) { *p = 2; }
namespace { template <class T> __global__ void unnamed(T *p) { *p = 3; } }
template <class F> __global__ void each(F f) { f(); }
void launch(int *p) {
    local<<<1, 1>>>(p);
    unnamed<<<1, 1>>>(p);
    each<<<1, 1>>>([=] __device__ { *p = 4; });
}
"""


@pytest.mark.parametrize("options", [["-arch=sm_90"], ["-arch=compute_90", "-rdc=true"]])
def test_a_wrapper_is_a_host_template_and_a_launch_stub_is_none(audit, tmp_path, options):
    run("nvcc", "-c", "--extended-lambda", *options, write(tmp_path / "k.cu", WRAPPER_SOURCE), cwd=tmp_path)
    assert {t["name"]: t["instances"] for t in audit(tmp_path / "k.o")["host_templates"]} == {"fill": 1}


LAUNCHERS = """\
template <int N, class F> __global__ void work(F f) {
#pragma unroll
    for (int i = 0; i < N; i++) f(i * 33);
}
template <int N> void run(float *p) { work<N><<<1, 32>>>([=] __device__(int i) { p[i] = sinf(p[i + 1]); }); }
"""


def test_a_function_row_is_charged_for_its_kernel(audit, instgen, tmp_path):
    write(tmp_path / "k.cuh", LAUNCHERS)
    spec = write(tmp_path / "s.json", {"version": 1, "name": "runs", "include": ["k.cuh"], "function": "run<@N@>",
                                       "axes": [{"name": "N", "values": [1, 8]}]})
    instgen("generate", spec, "-o", tmp_path, "--arch=90", "--units=1", "--no-clang")
    run("nvcc", "-O3", "-arch=sm_90", "--extended-lambda", "-Xcompiler=-fPIC", "-c", "runs_u000.cu", cwd=tmp_path)
    run("c++", "-shared", "runs_u000.o", "-o", "lib.so", cwd=tmp_path)
    for file in "runs_u000.o", "lib.so":
        report = audit(tmp_path / file, tmp_path / "runs.manifest.json")
        kernels, rows = ({value["name"]: value for value in positions[0]["values"]}
                         for positions in (report["templates"][0]["arguments"], report["specs"][0]["axes"]))
        host = report["specs"][0]["own_code_bytes"] / 2
        assert [(rows[n]["kernels"], rows[n]["code_bytes"] - host) for n in "18"] == [
            (1, pytest.approx(kernels[n]["code_bytes"], abs=64)) for n in "18"]
        assert report["notes"] == []
    assert findings(audit(tmp_path / "lib.so"), "compression")[0]["sources"] == ["runs_u000.cu"]


def findings(report, kind):
    return [finding for finding in report["findings"] if finding["kind"] == kind]


def test_a_repeated_table_knows_which_source_reads_it(audit, tmp_path):
    values = ", ".join(str(n * 2654435761 % 2 ** 32) + "u" for n in range(999))
    for name, value in ("reader", "table[*p]"), ("idle", "small[*p]"):
        run("nvcc", "-ptx", "-arch=compute_75", "-o", tmp_path / f"{name}.ptx", write(tmp_path / "k.cu", f"""
            static __device__ unsigned small[] = {{1, 2}}, table[] = {{{values}}};
            __global__ void {name}(unsigned *p) {{ printf("%u", {value}); }}"""), "--pre-include=stdio.h")
    for options in ["-arch=sm_75"], ["-arch=sm_90"], ["-arch=sm_120"], ["-arch=sm_90", "-c"]:
        for name in "reader", "idle":
            run("ptxas", *options, f"{name}.ptx", "-o", f"{name}.cubin", cwd=tmp_path)
        table, = findings(audit(tmp_path / "reader.cubin", tmp_path / "idle.cubin"), "repeated_table")
        assert (table["name"], table["saving_bytes"]) == ("table", 3996), options
        assert "reader.cubin reads them" in table["message"]


DATA_SOURCE = """\
template <int N> __constant__ int given[4] = {N, 2, 3, 4};
template <int N> __device__ int filled[4];
__device__ int common[4] = {1, 2, 3, 4};
template <int N> __global__ void own_table(int *p) { static const int t[8] = {N, 2 * N, 3, 7}; *p = t[*p]; }
template <int N> __global__ void same_table(int *p) { static const int t[8] = {1, 5, 3, 7}; *p = t[*p] + 1; }
template <int N> __global__ void own_pointer(int *p) { static int *const t[] = {filled<N>, common}; *p = *t[*p]; }
template <int N> __global__ void own_constant(int *p) { *p = given<N>[*p]; }
template <int N> __global__ void own_address(int **p) { *p = given<N>; }
template <int N> __global__ void own_variable(int *p) { *p = filled<N>[*p] + 2; }
template <int N> __global__ void same_variable(int *p) { *p = common[*p] + 3; }
template <int N> __global__ void same_code(int *p) { *p *= 3; }
void *table[] = {(void *)own_table<1>, (void *)same_table<1>, (void *)own_pointer<1>, (void *)own_constant<1>,
                 (void *)own_address<1>, (void *)own_variable<1>, (void *)same_variable<1>, (void *)same_code<1>};
"""


def test_equal_code_is_identical_only_with_equal_data(audit, tmp_path):
    for n in 1, 2:
        source = write(tmp_path / f"{n}.cu", DATA_SOURCE.replace("<1>", f"<{n}>"))
        run("nvcc", "-ptx", "-arch=compute_75", source, "-o", tmp_path / f"{n}.ptx")
    for options in ["-arch=sm_75"], ["-arch=sm_89"], ["-arch=sm_90"], ["-arch=sm_120"], ["-arch=sm_90", "-c"]:
        for n in 1, 2:
            run("ptxas", *options, f"{n}.ptx", "-o", f"{n}.cubin", cwd=tmp_path)
        report = audit(tmp_path / "1.cubin", tmp_path / "2.cubin")
        assert sorted(finding["name"] for finding in report["findings"]) == [
            "same_code", "same_table", "same_variable"], options


@pytest.mark.parametrize("name, kernels", [("libcurand.so.10", 296), ("libcusparse.so.12", 4989)])
def test_the_known_counts_of_cuda_13(audit, name, kernels):
    if "release 13.0," not in run("nvcc", "--version").stdout:
        pytest.skip("the counts are those of CUDA 13.0")
    report = audit(library(name), "--arch", "90")
    assert sizes(report)["sm_90"][0] == sum(template["kernels"] for template in report["templates"]) == kernels
    names = [template["name"] for template in report["templates"]]
    assert [name for name in names if re.match(r"_Z|void\b", name) or name.endswith(("::", ")"))] == []
    assert not any(other.startswith(name + "::") for name in names for other in names)


@needs_program("cuobjdump")
@pytest.mark.parametrize("name", ["libcudadevrt.a", "libcurand.so.10"])
def test_counts_and_sizes_equal_cuobjdump(audit, tmp_path, name):
    file = library(name)
    assert sizes(audit(file, "--arch", "90")) == sizes_by_cuobjdump(file, tmp_path / "cubins", "-arch", "sm_90")


PROJECT = f"""\
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CUDA)
add_subdirectory("{ROOT}" instgen)
add_library(both SHARED)
instgen_add(both SPEC low.json TIME UNITS 1)
instgen_add(both SPEC high.json TIME UNITS 1 MODE device)
set_property(TARGET both PROPERTY INSTGEN_AUDIT_OPTIONS --save-baseline "${{CMAKE_BINARY_DIR}}/my sizes.json")
"""


def test_the_cmake_target_audits_both_modes_with_their_phases(audit, instgen_path, tmp_path):
    source, binary = tmp_path / "my project", tmp_path / "my build"
    write(source / "CMakeLists.txt", PROJECT)
    write(source / "k.cuh", "template <class T, int N> __global__ void k(T *p) { *p *= N; }\n")
    for name, values in ("low", [3, 5]), ("high", [7, 9, 11]):
        write(source / f"{name}.json", {
            "version": 1, "name": name, "include": ["k.cuh"], "kernel": "k<@T@, @N@>",
            "axes": [{"name": "T", "types": ["float", "double"]}, {"name": "N", "values": values}]})
    run("cmake", "-S", source, "-B", binary, "-G", "Ninja", f"-DINSTGEN_EXECUTABLE={instgen_path}",
        "-DCMAKE_CUDA_ARCHITECTURES=90", "-DINSTGEN_NO_CLANG=ON")
    text = run("cmake", "--build", binary, "--target", "both.audit").stdout
    assert "low: found 4 of 4" in text and "high: found 6 of 6" in text
    assert re.search(r"sm_90 .* ptxas", text) and "parallelism" in text
    assert (binary / "both.audit.html").is_file() and len(list(binary.glob("both.instgen/*.times/*.csv"))) == 2
    report = audit(binary, "--baseline", binary / "my sizes.json")
    assert report["totals"]["kernels"] == 10 and len(report["compiles"]) == 2
    assert {change["stored_bytes_change"] for change in report["changes"]} == {0}
    assert {finding["kind"] for finding in report["findings"]} <= {"compression"}
    run("cmake", binary, "-DINSTGEN_AUDIT_OPTIONS=--max-kernels;9")
    assert "over budget" in run("cmake", "--build", binary, "--target", "both.audit", status=1).stderr
