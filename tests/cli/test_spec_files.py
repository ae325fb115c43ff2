"""Specs as people save them, specs past the limits, the known answers and the JSON Schema."""

import json
import resource

import jsonschema
import pytest

from driver import host_spec
from support import ROOT, SHARED, needs_nvcc, needs_shared, run, write

SPEC = host_spec(function="f<@T@, @N@>", description="größe // not a comment",
                 axes=[{"name": "T", "types": {"b": "int", "a": "long"}}, {"name": "N", "values": [1, 2]}],
                 rules=[{"name": "größe", "require": "N == 1 || T == 'a'", "why": "大きい /* 😀 */"}])
CLEAN = json.dumps(SPEC, indent=2, ensure_ascii=False)
SCHEMA = ROOT / "specs/spec.schema.json"


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return [reversed_keys(item) for item in value] if isinstance(value, list) else value


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", " // note\r").encode(),
    "utf-16-le": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "comments": f'/* a "b\n */ {CLEAN}'.replace(",\n", ', // it\'s "so", }\n').encode(),
    "trailing-commas": CLEAN.replace("\n  ]", ",\n  ]").replace("\n    }", ", /**/\n    }").encode(),
    "escapes-one-line": json.dumps(SPEC, separators=(",", ":")).encode(),
    "key-order": json.dumps(reversed_keys(SPEC), indent="\t").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_other_ways_of_saving_give_the_same_output(instgen, tmp_path, form):
    outputs = []
    for folder, content in [(tmp_path / "clean", CLEAN), (tmp_path / "größe 大", SAVED[form])]:
        instgen("generate", write(folder / "spec.json", content), "-o", folder / "out", "--no-clang")
        outputs.append({path.name: path.read_bytes() for path in (folder / "out").iterdir()})
    assert outputs[0] == outputs[1] and "demo_table.c" in outputs[0]


@pytest.mark.parametrize("content, cause", [
    (CLEAN.encode("latin-1", "replace"), "UTF-8"), (CLEAN.encode("utf-16-le"), "UTF-16"),
    (CLEAN.encode("utf-16")[:-1], "UTF-16"), (b"", "empty"), (CLEAN[:200], "end"),
    (CLEAN + " /* open", "comment")], ids=range(6))
def test_a_file_that_cannot_be_read_names_the_cause(instgen, tmp_path, content, cause):
    error = instgen("plan", write(tmp_path / "spec.json", content), status=2).stderr
    assert "spec.json" in error and cause in error.split("\n")[0].split("error:")[1]


def ranges(*counts, **members):
    names = [f"A{i}" for i in range(len(counts))]
    return host_spec(function=f"f<{', '.join(f'@{name}@' for name in names)}>", **members,
                     axes=[{"name": name, "range": [1, count]} for name, count in zip(names, counts)])


def doubling(count):
    axes = [{"name": f"A{i}", "types": {"t": f"p<@A{i - 1}@, @A{i - 1}@>" if i else "int"}} for i in range(count)]
    return host_spec(function=f"f<@A{count - 1}@>", axes=axes)


def requiring(expression):
    return ranges(2, rules=[{"name": "r", "require": expression}])


@pytest.fixture
def capped(instgen, instgen_path):
    """Runs the program within 1 GiB of memory and 60 s of CPU time."""
    sanitized = "libasan" in run("ldd", instgen_path).stdout  # it reserves terabytes of address space

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    return lambda *words, **options: instgen(*words, "--no-clang", preexec_fn=cap, **options)


PAST_A_LIMIT = {
    "bytes": (lambda: CLEAN + " " * (16 << 20), "16 MiB"),
    "json-nesting": (lambda: '{"description": ' + "[" * 100000, "limit of 64"),
    "brackets": (lambda: requiring("(" * 65 + "A0" + ")" * 65), "limit of 64"),
    "negations": (lambda: requiring("!" * 100000 + "A0"), "limit of 64"),
    "choices": (lambda: requiring("A0 ? 1 : " * 100000 + "1"), "limit of 64"),
    "chain": (lambda: requiring("A0 + " * 1000000 + "1"), "limit of 4096"),
    "axes": (lambda: ranges(*[1] * 33), "limit of 32"),
    "rows": (lambda: ranges(4096, 4097), "2^24"),
    "rows-that-wrap": (lambda: ranges(1 << 16, 1 << 48), "2^24"),
    "one-range": (lambda: ranges((1 << 63) - 1), "2^24"),
    "built-rows": (lambda: ranges(3, 43691), "131,073 built rows are past the limit of 131,072"),
    "all-rows-built": (lambda: ranges(4096, 4096), "past the limit of 131,072"),
    "expansion": (lambda: doubling(32), "past the limit"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_spec_past_a_limit_is_refused(capped, tmp_path, limit):
    make, cause = PAST_A_LIMIT[limit]
    error = capped("generate", write(tmp_path / "spec.json", make()), "-o", tmp_path / "out", status=2).stderr
    assert cause in error and len(error) < 1000 and not (tmp_path / "out").exists()


AT_A_LIMIT = {
    "bytes": (lambda: CLEAN + " " * ((16 << 20) - len(CLEAN.encode())), "3 built"),
    "brackets": (lambda: requiring("(" * 64 + "A0 == 1" + ")" * 64), "1 built"),
    "axes": (lambda: ranges(*[1] * 31, 2), "2 built"),
    "built-rows": (lambda: ranges(2, 1 << 16), "131,072 built"),
}


@pytest.mark.parametrize("limit", AT_A_LIMIT)
def test_a_spec_at_a_limit_works(capped, tmp_path, limit):
    make, summary = AT_A_LIMIT[limit]
    assert summary in capped("generate", write(tmp_path / "spec.json", make()), "-o", tmp_path / "out").stdout


def test_the_most_rows_can_be_planned(capped, tmp_path):
    spec = write(tmp_path / "spec.json", ranges(4096, 4096, rules=[{"name": "r", "require": "A0 == A1"}]))
    assert json.loads(capped("plan", spec, "--json").stdout)["counts"]["built"] == 4096


@needs_shared
@needs_nvcc
@pytest.mark.parametrize("name, counts, taken", [
    ("ivfpq_full", {"product": 4320, "invalid": 1485, "served": 210, "built": 2625}, [540, 945, 210]),
    ("ivfpq_levels", {"product": 480, "invalid": 120, "served": 45, "built": 315}, [120, 45])])
def test_the_known_answers(instgen, name, counts, taken):
    plan = json.loads(instgen("plan", SHARED / f"examples/{name}.json", "--json").stdout)
    assert plan["counts"] == {**counts, "omitted": 0, "jit": 0}
    assert [rule["rows"] for rule in plan["rules"]] == taken


def test_the_schema_takes_every_spec_of_the_project():
    validator = jsonschema.Draft7Validator(json.loads(SCHEMA.read_text()))
    validator.check_schema(validator.schema)
    documents = [json.loads(path.read_text()) for path in (ROOT / "specs").rglob("*.json")]
    specs = [document for document in documents if "name" in document and "axes" in document]
    assert len(specs) >= 10
    for spec in specs + [SPEC]:
        validator.validate(spec)


@pytest.mark.parametrize("change", [
    {"kernel": "k"}, {"axis": []}, {"axes": []}, {"version": 2}, {"name": "a-b"}, {"entry": "f"},
    {"axes": [{"name": "T", "types": ["int"], "range": [1, 2]}]}, {"axes": [{"name": "T", "range": [1]}]},
    {"axes": [{"name": "T", "values": [1], "match": "near"}]}, {"rules": [{"name": "r"}]},
    {"rules": [{"name": "r", "require": "N", "force": True}]}], ids=str)
def test_the_schema_refuses_what_the_program_refuses(instgen, tmp_path, change):
    spec = {**SPEC, **change}
    instgen("info", write(tmp_path / "spec.json", spec), status=2)
    assert not jsonschema.Draft7Validator(json.loads(SCHEMA.read_text())).is_valid(spec)
