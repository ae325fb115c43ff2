"""A row with no code for the current GPU is refused before the launch. Needs no toolkit."""

import os
import re

import pytest

from mock_gpus import NO_IMAGE, OK, link, stub_slots
from support import run, write

GPUS = [75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121]

# The GPUs that run each target. docs/architectures.md gives the rules.
RUNS_ON = {
    "75-virtual": GPUS,
    "80-real": [80, 86, 87, 89],
    "86": [86, 87, 89, 90, 100, 103, 110, 120, 121],
    "87-real": [87],
    "89-real": [89],
    "90-real": [90],
    "90a": [90],
    "100-real": [100, 103],
    "100a-virtual": [100],
    "100f": [100, 103],
    "103f-real": [103],
    "110-virtual": [110, 120, 121],
    "120a-real": [120],
    "120f-virtual": [120, 121],
}


def spec_for(rules):
    """One row for each list of architectures."""
    return {"version": 1, "name": "demo", "include": ["kernel.cuh"], "kernel": "fill<@N@>",
            "axes": [{"name": "N", "range": [0, len(rules) - 1]}],
            "rules": [{"name": f"only-{row}", "when": f"N == {row}", "architectures": allowed}
                      for row, allowed in enumerate(rules)]}


def generate(instgen, folder, spec, architectures):
    write(folder / "kernel.cuh", "")
    return instgen("generate", write(folder / "spec.json", spec), "-o", folder, "--no-clang",
                   "--arch", ";".join(architectures))


@pytest.fixture(scope="module")
def ask(instgen, tmp_path_factory):
    """Row n is compiled for the nth target alone, and one more row for two."""
    folder = tmp_path_factory.mktemp("images")
    rules = [[target.split("-")[0]] for target in RUNS_ON] + [["87", "120a"]]
    generate(instgen, folder, spec_for(rules), RUNS_ON)
    return link(folder, stub_slots(folder))


def expected(gpu):
    return [OK if gpu in gpus else NO_IMAGE for gpus in [*RUNS_ON.values(), [87, 120]]]


def statuses(answers):
    return [answer.status for answer in answers]


@pytest.mark.parametrize("gpu", GPUS)
def test_find_and_resolve_refuse_exactly_the_rows_that_the_gpu_cannot_run(ask, gpu):
    resolved, first, again = ask("rff", [gpu])
    assert statuses(resolved) == statuses(first) == statuses(again) == expected(gpu)
    assert [bool(answer.kernel) for answer in again] == [status == OK for status in expected(gpu)]


def test_the_message_names_the_gpu_and_what_was_built(ask):
    [answers] = ask("f", [89])
    assert "no image for this GPU (sm_89): it was compiled for 87-real" in answers[3].why
    assert "87-real, 120a-real" in answers[-1].why
    assert "no image" not in answers[1].why


def test_with_different_gpus_the_answer_follows_the_current_one(ask):
    gpus = [90, 80, 120]
    order = [0, 1, 2, 0, 2, 1]
    blocks = ask("".join(f"{device}f" for device in order), gpus)
    assert [statuses(block) for block in blocks] == [expected(gpus[device]) for device in order]


def test_threads_on_different_gpus_each_get_their_own_answer(ask):
    [answers] = ask("t", [80, 100])
    assert statuses(answers) == [4 * pair.count(OK) for pair in zip(expected(80), expected(100))]


def test_with_no_gpu_nothing_is_refused(ask):
    assert set(statuses(ask("f", [])[0])) == {OK}


def test_a_row_with_no_architecture_left_is_reported_and_omitted(instgen, tmp_path):
    result = generate(instgen, tmp_path, spec_for([["80+"], ["90a"], ["90"]]), ["75", "90-real"])
    assert "rule 'only-1' omits 1 row" in result.stderr and "75, 90-real" in result.stderr
    assert "1 omitted, 2 built" in result.stdout


def test_make_gets_each_units_architectures_and_flags_unharmed(instgen, tmp_path):
    flag = "-DTEXT='a $b' #c \\# \"d\" %e\\"
    spec = spec_for([["80+"], ["90a"]])
    spec["rules"].append({"name": "text", "when": "N == 1", "flags": [flag]})
    generate(instgen, tmp_path, spec, ["75", "80-virtual", "90a-real"])
    write(tmp_path / "Makefile", "include demo.mk\nall: $(demo_UNITS:=.show)\n"
                                 "%.show: %\n\t@printf '%s|' $($<_FLAGS); echo\n")
    hopper = "-gencode=arch=compute_90a,code=sm_90a"
    shown = run("make", "-s", "-C", tmp_path).stdout
    assert sorted(re.sub(r"-DINSTGEN_FLAGS_\w+\|", "", shown).splitlines()) == [
        f"-gencode=arch=compute_80,code=compute_80|{hopper}|", f"{hopper}|{flag}|"]


def test_make_compiles_a_unit_again_when_its_flags_or_architectures_change(instgen, tmp_path):
    """With no entry, nothing else in a unit's text depends on them."""
    write(tmp_path / "Makefile", "include demo.mk\nall: $(demo_UNITS:.cu=.o)\n"
                                 "%.o: %.cu\n\t@echo $($<_FLAGS) > $@\n")
    spec = {**spec_for([["80+"]]), "class": "box<@N@>"}
    del spec["kernel"]
    for flag, architecture in [("-DA=1", 80), ("-DA=*/2", 80), ("-DA=*/2", 90)]:
        generate(instgen, tmp_path, {**spec, "rules": [{"name": "a", "flags": [flag]}]},
                 [f"{architecture}-real"])
        run("make", "-C", tmp_path)
        [compiled] = tmp_path.glob("*.o")
        assert re.search(rf"sm_{architecture} {re.escape(flag)}\s", compiled.read_text())
        for path in compiled, compiled.with_suffix(".cu"):  # as if time had passed
            os.utime(path, (1, 1))
    run("cc", "-E", "-xc++", *compiled.read_text().split()[1:], compiled.with_suffix(".cu"), "-o", tmp_path / "unit.ii")
    assert "/2" not in (tmp_path / "unit.ii").read_text().replace(str(tmp_path), "")


def test_a_bounded_rule_keeps_a_row_off_gpus_that_could_run_its_code(instgen, tmp_path):
    rules = [["80-89"], ["!86"], ["80 for 8x"], ["90a for 90"]]
    generate(instgen, tmp_path, spec_for(rules), ["80", "90-real"])
    assert "compute_90a,code=sm_90a" in (tmp_path / "demo.mk").read_text()
    ask = link(tmp_path, stub_slots(tmp_path))
    for gpu, runs in {80: [0, 1, 2], 86: [0, 2], 90: [1, 3], 120: [1]}.items():
        [answers] = ask("f", [gpu])
        assert statuses(answers) == [OK if row in runs else NO_IMAGE for row in range(4)], gpu
    assert answers[0].why.endswith("but an architectures rule keeps it off this GPU (sm_120)")


@pytest.mark.parametrize("singles, built, later", [
    (["89"], ["89-real"], NO_IMAGE), (["89"], ["89"], OK), (["90", "90a"], ["90-real", "90a"], NO_IMAGE),
    (["80 for 86"], ["86"], OK), (["90a for 90"], ["90"], NO_IMAGE)])
def test_one_architecture_beside_a_range_reaches_later_gpus_only_by_its_ptx(instgen, tmp_path, singles, built, later):
    generate(instgen, tmp_path, spec_for([[*singles, "120-120"]]), [*built, "120-real"])
    ask = link(tmp_path, stub_slots(tmp_path))
    assert [statuses(ask("f", [gpu])[0])[0] for gpu in (int(built[0][:2]), 120, 121)] == [OK, OK, later]


def test_a_substitute_reaches_cmake_and_leaves_no_row_out(instgen, tmp_path):
    rules = [["80 for 8x"], ["90a for 90"], ["80 for 86", "90"]]
    result = generate(instgen, tmp_path, spec_for(rules), ["86-real", "90-real"])
    groups = [line for line in (tmp_path / "demo.cmake").read_text().splitlines()
              if "_group_" in line and "_architectures" in line]
    assert result.stderr == ""
    assert [line.split(" ", 1)[1] for line in groups] == ["80-real)", "90a-real)", "80-real 90-real)"]


def test_each_gpu_takes_the_first_candidate_that_it_can_run(instgen, tmp_path):
    spec = spec_for([["90a"], ["80+", "!86"]])
    spec["axes"] = [{"name": "size", "key": "K", "fallback": True, "cases": [{"K": 8, "N": n} for n in range(3)]}]
    generate(instgen, tmp_path, spec, ["80", "90a"])
    ask = link(tmp_path, stub_slots(tmp_path))
    rounds = ask("0f1f2f0f", [90, 80, 86])
    assert [answers[0].why.split("built as ")[1] for answers in rounds] == ["fill<0>", "fill<1>", "fill<2>", "fill<0>"]
    assert {answer.status for answers in rounds for answer in answers} == {OK}
    assert rounds[2][0].why == "demo(size=8): not for this GPU, so it falls back to size=8_2: built as fill<2>"
