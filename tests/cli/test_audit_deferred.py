"""The audit of deferred units."""

import pytest

from fake_binaries import by_name, code, deferred_unit, findings, host_object, manifest, report, scan
from support import run, write

TYPES, BITS = ["int32_t", "int64_t"], [4, 8]
HOT = scan("int64_t", 8)
KERNELS = {**{scan(t, b): None for t in TYPES for b in BITS}, HOT: code(1, 2048)}


def deferred_object(*records, **options):
    return host_object(*records, section=".instgen_deferred", **options)


@pytest.mark.parametrize("ir_bytes", [4096, 0])
def test_kernels_count_once_at_every_stage(instgen, tmp_path, ir_bytes):
    records = [deferred_unit(KERNELS, (80, 90), ir_bytes), deferred_unit({"other": None}, (80, 90), ir_bytes)]
    objects = [write(tmp_path / f"{n}.o", deferred_object(record)) for n, record in enumerate(records)]
    run("ar", "rcs", tmp_path / "lib.a", write(tmp_path / "odd", "x"), *objects)
    write(tmp_path / "lib.so", deferred_object(records[0], bytes(8), records[1], linked=True))
    for inputs in objects, [tmp_path / "lib.a"], [tmp_path / "lib.so"], [tmp_path]:
        found = report(instgen, *inputs)
        totals = found["totals"]
        assert [totals[key] for key in ("instances", "kernels", "deferred", "prelinked", "code_bytes")] == [
            5, 10, 10, 2, 4096]
        assert totals["total_bytes"] == totals["ir_bytes"] + totals["prelinked_bytes"] == sum(map(len, records))
        assert [(arch["name"], arch["lto_bytes"]) for arch in found["architectures"]] == [
            ("sm_80", 2 * ir_bytes), ("sm_90", 2 * ir_bytes)]
        assert found["findings"] == []
        assert "10 kernels" in instgen("audit", *inputs, "--max-kernels=9", status=1).stderr
    assert report(instgen, *objects, "--arch=90", "--max-kernels=5")["totals"]["prelinked"] == 1


def test_a_deferred_spec_is_charged_by_value(instgen, tmp_path):
    stubs = dict.fromkeys(KERNELS, b"\xc3")
    files = [write(tmp_path / "u.o", deferred_object(deferred_unit(KERNELS), functions=stubs)),
             write(tmp_path / "scan.manifest.json", {**manifest(TYPES, [*BITS, 9]), "mode": "deferred"})]
    found = report(instgen, *files)
    spec, = found["specs"]
    assert (spec["instances"], spec["stored_bytes"]) == (4, found["totals"]["stored_bytes"])
    for position in spec["axes"][1], found["templates"][0]["arguments"][1]:
        values = by_name(position["values"])
        assert [(value["deferred"], value["prelinked"]) for value in values.values()] == [(2, 1), (2, 0)]
        assert values["4"]["ir_bytes"] == pytest.approx(spec["ir_bytes"] / 2, abs=2) and values["4"]["share"] > 0.3
    assert len(findings(found, "missing")[0]["items"]) == 2 and found["host_templates"] == []
    assert "Deferred: 4 kernels" in instgen("audit", *files).stdout


def test_growth_in_deferred_kernels_is_blamed(instgen, tmp_path):
    def build(bits):
        kernels = {scan(t, b): None for t in TYPES for b in bits}
        return write(tmp_path / "u.o", deferred_object(deferred_unit(kernels, ir_bytes=2048 * len(bits))))

    instgen("audit", build([4]), "--save-baseline", tmp_path / "b.json")
    assert "argument 2=8 (new, +2.1 KiB" in instgen("audit", build(BITS), "--baseline", tmp_path / "b.json",
                                                    "--max-growth=0", status=1).stderr


def test_a_record_that_cannot_be_read_passes_no_budget(instgen, tmp_path):
    record = deferred_unit(KERNELS)
    for damaged in record[:-8], record[:15] + b"\2" + record[16:]:
        error = instgen("audit", write(tmp_path / "u.o", deferred_object(damaged)), "--max-kernels=9", status=2).stderr
        assert "u.o: offset 64 " in error and "a deferred unit should start here" in error
