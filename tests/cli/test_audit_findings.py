"""The audit's breakdowns, findings, baselines and budgets."""

import json

import pytest

from fake_binaries import (ADD, EXIT, LZ4, STORE, TRAP, assemble, by_name, code, cubin, entry, fatbin, fatbin_of,
                           findings, host_object, manifest, report, scan, write_large_object)
from support import needs_program, run, write

TYPES, BITS = ["int32_t", "int64_t"], [4, 5, 6, 7, 8]


def kernels(types=TYPES, bits=BITS):
    return {scan(t, b): code((t, b), 3072 if t == "int64_t" else 1024) for t in types for b in bits}


def library(folder, content, spec=None, archs=(90,)):
    files = [write(folder / "lib.so", host_object(fatbin_of(content, archs), linked=True))]
    return files + ([write(folder / "scan.manifest.json", spec)] if spec else [])


@pytest.mark.parametrize("mangled", [True, False])
def test_costs_by_axis_and_by_argument(instgen, tmp_path, mangled):
    files = library(tmp_path, kernels(), manifest(TYPES, BITS, mangled), (80, 90))
    found = report(instgen, *files)
    template, = found["templates"]
    assert [template[key] for key in ("name", "instances", "kernels", "code_bytes", "mean_code_bytes")] == [
        "ns::scan", 10, 20, 40960, 2048]
    assert [(arch["name"], arch["kernels"]) for arch in template["architectures"]] == [("sm_80", 10), ("sm_90", 10)]
    for positions, largest in (template["arguments"], "long"), (found["specs"][0]["axes"], "int64_t"):
        assert [position["factor"] for position in positions] == [2, 5]
        assert [positions[0]["values"][0][key] for key in ("name", "kernels", "share")] == [largest, 10, 0.75]
    assert found["findings"] == []
    assert "PqBits costs 5 times; IdxT=int64_t is 75% of the bytes" in instgen("audit", *files).stdout


def test_traits_are_opened_and_tied_arguments_count_as_one(instgen, tmp_path):
    content = {f"_Z1kI6traitsI{t}{t}Li{n}EEEvv": code((t, n)) for t in "fd" for n in (1, 2, 3)}
    positions = report(instgen, *library(tmp_path, content))["templates"][0]["arguments"]
    assert [(p["name"], p["factor"], p.get("tied")) for p in positions] == [
        ("argument 1.1", 2, None), ("argument 1.2", 2, "argument 1.1"), ("argument 1.3", 3, None)]


def test_a_kernel_in_82_objects(instgen, tmp_path):
    shared = scan("float", 4)
    files = [write(tmp_path / f"{n}.o", host_object(fatbin_of({shared: code(0), "init": code(n + 1)}, (80, 90))))
             for n in range(82)]
    found = report(instgen, *files)
    duplicate, = findings(found, "duplicate")  # each init is its own file's static kernel
    assert (duplicate["name"], duplicate["items"]) == ("ns::scan<float, 4>", list(map(str, files)))
    assert (duplicate["saving_kernels"], duplicate["saving_code_bytes"]) == (162, 162 * 1024)
    assert 0 < duplicate["saving_bytes"] < found["totals"]["stored_bytes"] / 2
    assert "ns::scan<float, 4>" in instgen("audit", *files, "--max-duplicates", "161", status=1).stderr
    instgen("audit", *files, "--max-duplicates", "162")
    instgen("audit", files[0], "--max-duplicates", "0")


def test_identical_code_must_be_so_on_every_architecture_and_in_its_constants(instgen, tmp_path):
    a, b, c, d = (scan(t, 4) for t in ("int32_t", "uint32_t", "int64_t", "float"))
    same = dict.fromkeys((a, b, c, d), code(0))
    file = write(tmp_path / "a.fatbin", fatbin(entry(cubin(same, constants={d: b"3.14"})),
                                               entry(cubin({**same, c: code(1)}, 80), 80)))
    lead, = findings(report(instgen, file), "identical")
    assert lead["items"] == ["ns::scan<unsigned int, 4> = ns::scan<int, 4>"]
    assert lead["saving_code_bytes"] == 2048 and "argument 1" in lead["message"]


@pytest.mark.parametrize("twins", [BITS, [4, 7]])
def test_the_suggested_rule_serves_exactly_the_twins(instgen, tmp_path, twins):
    types = ["int32_t", "uint32_t"]
    content = {scan(t, b): code(b if b in twins else (t, b)) for t in types for b in BITS}
    lead, = findings(report(instgen, *library(tmp_path, content, manifest(types, BITS))), "identical")
    spec = {"version": 1, "name": "scan", "kernel": "ns::scan<@IdxT@, @PqBits@>", "rules": [lead["rule"]],
            "axes": [{"name": "IdxT", "types": types}, {"name": "PqBits", "values": BITS}]}
    plan = instgen("plan", write(tmp_path / "scan.json", spec), "--no-clang", "--json", "--rows").stdout
    served = [(row["key"], row["target"]) for row in json.loads(plan)["rows"] if row["state"] == "served"]
    assert served == [({"IdxT": "uint32_t", "PqBits": str(b)}, {"IdxT": "int32_t", "PqBits": str(b)}) for b in twins]


def test_stubs_are_empty_or_only_refuse(instgen, tmp_path):
    bodies = [assemble(ADD, EXIT), assemble(ADD, EXIT), assemble(*[ADD] * 15, TRAP),
              assemble(*[ADD] * 5, STORE, EXIT, TRAP), assemble(*[ADD] * 9, EXIT), assemble(ADD, STORE, EXIT)]
    found = report(instgen, *library(tmp_path, {scan("float", b): body for b, body in enumerate(bodies, 4)}))
    stub, = found["findings"]
    assert (stub["kind"], stub["items"]) == ("stub", [f"ns::scan<float, {b}>" for b in (4, 5, 6)])
    assert stub["saving_code_bytes"] == sum(map(len, bodies[:3]))


def test_instances_that_only_one_side_has(instgen, tmp_path):
    content = {**kernels(bits=BITS[1:]), scan("float", 4): code(9), "_ZN5other4scanIiLi4EEEvPT_": code(8)}
    found = report(instgen, *library(tmp_path, content, manifest(TYPES, BITS)))
    assert findings(found, "missing")[0]["items"] == ["ns::scan<int32_t, 4>", "ns::scan<int64_t, 4>"]
    unlisted, = findings(found, "unlisted")
    assert (unlisted["items"], unlisted["saving_code_bytes"]) == (["ns::scan<float, 4>"], 1024)
    # With only spellings to go by, both at once may be one instance under two names.
    found = report(instgen, *library(tmp_path, content, manifest(TYPES, BITS, mangled=False)))
    assert found["findings"] == [] and "--no-clang" in found["notes"][0]


def test_without_mangled_names_rows_are_found_by_spelling(instgen, tmp_path):
    symbols = {"::ns::scan<const std::uint64_t *, 4>": "IPKmLj4EE", "scan<uint64_t *, 4u>": "IPmLs4EE",
               "scan<Box<const half>, true>": "I3BoxIK6__halfELb1ELi9EE", "scan<long long int, -1>": "IxLan1EE"}
    spec = manifest(["float"], range(4), mangled=False)
    for row, name in zip(spec["instances"], symbols):
        row["name"] = name
    content = {f"_ZN2ns4scan{arguments}Evv": code(n, 1024 << n) for n, arguments in enumerate(symbols.values())}
    values = report(instgen, *library(tmp_path, content, spec))["specs"][0]["axes"][1]["values"]
    assert {value["name"]: value["code_bytes"] for value in values} == {str(n): 1024 << n for n in range(4)}


def test_one_spec_in_two_targets_has_two_names(instgen, tmp_path):
    files = [write(tmp_path / f"{target}.instgen/scan/scan.manifest.json", manifest(TYPES, bits))
             for target, bits in (("few", BITS[:1]), ("many", BITS[1:]))]
    found = report(instgen, *library(tmp_path, kernels()), *files)
    assert [(spec["name"], spec["instances"]) for spec in found["specs"]] == [
        ("scan (many.instgen)", 8), ("scan (few.instgen)", 2)]
    assert found["findings"] == []


def test_each_target_is_charged_for_its_own_objects(instgen, tmp_path):
    for target in "ab":
        write(tmp_path / f"{target}.instgen/scan/scan.manifest.json", manifest(TYPES, BITS))
        write(tmp_path / f"{target}.instgen/scan/scan.sources", "")
        unit = write(tmp_path / f"CMakeFiles/{target}.dir/{target}.instgen/scan/u.cu.o",
                     host_object(fatbin_of(kernels())))
    assert [spec["kernels"] for spec in report(instgen, tmp_path)["specs"]] == [10, 10]
    unit.unlink()
    found = report(instgen, tmp_path)
    assert {spec["name"]: spec["kernels"] for spec in found["specs"]} == {"scan (a.instgen)": 10, "scan (b.instgen)": 0}
    assert [(finding["kind"], finding["name"]) for finding in found["findings"]] == [("missing", "scan (b.instgen)")]


@pytest.mark.parametrize("kind, mangled, symbol, is_row", [
    ("function", "_Z5scaleILi3EEii", "_ZN5other5scaleILi3EEEii", False),
    ("function", "_Z5scaleILi3EEii", "_Z5scaleILi3EEddd", False),
    # f(enable_if<std::is_v<T>>::type *), as clang and GCC mangle it
    ("function", "_Z1fIiEvPNSt9enable_ifIXsr3stdE4is_vIT_EEvE4typeE", "_Z1fIiEvPNSt9enable_ifIX4is_vIT_EEvE4typeE",
     True),
    ("class", "_Z2idI3VecIiEEvv", "_ZN5other3VecIiE3getEv", False),
    ("class", "_Z2idI3VecIiEEvv", "_ZN3VecIiE3getEv", True)])
def test_a_namesake_is_no_row(instgen, tmp_path, kind, mangled, symbol, is_row):
    spec = {**manifest(["float"], [3]), "kind": kind}
    spec["instances"][0]["mangled"] = mangled
    found = report(instgen, write(tmp_path / "a.o", host_object(functions={symbol: b"\xc3"})),
                   write(tmp_path / "scan.manifest.json", spec))
    assert found["specs"][0]["instances"] == is_row
    assert [finding["kind"] for finding in found["findings"]] == ["missing"] * (not is_row)


def test_weak_compression_is_priced(instgen, tmp_path):
    content = {f"k{n}": b"".join(code((n, part), 96) for part in range(20)) for n in range(100)}
    sizes = {codec: fatbin_of(content, codec=codec) for codec in (0, LZ4)}
    strong = write(tmp_path / "zstd.fatbin", fatbin_of(content))
    assert not findings(report(instgen, strong), "compression")
    for packed in sizes.values():
        weak, = findings(report(instgen, write(tmp_path / "weak.fatbin", packed)), "compression")
        assert weak["saving_bytes"] == pytest.approx(len(packed) - strong.stat().st_size, rel=0.25)


def test_the_link_limit_is_seen_in_the_objects_of_each_target(instgen, tmp_path):
    gib = 1 << 30
    for path, count in ("a.dir/0.o", 2), ("a.scan.units.dir/1.o", 2), ("b.dir/0.o", 2), ("c.dir/0.o", 7):
        write_large_object(tmp_path / "CMakeFiles" / path, count, gib * 7 // 16)
    result = instgen("audit", tmp_path, "--json")
    found = json.loads(result.stdout)
    assert found["totals"]["stored_bytes"] == 13 * (gib * 7 // 16 + 64) > 1 << 32
    past, near = findings(found, "link_limit")
    assert past["name"].endswith("c.dir") and "past" in past["message"]
    assert near["name"].endswith("a.dir") and "near" in near["message"]
    assert result.stderr.count("warning") == 2
    instgen("audit", tmp_path, "--max-bytes", "4G", status=1)


def test_a_budget_names_the_axis_value_that_grew(instgen, tmp_path):
    before = library(tmp_path / "old", kernels(bits=BITS[:4]), manifest(TYPES, BITS[:4]))
    baseline, whole = tmp_path / "sizes.json", write(tmp_path / "whole.json", report(instgen, *before))
    instgen("audit", *before, "--save-baseline", baseline)
    assert str(tmp_path) not in baseline.read_text()
    same = report(instgen, *before, "--baseline", baseline, "--max-growth", "0", "--max-kernels", "8")
    assert {change["code_bytes_change"] for change in same["changes"]} == {0}

    after = library(tmp_path / "new", kernels(), manifest(TYPES, BITS))
    changes = by_name(report(instgen, *after, "--baseline", whole)["changes"])
    assert [changes["scan: PqBits=8"][key] for key in ("state", "kernels_change", "code_bytes_change")] == [
        "new", 2, 4096]
    assert "scan: PqBits=4" not in changes
    for budget in "--max-kernels=9", "--max-code-bytes=19K", "--max-bytes=100", "--max-growth=1%":
        message = instgen("audit", *after, "--baseline", baseline, budget, status=1).stderr
        assert "PqBits=8" in message and "IdxT" not in message
    instgen("audit", *after, "--baseline", baseline, "--max-growth=50%", "--max-code-bytes=20K")
    assert "argument 2=8" in instgen("audit", after[0], "--baseline", write(tmp_path / "bare.json", report(
        instgen, before[0])), "--max-growth=0", status=1).stderr
    assert "IdxT=int64_t (75%)" in instgen("audit", *after, "--max-kernels=9", status=1).stderr
    shrunk = report(instgen, *before, "--baseline", write(whole, report(instgen, *after)), "--max-growth=0")
    assert by_name(shrunk["changes"])["scan: PqBits=8"]["state"] == "gone"


def test_growth_cannot_slip_past_a_baseline(instgen, tmp_path):
    baseline = tmp_path / "sizes.json"
    instgen("audit", *library(tmp_path, kernels(bits=BITS[:4]), archs=(80, 90)), "--save-baseline", baseline)
    saved = baseline.read_text()
    compare = ["audit", *library(tmp_path, kernels(), archs=(80, 90)), "--baseline", baseline]
    assert "sm_80" in instgen(*compare, "--max-growth=0", "--arch=90", status=2).stderr
    renew = [*compare, "--arch=80,90", "--save-baseline", "sizes.json"]
    assert "not saved" in instgen(*renew, "--max-growth=0", cwd=tmp_path, status=1).stderr
    assert "would overwrite" in instgen(*compare, "--csv", baseline, status=2).stderr
    assert baseline.read_text() == saved
    instgen(*renew, "--max-growth=50%", cwd=tmp_path)
    instgen(*compare, "--max-growth=0")


@pytest.mark.parametrize("arguments, cause", [
    (["--max-growth", "5%"], "needs --baseline"), (["--max-kernels", "-1"], "takes a number"),
    (["--max-bytes", "lots"], "takes a size"), (["--max-growth", "x%"], "takes a share"),
    (["--arch", "hopper"], "'hopper'"), (["--json", "--csv", "-"], "standard output"),
    (["--html", "lib.so"], "would overwrite"), (["--trace", "t.json"], ".ninja_log"),
    (["--baseline", "new.json"], "version"), (["--baseline", "other.json"], "totals"),
    (["--manifest", "other.json"], "name")])
def test_bad_usage_is_refused(instgen, tmp_path, arguments, cause):
    file, = library(tmp_path, kernels())
    write(tmp_path / "new.json", {"version": 99})
    write(tmp_path / "other.json", {"version": 1})
    assert cause in instgen("audit", file, *arguments, cwd=tmp_path, status=2).stderr


HOST_HEADER = """\
int first(int), second(int);
namespace ns {
using index_t = long;
enum class Metric { l1, l2 };
template <class T, Metric M, int Unroll = 2> int fold(int x) {
    return M == Metric::l1 ? first(x) + 1 : second(x) + 1;
}
template <class T, Metric M> struct Box {
    Box() : value(first(int(M))) {}
    T twice() { return value * T(2 + int(M)); }
    T value;
};
}
"""


@needs_program("c++")
@pytest.mark.parametrize("kind, template, functions", [("function", "fold", 4), ("class", "Box", 8)])
def test_host_specs(instgen, tmp_path, kind, template, functions):
    write(tmp_path / "host.hpp", HOST_HEADER)
    spec = write(tmp_path / "host.json", {
        "version": 1, "name": "host", "language": "c++", "include": ["host.hpp"], kind: f"ns::{template}<@T@, @M@>",
        "axes": [{"name": "T", "types": ["float", "ns::index_t"]},
                 {"name": "M", "values": {"l1": "ns::Metric::l1", "l2": "ns::Metric::l2"}}]})
    out = tmp_path / "out"
    instgen("generate", spec, "-o", out, "--units", "1")
    run("c++", "-O2", "-fPIC", "-fvisibility=hidden", "-fno-ipa-icf", "-c", "-I..", *out.glob("*.cpp"), "-o", "unit.o",
        cwd=out)
    run("c++", "-shared", "unit.o", "-o", "lib.so", cwd=out)
    found = report(instgen, out, "--max-host-bytes", "1", status=1)
    assert sum(t["instances"] for t in found["host_templates"]) == functions
    assert sum(t["copies"] for t in found["host_templates"]) == functions
    host, = found["specs"]
    assert (host["instances"], host["code_bytes"]) == (4, found["totals"]["host_code_bytes"])
    # Calls to first() and second() are the same bytes in an object, yet only T makes no difference.
    assert [finding["rule"]["use"] for finding in found["findings"]] == [{"T": "float"}] * (kind == "function")
    run("strip", out / "lib.so")
    found = report(instgen, out / "lib.so", out / "host.manifest.json")
    assert found["findings"] == [] and "stripped" in " ".join(found["notes"])


@needs_program("c++")
def test_every_copy_of_a_static_template_counts(instgen, tmp_path):
    for n in range(3):
        write(tmp_path / f"{n}.cpp", f"""template <int N> static int own(int x) {{ return x * N; }}
            template <int N> int shared(int x) {{ return x + N; }}
            int use{n}(int x) {{ return own<9>(x) + shared<9>(x); }}""")
    run("c++", "-fPIC", "-fvisibility=hidden", "-c", "0.cpp", "1.cpp", "2.cpp", cwd=tmp_path)
    run("c++", "-shared", "0.o", "1.o", "2.o", "-o", "lib.so", cwd=tmp_path)
    one, folder, linked = ({t["name"]: t["code_bytes"] for t in report(instgen, tmp_path / name)["host_templates"]}
                           for name in ("0.o", ".", "lib.so"))
    assert folder == linked == {"own": 3 * one["own"], "shared": one["shared"]}
