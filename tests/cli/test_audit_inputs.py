"""What the audit reads, and how it refuses what it cannot."""

import os
import random
import re
import struct

import pytest

from fake_binaries import (LTO, LZ4, PTX, TILE_IR, UNKNOWN_CODEC, ZSTD, by_name, code, concatenation, cubin, entry,
                           fatbin, fatbin_of, findings, host_object, manifest, report, scan)
from support import run, write

KERNELS = {scan("float", 4): code(1, 1024), scan("float", 8): code(2, 3072), "plain": code(3, 512)}


def counts(found):
    return {arch["name"]: (arch["kernels"], arch["code_bytes"]) for arch in found["architectures"]}


@pytest.mark.parametrize("codec", [0, LZ4, ZSTD])
def test_every_container_and_codec_gives_the_same_counts(instgen, tmp_path, codec):
    packed = fatbin_of(KERNELS, (80, 90), codec)
    member = write(tmp_path / "an object with a long name.o", host_object(packed))
    run("ar", "rcs", "whole.a", member.name, write(tmp_path / "odd.txt", "abc").name, cwd=tmp_path)
    run("ar", "rcsT", "thin.a", member.name, cwd=tmp_path)
    files = [member, tmp_path / "whole.a", tmp_path / "thin.a", write(tmp_path / "a.fatbin", packed),
             write(tmp_path / "a.so", host_object(bytes(8), packed, bytes(300), linked=True)),
             write(tmp_path / "rdc.o", host_object(packed, section="__nv_relfatbin")),
             write(tmp_path / "array.o", host_object(packed[:8], b"no fatbin", packed, b"data", section=".rodata"))]
    for file in files:
        found = report(instgen, file)
        assert counts(found) == {"sm_80": (3, 4608), "sm_90": (3, 4608)}, file
        assert found["totals"]["stored_bytes"] == len(packed) - 16
        assert sum(template["stored_bytes"] for template in found["templates"]) == len(packed) - 16
    assert counts(report(instgen, write(tmp_path / "a.cubin", cubin(KERNELS, 86)))) == {"sm_86": (3, 4608)}
    assert report(instgen, member, member)["totals"]["kernels"] == 6


def test_an_archive_may_hold_an_archive(instgen, tmp_path):
    members = [write(tmp_path / f"the member called {name}.o", host_object(fatbin_of({name: code(name)}))).name
               for name in "abc"]
    run("ar", "rc", "inner.a", *members[:2], cwd=tmp_path)
    for flags, outer in ("rcT", "thin.a"), ("rc", "whole.a"):
        run("ar", flags, outer, "inner.a", members[2], cwd=tmp_path)
        assert {t["name"]: t["kernels"] for t in report(instgen, tmp_path / outer)["templates"]} == {
            "a": 1, "b": 1, "c": 1}
    run("ar", "rc", "deep.a", "whole.a", cwd=tmp_path)
    assert "nested too deeply" in instgen("audit", tmp_path / "deep.a", status=2).stderr
    run("ar", "d", "inner.a", members[1], cwd=tmp_path)
    assert "thin.a(inner.a): offset" in instgen("audit", tmp_path / "thin.a", status=2).stderr


def test_ptx_and_lto_count_by_size_and_suffixes_stay_apart(instgen, tmp_path):
    ptx, lto = entry(b".version 9.0" * 50, kind=PTX), entry(b"bitcode" * 9, kind=LTO)
    file = write(tmp_path / "a.fatbin", fatbin(
        entry(b"x", 120, PTX), entry(cubin(KERNELS, 100), 100, flags=0x200000), ptx, lto,
        entry(cubin(KERNELS), flags=0x100000), entry(cubin(KERNELS))))
    found = report(instgen, file)
    archs = by_name(found["architectures"])
    assert list(archs) == ["sm_90", "sm_90a", "sm_100f", "compute_120"]
    assert (archs["sm_90"]["ptx_bytes"], archs["sm_90"]["lto_bytes"]) == (len(ptx), len(lto))
    assert not findings(found, "duplicate")
    assert list(counts(report(instgen, file, "--arch", "sm_90a,100f-real"))) == ["sm_90a", "sm_100f"]
    assert "100f" in instgen("audit", file, "--arch", "75", status=2).stderr


def test_other_architectures_are_not_decompressed(instgen, tmp_path):
    broken = entry(cubin(KERNELS, 80), 80)[:64].ljust(len(entry(cubin(KERNELS, 80), 80)), b"\xff")
    file = write(tmp_path / "a.fatbin", fatbin(broken, entry(cubin(KERNELS))))
    assert counts(report(instgen, file, "--arch", "90")) == {"sm_90": (3, 4608)}
    assert "a.fatbin: offset 16 " in instgen("audit", file, status=2).stderr


def test_an_unknown_codec_is_unreadable_and_never_no_kernels(instgen, tmp_path):
    file = write(tmp_path / "new.fatbin", fatbin_of(KERNELS, codec=UNKNOWN_CODEC))
    result = instgen("audit", file, "--max-kernels", "9", "--save-baseline", tmp_path / "b.json", status=2)
    assert "unreadable" in result.stdout and "0 kernels" not in result.stdout
    assert "new.fatbin: offset 16: unreadable" in result.stderr
    assert not (tmp_path / "b.json").exists()
    found = report(instgen, file, write(tmp_path / "old.fatbin", fatbin_of(KERNELS, (80,))), status=2)
    assert counts(found) == {"sm_80": (3, 4608), "sm_90": (None, None)}
    baseline = write(tmp_path / "b.json", report(instgen, write(tmp_path / "mixed.fatbin", fatbin(
        entry(cubin(KERNELS)), entry(b"x", codec=UNKNOWN_CODEC))), status=2))
    assert "unreadable entries" in instgen("audit", tmp_path / "old.fatbin", "--baseline", baseline, status=2).stderr


@pytest.mark.parametrize("codec", [LZ4, ZSTD])
def test_concatenated_entries_count_as_their_members(instgen, tmp_path, codec):
    whole = concatenation({80: cubin(KERNELS, 80), 90: cubin({"plain": code(4)})}, codec)
    found = report(instgen, write(tmp_path / "a.fatbin", fatbin(whole)))
    assert counts(found) == {"sm_80": (3, 4608), "sm_90": (1, 1024)}
    assert found["totals"]["stored_bytes"] == len(whole)
    assert counts(report(instgen, tmp_path / "a.fatbin", "--arch=90")) == {"sm_90": (1, 1024)}
    for at, value in (64, 0), (64, 1), (64, 3), (76, 1 << 20), (140, 0):
        damaged = whole[:at] + struct.pack("<I", value) + whole[at + 4:]
        assert "damaged" in instgen("audit", write(tmp_path / "a.fatbin", fatbin(damaged)), status=2).stderr


@pytest.mark.parametrize("options", [[], ["--arch=90"]])
def test_an_entry_of_unknown_kind_passes_no_budget_and_misses_no_row(instgen, tmp_path, options):
    file = write(tmp_path / "a.fatbin", fatbin(entry(cubin({"plain": code(1)})), entry(b"new" * 99, 0, 0x400)))
    spec = write(tmp_path / "scan.manifest.json", manifest(["float"], [4]))
    result = instgen("audit", file, spec, "--max-kernels=9", *options, status=2)
    assert "unreadable entry of the unknown kind 0x400" in result.stderr and "compression" not in result.stderr
    found = report(instgen, file, spec, *options, status=2)
    assert [finding["kind"] for finding in found["findings"]] == ["unreadable"]
    assert counts(found) == {"unknown": (None, None), "sm_90": (1, 1024)}
    tile = entry(b"tile" * 99, kind=TILE_IR)
    assert report(instgen, write(file, fatbin(tile)))["architectures"][0]["other_bytes"] == len(tile)


def test_code_kept_as_data_has_budgets_of_its_own(instgen, tmp_path):
    own, bare = fatbin_of(KERNELS), cubin(KERNELS, 86)
    kept = [entry(b"bitcode" * 99, 75, LTO), entry(cubin(KERNELS), codec=0)]
    baseline = tmp_path / "sizes.json"
    before = report(instgen, write(tmp_path / "a.so", host_object(own, linked=True)), "--save-baseline", baseline)
    file = write(tmp_path / "a.so", host_object(own, linked=True, data=b"\x7fELF" + fatbin(*kept) + b"x" + bare + b"y"))
    limits = ["--baseline", baseline, "--max-growth=0", "--max-kernels=3", f"--max-bytes={len(own)}"]
    found = report(instgen, file, *limits)
    assert {arch["name"]: arch["data_bytes"] for arch in found["architectures"]} == {
        "compute_75": len(kept[0]), "sm_86": len(bare), "sm_90": len(kept[1])}
    total = len(own) - 16 + len(b"".join(kept)) + len(bare)
    instgen("audit", file, f"--max-total-bytes={total}")
    instgen("audit", file, f"--max-total-bytes={total - 1}", status=1)
    assert "kept as data grew" in instgen("audit", file, *limits, "--max-total-growth=5%", status=1).stderr
    del before["totals"]["data_bytes"]  # as release 0.1 wrote it
    write(baseline, before)
    assert "data" not in [change["kind"] for change in report(instgen, file, *limits)["changes"]]
    assert "save it again" in instgen("audit", file, *limits, "--max-total-growth=5%", status=2).stderr


def test_a_declared_size_is_refused_before_it_is_allocated(instgen, tmp_path):
    file = write(tmp_path / "bomb.fatbin", fatbin(entry(cubin(KERNELS), declared=1 << 50)))
    assert re.search(r"bomb.fatbin: offset 16 .*limit is 1 GiB", instgen("audit", file, status=2).stderr)


def test_cut_and_foreign_files_are_named_with_an_offset(instgen, tmp_path):
    member = write(tmp_path / "a.o", host_object(fatbin_of(KERNELS)))
    run("ar", "rcS", tmp_path / "a.a", member)
    wholes = [member.read_bytes(), (tmp_path / "a.a").read_bytes(), fatbin_of(KERNELS), cubin(KERNELS)]
    cases = [whole[:end] for whole in wholes for end in (5, 40, 70, len(whole) // 2, len(whole) - 2)]
    cases += [b"", b"MZ a program for Windows", host_object(b"junk" * 8), fatbin(entry(b"junk" * 99))]
    for case in cases:
        result = instgen("audit", write(tmp_path / "bad", case), status=2)
        assert re.search(r"bad: offset \d+ ", result.stderr) and not result.stdout
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "empty").mkdir()
    for name, cause in ("pipe", "not a regular file"), ("absent", "No such file"), ("empty", "no object"):
        assert cause in instgen("audit", tmp_path / name, status=2).stderr


def test_random_damage_is_an_error_or_a_report(instgen, tmp_path):
    whole = host_object(fatbin_of({"_Z1kILi1EEvv": code(1, 96)}, codec=0), functions={"_Z1fIiEvv": b"\xc3"})
    chance, statuses = random.Random(5), set()
    for _ in range(60):
        damaged = bytearray(whole)
        for _ in range(4):
            struct.pack_into("<H", damaged, chance.randrange(len(whole) - 1), chance.choice([0, 1, 0xFFFF, 0x7F00]))
        statuses.add(instgen("audit", write(tmp_path / "a.o", bytes(damaged)), status=None).returncode)
    assert statuses == {0, 2}


def test_a_binary_without_device_code_says_so(instgen, tmp_path):
    assert "plain.o has no device code" in instgen("audit", write(tmp_path / "plain.o", host_object())).stdout


def test_a_build_folder_counts_its_code_once(instgen, tmp_path):
    first, second = fatbin_of(KERNELS), fatbin_of({"other": code(4)})
    objects = [write(tmp_path / f"CMakeFiles/a.dir/{name}.cu.o", host_object(packed))
               for name, packed in (("first", first), ("second", second), ("stale", first))]
    write(tmp_path / "build.ninja", "build CMakeFiles/a.dir/first.cu.o: nvcc\nbuild CMakeFiles/a.dir/second.cu.o: x\n")
    write(tmp_path / "CMakeFiles/3.25.1/CompilerIdCUDA/a.out", host_object(fatbin_of({"trial": code(5)})))
    write(tmp_path / "liba.so.1", host_object(first, second, fatbin_of({"vendored": code(6)}), linked=True))
    write(tmp_path / "kept.cubin", cubin({"vendored": code(7)}, 80))
    write(tmp_path / "first.sm_90.cubin", cubin(KERNELS))  # as nvcc --keep leaves it, uncompressed
    write(tmp_path / "web.manifest.json", "not ours")
    run("ar", "rcs", tmp_path / "liba.a", *objects[:2])
    (tmp_path / "liba.so").symlink_to("liba.so.1")
    (tmp_path / "loop").symlink_to(".")
    found = report(instgen, tmp_path)
    assert {t["name"]: t["kernels"] for t in found["templates"]} == {
        "ns::scan": 2, "plain": 1, "other": 1, "vendored": 2}
    assert found["totals"]["duplicates"] == 0 and "1 stale object" in " ".join(found["notes"])


NAMES = {
    "_ZN2ns6detail1kISt4pairIifELb1EEEvv": "ns::detail::k",
    "_Z3retIiESt6vectorIT_SaIS1_EEv": "ret",
    "_ZN35_GLOBAL__N__0bf8056d_4_m_cu__Z2goPi4anonIZ2goPiEUlvE_EEvT_": "(anonymous namespace)::anon",
    "__nv_static_6__abc_d__Z6hiddenIiEvv": "hidden",
    "_ZN19_INTERNAL_1_4_m_cu_5innerIiEEvv": "inner",
    "_ZN5outerIiE3runILi4EEEvv": "outer::run",
    "_ZlsIiEvT_": "operator<<",
    "_ZN3bad4nameI?": "bad::name",
    "_Z4longI" + "N5tupleI" * 200 + "i" + "EE" * 200 + "Li1E" * 300 + "Evv": "long",
}


def test_names_group_under_their_template(instgen, tmp_path):
    kernels = {symbol: code(symbol) for symbol in NAMES}
    templates = by_name(report(instgen, write(tmp_path / "a.cubin", cubin(kernels)))["templates"])
    assert sorted(templates) == sorted(NAMES.values())

    def arguments(name):
        return [position["values"][0]["name"] for position in templates[name]["arguments"]]

    assert arguments("ns::detail::k") == ["std::pair<int, float>", "true"]
    assert arguments("outer::run") == ["int", "4"]
    assert len(arguments("long")) == 301


# As Clang 22 mangles them, with the declarations of parameters and with requires-clauses.
CLANG_NAMES = {
    "_ZN2ns1aITnDaLi2EEEvPf": "ns::a<2>",
    "_ZN2ns1bIiTnT_Li3ENS_1PEEEvPT1_S1_": "ns::b<int, 3, ns::P>",
    "_ZN2ns1cIiTnNSt9enable_ifIXeqstT_Li4EEiE4typeELi0ENS_1PES5_EEvPS2_T2_": "ns::c<int, 0, ns::P, ns::P>",
    "_ZN2ns1dITkNS_3NumEiNS_1PES1_EEvPT_": "ns::d<int, ns::P, ns::P>",
    "_ZN2ns1eIiQ3NumIT_EEEvPS1_": "ns::e<int>",
    "_ZN2ns1fITpTnDaJLi1ELb1EEEEvv": "ns::f<1, true>",
    "_ZN2ns1gITkNS_4LikeIiEEiNS_1PES2_EEvv": "ns::g<int, ns::P, ns::P>",
    "_ZN2ns1hINS_6GemmTnETnDaLNS_1EE1ETnDaLi2EEEvv": "ns::h<ns::GemmTn, (ns::E)1, 2>",
    "_ZN2ns1iITkSt8integraliNS_1PES1_EEvv": "ns::i<int, ns::P, ns::P>",
    "_Z1jITk1GiN2ns1PES1_Evv": "j<int, ns::P, ns::P>",
}


def test_the_names_of_clang_18_and_later_are_read(instgen, tmp_path):
    file = write(tmp_path / "a.o", host_object(functions=dict.fromkeys(CLANG_NAMES, b"\xc3")))
    spec = {**manifest(["float"], [2]), "kind": "function"}
    spec["instances"][0].update(name="ns::a<2>", mangled="_ZN2ns1aILi2EEEvPf")
    found = report(instgen, file, write(tmp_path / "scan.manifest.json", spec))
    assert {f"{t['name']}<{', '.join(a['values'][0]['name'] for a in t['arguments'])}>"
            for t in found["host_templates"]} == set(CLANG_NAMES.values())
    assert found["specs"][0]["instances"] == 1 and found["findings"] == []


def test_names_that_explode_or_are_not_utf8_do_no_harm(instgen, tmp_path):
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    doubling = "_Z1kI1pIiiE" + "".join(f"S0_IS{digit}_S{digit}_E" for digit in digits[1:]) + "Evv"
    kernels = {doubling: code(1), "_Z1dI" + "P" * 100_000 + "iEvv": code(2), b"a\xff\x1b[2J\xc3\xa9": code(3)}
    found = report(instgen, write(tmp_path / "a.cubin", cubin(kernels)))
    assert sorted(by_name(found["templates"])) == ["a\\xff\\x1b[2Jé", "d", "k"]
