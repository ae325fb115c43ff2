"""The audit's reading of .ninja_log and of nvcc --time."""

import json

from fake_binaries import ninja_log, report
from support import write

BUILD = [(0, 1000, "a.cu.o"), (1000, 2000, "b.cu.o"), (2000, 3000, "c.cu.o"), (0, 6000, 'slow "one".cu.o'),
         (6000, 12000, "lib.so")]
HEADER = "source file name , phase name , phase input files , phase output file , arch , tool, metric , unit\n"


def test_every_log_version_gives_one_report(instgen, tmp_path):
    outputs = []
    for version in 5, 6, 7, 9:
        write(tmp_path / ".ninja_log", ninja_log(BUILD, version))
        result = instgen("audit", tmp_path, "--json")
        assert ("warning" in result.stderr) == (version == 9)
        outputs.append(json.loads(result.stdout))
    assert all(output == outputs[0] for output in outputs)
    build, = outputs[0]["builds"]
    assert [build[key] for key in ("ms", "wall_ms", "parallelism", "peak_jobs")] == [15000, 12000, 1.25, 2]
    assert [command["ms"] for command in build["commands"]] == [6000, 6000, 1000, 1000, 1000]
    assert build["outliers"] == [{"name": 'slow "one".cu.o', "ms": 6000, "median_ms": 1000}]


def test_a_small_rebuild_does_not_hide_the_build(instgen, tmp_path):
    log = write(tmp_path / "saved.log", ninja_log(BUILD + [(0, 700, "b.cu.o")]))
    build, = report(instgen, log, "--trace", tmp_path / "trace.json")["builds"]
    assert (build["runs"], build["run"], build["wall_ms"], build["all_runs_ms"]) == (2, 1, 12000, 14700)
    events = [event for event in json.loads((tmp_path / "trace.json").read_text())["traceEvents"] if event["ph"] == "X"]
    spans = [(event["ts"] / 1000, (event["ts"] + event["dur"]) / 1000, event["name"]) for event in events]
    assert sorted(spans) == sorted(BUILD[:1] + BUILD[2:] + [(0, 700, "b.cu.o")])
    for a in events:
        assert not any(a is not b and (a["pid"], a["tid"]) == (b["pid"], b["tid"])
                       and a["ts"] <= b["ts"] < a["ts"] + a["dur"] for b in events)


def test_a_command_that_outlives_its_output_stays_in_its_run(instgen, tmp_path):
    # The run's origin, a start, an end, and how long before that end the output was written.
    commands = [(0, 0, 9000, 0), (0, 0, 20000, 3500), (0, 9000, 30000, 0), (0, 20000, 40000, 7000),
                (0, 30000, 41000, 0), (41100, 0, 5000, 0)]
    log = write(tmp_path / "saved.log", "# ninja log v5\n" + "".join(
        f"{start}\t{end}\t{(18 * 10**11 + origin + end - early) * 10**6}\t{n}.o\t{n}\n"
        for n, (origin, start, end, early) in enumerate(commands)))
    build, = report(instgen, log)["builds"]
    assert (build["runs"], build["ms"], build["wall_ms"]) == (2, 81000, 41000)


def compile_rows(source, scale, arch="90"):
    phases = [("gcc (preprocessing 1)", f"compute_{arch}", 1), ("cicc", f"compute_{arch}", 6),
              ("ptxas", f"sm_{arch}", 2), ("gcc (compiling)", f"compute_{arch}", 1)]
    return "".join(f"{source} , {name} ,  /tmp/a,b.ii  , out , {target} , nvcc , {ms * scale:.4f} , ms\n"
                   for name, target, ms in phases) + " , nvcc (driver) ,  , out ,  , nvcc , 0.0000 , ms\n"


def test_phases_by_architecture_come_from_each_last_compile(instgen, tmp_path):
    write(tmp_path / "a.csv", HEADER + compile_rows("a, b.cu", 999, "75") + compile_rows("a, b.cu", 100))
    write(tmp_path / "c.csv", HEADER + compile_rows("c.cu", 10) + compile_rows("d.cu", 10, "80") + "c.cu , cut")
    found = report(instgen, tmp_path)
    assert {(phase["architecture"], phase["name"]): phase["ms"] for phase in found["phases"] if phase["ms"] > 20} == {
        ("sm_90", "cicc"): 660, ("sm_90", "ptxas"): 220, ("sm_90", "gcc (preprocessing 1)"): 110,
        ("host", "gcc (compiling)"): 120, ("sm_80", "cicc"): 60}
    assert found["compiles"][0] == {"name": "a, b.cu", "ms": 1000}


def test_damaged_logs_are_named_with_the_place(instgen, tmp_path):
    for text in (ninja_log(BUILD[:1]) + "junk\n" + "1\t2\t3\tx\t4\n", HEADER + "\na , b\n",
                 HEADER + "\na , b , c , d , e , nvcc , nan , ms\n"):
        assert "bad.log:3:" in instgen("audit", write(tmp_path / "bad.log", text), status=2).stderr
