"""What the audit says to change, and what it says that saves."""

import json
import random

import pytest

from fake_binaries import (ADD, EXIT, LTO, LZ4, PTX, ZSTD, assemble, by_name, code, cubin, entry, fatbin, fatbin_of,
                           findings, host_object, ninja_log, report, scan)
from support import write

SUFFIXES = {"a": 0x100000, "f": 0x200000}
TABLE = random.Random("table").randbytes(20_000)


def work(seed, size=4096):
    """Code that does not compress."""
    return random.Random(seed).randbytes(size)


def image(target, content, kind=2):
    number, suffix = int(target.rstrip("af")), SUFFIXES.get(target[-1], 0)
    return entry(content if kind == PTX else cubin(content, number), number, kind, flags=suffix)


def stored(instgen, path, *fatbins):
    return report(instgen, write(path, host_object(*fatbins, linked=True)))


@pytest.mark.parametrize("codec", [0, LZ4, ZSTD])
def test_the_parts_add_up(instgen, tmp_path, codec):
    ptx, lto = entry(b".version 9.0" * 50, kind=PTX), entry(b"bitcode" * 9, kind=LTO)
    content = cubin({"k": work(1, 40_000)}, tables={"big": TABLE, "zeros": bytes(9000)})
    own = fatbin(entry(content, codec=codec), ptx, lto)
    found = report(instgen, write(tmp_path / "a.so", host_object(own, linked=True, data=fatbin(lto))))
    parts = {part["name"]: part["stored_bytes"] for part in found["parts"]}
    assert sum(parts.values()) == found["totals"]["total_bytes"] == len(own) - 16 + len(lto)
    assert [parts[name] for name in ("PTX", "LTO-IR", "kept as data")] == [len(ptx), len(lto), len(lto)]
    assert parts["variables and tables"] == pytest.approx(20_000 if codec else 29_000, rel=0.01)
    assert parts["kernels"] == pytest.approx(40_000, rel=0.06) and parts["device functions"] > 0


def test_findings_applied_from_the_top_save_what_they_say(instgen, tmp_path):
    def build(tables=True, twin=True, copies=True):
        return stored(instgen, tmp_path / "lib.so", *(fatbin(*(
            entry(cubin({f"own{n}": work(n), **{scan("float", b): work(b, 6144) for b in (4, 5) if copies or not n}},
                        120, tables={"big": TABLE, "more": TABLE[::-1]} if tables else {}), 120, flags=flags)
            for flags in [0, SUFFIXES["a"]][:1 + twin])) for n in (0, 1, 2)))

    steps = [build(), build(False), build(False, False), build(False, False, False)]
    listed = steps[0]["findings"]
    assert [(finding["kind"], finding["name"]) for finding in listed] == [
        ("repeated_table", "big and 1 more"), ("twin_architecture", "sm_120a"), ("duplicate", "ns::scan")]
    sizes = [step["totals"]["stored_bytes"] for step in steps]
    assert [finding["saving_bytes"] for finding in listed] == pytest.approx(
        [before - after for before, after in zip(sizes, sizes[1:])], rel=0.1)
    assert steps[0]["totals"]["saving_bytes"] == sum(finding["saving_bytes"] for finding in listed)
    assert listed[1]["alone_bytes"] == pytest.approx(sizes[0] / 2, rel=0.01) and steps[-1]["findings"] == []


def test_a_table_is_repeated_only_with_equal_values_on_one_architecture(instgen, tmp_path):
    files = [write(tmp_path / f"{n}.cubin", cubin({f"k{n}": code(n)}, arch, tables={"big": values, "room": bytes(999)}))
             for n, (arch, values) in enumerate([(90, TABLE), (80, TABLE), (90, TABLE[::-1])])]
    assert report(instgen, *files)["findings"] == []


@pytest.mark.parametrize("codes, twins", [
    ({"80": 1, "86": 1, "89": 1, "90": 1}, ["sm_86", "sm_89"]), ({"80": 1, "86": 2, "89": 1}, []),
    ({"100f": 1, "103": 1, "120a": 1, "121": 1}, ["sm_103"]), ({"120": 1, "120a": 2}, []), ({"86": 1, "87": 1}, [])])
def test_a_twin_is_what_its_gpus_would_run_without_it(instgen, tmp_path, codes, twins):
    found = stored(instgen, tmp_path / "a.so", fatbin(*(image(arch, {"k": code(n)}) for arch, n in codes.items())))
    assert sorted(finding["name"] for finding in findings(found, "twin_architecture")) == twins


@pytest.mark.parametrize("real, virtual, unneeded", [
    ("80 86 90", "80 86 90", "80 86"), ("80 90", "75 80 90", "80"), ("90 120", "90 120", ""),
    ("90 100 120", "90 120", "90"), ("86 90", "80 90", ""), ("90a", "90a", "90a"), ("", "90a 100f", ""),
    ("103", "100f", "")])
def test_ptx_is_unneeded_if_no_gpu_would_take_it(instgen, tmp_path, real, virtual, unneeded):
    ptx = {arch: image(arch, arch.encode() * 99, PTX) for arch in virtual.split()}
    cubins = [image(arch, {"k": code(arch)}) for arch in real.split()]
    file = write(tmp_path / "a.fatbin", fatbin(*cubins, *ptx.values()))
    for options in [], ["--arch", virtual]:
        assert {f["name"]: f["saving_bytes"] for f in findings(report(instgen, file, *options), "unneeded_ptx")} == {
            f"compute_{arch}": len(ptx[arch]) for arch in unneeded.split()}


@pytest.mark.parametrize("sources, advice", [
    (["80 86 90 v86 v90"], "remove 86-virtual from CMAKE_CUDA_ARCHITECTURES (86 means 86-real;86-virtual), or "
                           "code=compute_86 from -gencode"),
    (["80 90 v86 v90"], "remove 86-virtual from CMAKE_CUDA_ARCHITECTURES, or code=compute_86 from -gencode"),
    (["86 90 v86 v90", "v86"], "compile only these without code=compute_86")])
def test_advice_on_ptx_adds_no_code_and_spares_what_is_needed(instgen, tmp_path, sources, advice):
    found = stored(instgen, tmp_path / "a.so", *(fatbin(*(
        image(arch[1:], b"ptx" * 99, PTX) if arch[0] == "v" else image(arch, {f"k{n}": code((n, arch))})
        for arch in source.split())) for n, source in enumerate(sources)))
    assert [finding["message"].partition("; ")[2] for finding in findings(found, "unneeded_ptx")] == [advice]


def test_advice_on_curand_needs_no_edit_of_the_toolkit(instgen, tmp_path):
    files = [write(tmp_path / f"{n}.cubin", cubin({f"k{n}": code(n)}, tables={"precalc_xorwow_matrix": TABLE}))
             for n in (1, 2)]
    finding, = report(instgen, *files)["findings"]
    assert "curand_kernel.h" in finding["message"] and "keep that header out" in finding["message"]


def test_stubs_of_one_architecture_and_none_of_the_toolkit(instgen, tmp_path):
    stub, empty = assemble(ADD, EXIT), "_ZN3cub6detail11EmptyKernelIvEEvv"
    found = stored(instgen, tmp_path / "a.so", fatbin_of({empty: stub}, (75, 90)), fatbin(
        image("75", {scan("float", 4): stub, empty: stub}), image("90", {scan("float", 4): code(1), empty: stub})))
    finding, = found["findings"]
    assert [finding[key] for key in ("kind", "items", "saving_kernels")] == [
        "architecture_stub", ["ns::scan<float, 4> on sm_75"], 1]
    assert "rule" not in finding["message"] and found["totals"]["duplicates"] == 0


def test_a_stripped_library_names_its_sources(instgen, tmp_path):
    marks = ["_ZN35_GLOBAL__N__0bf8056d_4_m_cu__Z2goPi4anonEv", "plain", "_ZN28_INTERNAL_cbafcb04_6_a_b_cu_1sEv",
             "_ZN28_INTERNAL_cbafcb05_6_a_b_cu_1tEv"]
    found = stored(instgen, tmp_path / "a.so",
                   *(fatbin_of({scan("float", 4): code(0), mark: code(mark)}) for mark in marks))
    assert found["findings"][0]["sources"] == [
        "m.cu", f"{tmp_path}/a.so (fatbin 2, after m.cu)", "a_b.cu", "a_b.cu (fatbin 4)"]


LADDER = [(128, 1, 1), (128, 32, 2), (128, 64, 3), (128, 128, 3), (128, 512, 8), (64, 2048, 8)]


def top(type_, *numbers):
    return f"_Z3topI{type_}{''.join(f'Li{n}E' for n in numbers)}Evv"


def factors(instgen, path, symbols):
    found = report(instgen, write(path, cubin({symbol: code(symbol) for symbol in symbols})))
    return [(position["factor"], position.get("tied")) for position in found["templates"][0]["arguments"]]


def test_arguments_that_follow_from_others_cost_nothing_more(instgen, tmp_path):
    assert factors(instgen, tmp_path / "a.cubin", [top(t, *step) for t in "fd" for step in LADDER]) == [
        (2, None), (6, "argument 3"), (6, None), (6, "argument 3")]
    assert factors(instgen, tmp_path / "a.cubin", [top("f", a, b, a * b) for a in (1, 2, 4) for b in (1, 2)]) == [
        (1, None), (3, None), (2, None), (1, None)]


HEADER = """\
// template <class Wrong, int A, int B, int C> __global__ void top();
template <class U, int X, int Y, int Z> void top(U *host);
template <typename T, int Threads = (1 > 2), std::size_t Q = Limit<T, 3>::value, int>
__global__ void __launch_bounds__(Threads) top(T *p) { *p = '}'; }
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_headers_name_the_parameters_and_leave_baselines_alone(instgen, tmp_path, encoding):
    write(tmp_path / "include/lib/top.cuh", HEADER.replace("\n", "\r\n").encode(encoding))
    file = write(tmp_path / "a.cubin", cubin({top(t, *step): code((t, step)) for t in "fd" for step in LADDER}))
    instgen("audit", file, "--save-baseline", tmp_path / "b.json")
    found = report(instgen, file, "--header", tmp_path / "include", "--baseline", tmp_path / "b.json")
    assert [position.get("parameter") for position in found["templates"][0]["arguments"]] == ["T", "Threads", "Q", None]
    assert found["first_spec"]["spec"]["include"] == ["lib/top.cuh"]
    assert {change["kind"] for change in found["changes"]} == {"total", "data"}
    assert "with Q" in instgen("audit", file, "--header", tmp_path / "include").stdout
    assert "absent.cuh" in instgen("audit", file, "--header", "absent.cuh", status=2).stderr


def profile_of(*symbols):
    return "".join(json.dumps({"version": 1, "spec": "instgen_defer", "calls": 3, "row": {"kernel": symbol}}) + "\n"
                   for symbol in symbols)


def test_a_profile_shows_what_never_ran_and_the_first_spec_has_the_instances(instgen, tmp_path):
    rows = [(t, *step, n) for t in "fd" for step in LADDER for n in (1, 2) if (t, n) != ("d", 2)]
    write(tmp_path / "build/top.cu.o", host_object(fatbin_of({top(*row): work(str(row)) for row in rows})))
    local = "_ZN35_GLOBAL__N__0bf8056d_4_m_cu__Z2goPi2anEv"
    write(tmp_path / "build/tiny.cu.o", host_object(fatbin_of({local: work(1)})))
    write(tmp_path / "build/.ninja_log", ninja_log([(0, 2000, "tiny.cu.o"), (0, 20_000, "top.cu.o")]))
    profile = write(tmp_path / "run", profile_of(*(top(*row) for row in rows[:3]), "_ZN12_GLOBAL__N_12anEv", "gone"))
    found = report(instgen, tmp_path / "build", "--profile", profile, "--first-spec", tmp_path / "top.json")
    unused = found["profile"]
    assert [unused[key] for key in ("ran", "instances", "absent", "ms", "compile_ms")] == [4, 15, 1, 15_000, 22_000]
    assert unused["stored_bytes"] == pytest.approx(15 * 4096, rel=0.05)
    assert list(by_name(unused["templates"])) == ["top"]

    def built(*options):
        instgen("generate", tmp_path / "top.json", "--no-clang", "--arch=90", "-o", tmp_path / "out", *options)
        return {row["name"] for row in json.loads((tmp_path / "out/top_table.manifest.json").read_text())["instances"]}

    names = [f"top<{dict(f='float', d='double')[t]}, {', '.join(map(str, rest))}>" for t, *rest in rows]
    assert built() == set(names) and built("--only", found["first_spec"]["only"]) == set(names[:3])
    assert "would overwrite" in instgen("audit", tmp_path / "build", "--profile", profile, "--csv", profile,
                                        status=2).stderr
    assert "names no kernel" in instgen("audit", tmp_path / "build", "--profile", write(profile, ""), status=2).stderr
    assert "--first-spec: no kernel template" in instgen("audit", tmp_path / "build/tiny.cu.o", "--first-spec=-",
                                                         status=2).stderr


def test_stripping_is_estimated_with_the_compression_of_the_build(instgen, tmp_path):
    kernels = {top("f", n): work(n, 8192) + bytes(32768) for n in range(4)}
    profile = write(tmp_path / "run", profile_of(top("f", 0)))
    plain, packed = (report(instgen, write(tmp_path / "a.fatbin", fatbin_of(kernels, codec=codec)), "--profile",
                            profile)["profile"]["stripped_bytes"] for codec in (0, ZSTD))
    assert 40_960 < plain < 48_000 and 8192 < packed < 11_000


@pytest.mark.parametrize("parameter, arguments", [
    ("M", {"Ly3E": "3ull", "Ly18446744073709551615E": "18446744073709551615ull"}),
    ("X", {"Li1E": "(1)", "Lj1E": "1u", "Ll2E": "2l", "Lb1E": "(true)"}),
    ("T", {"Pf": "float*", "PPf": "float**", "f": "float", "Rf": "float&"}),
    ("arch", {"Li1E": "1", "Lin1E": "-1"}), ("restrict", {"f": "float", "d": "double"})])
def test_a_first_spec_is_one_that_instgen_takes(instgen, tmp_path, parameter, arguments):
    rows = [(argument, n) for argument in arguments for n in (1, 2)] + [(next(iter(arguments)), 3)]
    file = write(tmp_path / "a.cubin", cubin({top(*row): code(row) for row in rows}))
    header = write(tmp_path / "top.cuh", f"template <auto {parameter}, int N> __global__ void top();")
    instgen("audit", file, "--header", header, "--first-spec", tmp_path / "top.json")
    instgen("generate", tmp_path / "top.json", "--no-clang", "--arch=90", "-o", tmp_path / "out")
    built = json.loads((tmp_path / "out/top_table.manifest.json").read_text())["instances"]
    assert {row["name"] for row in built} == {f"top<{arguments[argument]}, {n}>" for argument, n in rows}
