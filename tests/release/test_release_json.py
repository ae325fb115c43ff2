"""Every member of the JSON that release 0.1 printed is still there, with its type.

members/OUTPUT.txt lists what the release gave for the function of that name below. A line is a path and a type; or,
for a member that scripts branch on, a path and one of its values.
"""

import json
import shlex
from pathlib import Path

import pytest

from cli import fake_binaries as fake
from support import needs_nvcc, write

MEMBERS = Path(__file__).resolve().parent / "members"
CHOICES = {"version", "state", "kind", "change", "language", "mode", "ph"}
TYPES = {dict: "object", list: "list", str: "string", int: "integer", float: "number", bool: "boolean",
         type(None): "null"}


def members(value, path=""):
    yield f"{path} {TYPES[type(value)]}"
    if type(value) is int:
        yield f"{path} number"
    if path.rpartition(".")[2] in CHOICES:
        yield f"{path} = {json.dumps(value)}"
    if isinstance(value, dict):
        for name, member in value.items():
            yield from members(member, f"{path}.{name}")
    if isinstance(value, list):
        for item in value:
            yield from members(item, f"{path}[]")


def edited(name, **changes):
    """Writes a spec with some keys replaced, and returns its name."""
    return write(Path("edited.json"), {**json.loads(Path(name).read_text()), **changes})


def info(ask):
    return [ask(f"info {name}.json") for name in ["coded", "boxed", "twice", "painter"]]


def plan(ask):
    return [ask("plan coded.json --json --rows --only '!Negate'"),
            ask("plan boxed.json --json --rows"),
            ask("plan summed.json --no-clang --json --profile summed.profile --coverage 90% --memory 4G "
                "--costs summed.costs.json"),
            ask("plan painter.json --no-clang --arch 80 --json --rows --jit --only false")]


def explain(ask):
    requests = ["T=f32 tile=2 Negate=false N=1", "T=i32 tile=2 Negate=false N=2", "T=f32 tile=2 Negate=true N=1",
                "T=f32 tile=9 Negate=true N=1"]
    return [*(ask(f"explain coded.json --json --only '!Negate' Op=op::plus {request}") for request in requests),
            ask("explain boxed.json --json T=int N=3"),
            ask("explain painter.json --json --no-clang --arch 90 --jit --only false T=int N=1")]


def diff(ask):
    def compare(old, new):
        return ask(f"plan {write(Path('new.json'), new)} --no-clang --json --split rows "
                   f"--diff {write(Path('old.json'), old)}")

    def spec(values, *rules, **more):
        return {"version": 1, "name": "demo", "language": "c++", "function": "f<@N@>", "rules": list(rules),
                "axes": [{"name": "N", "values": values}], **more}

    old = spec([1, 2, 3, 4], {"name": "gone", "require": "N != 3"})
    new = spec([1, 2, 3, 5], {"name": "new", "require": "N != 2"},
               {"name": "flag", "when": "N == 1", "flags": ["-DSET"]})
    renamed = spec([], function="f<@M@>", axes=[{"name": "M", "values": [1, 2]}])
    return [compare(old, new), compare(spec([1, 2]), renamed),
            compare(spec([1]), spec([1, 2], function="g<@N@>")), compare(spec([1, 2]), spec([1]))]


def check(ask):
    write(Path("code.hpp"), "#include <type_traits>\ntemplate <int N> std::enable_if_t<N != 1> f() {\n"
          "    static_assert(N != 2);\n    std::conditional_t<N == 3, void, int> value;\n}\n")
    spec = edited("coded.json", function="f<@N@>", axes=[{"name": "N", "range": [1, 4]}], rules=[])
    return [ask(f"check {spec} --json", status=1)]


def check_cuda(ask):
    write(Path("paint.cuh"), "template <class T, int N> __global__ void paint() {\n"
          "#if __CUDA_ARCH__ == 800\n    static_assert(N != 2);\n#endif\n}\n")
    return [ask(f"check {edited('painter.json', rules=[])} --json --arch '80;90'", status=1)]


def headers(ask):
    write(Path("code.hpp"), "#include <climits>\n" + Path("code.hpp").read_text())
    rule = {"name": "flag", "flags": ["-DSET"]}
    return [ask(f"headers {edited('twice.json', rules=[rule])} --json")]


def manifest(ask):
    def generate(spec, options=""):
        ask(f"generate {spec}.json -o out {options}", parse=str)
        return json.loads(Path(f"out/{spec}.manifest.json").read_text())

    return [generate("coded"), generate("boxed"), generate("twice"),
            generate("painter", "--no-clang --arch '80;90' --mode device")]


def audit(ask):
    scan, code, types = fake.scan, fake.code, ["int32_t", "uint32_t"]
    twins = {scan(t, bits): code(bits, 8192) for t in types for bits in [4, 5]}
    others = {scan("float", 4): fake.assemble(fake.EXIT),
              "_Z4pairILi1ELi1EEvv": code(6), "_Z4pairILi2ELi2EEvv": code(7)}
    write(Path("old.o"), fake.host_object(fake.fatbin_of({scan("int32_t", 4): code(4), "_Z4goneILi1EEvv": code(8)})))
    write(Path("build/a.o"), fake.host_object(fake.fatbin_of({**twins, **others}, codec=0), functions={
        "_Z4hostILi1ELi1EEvv": code(9), "_Z4hostILi2ELi2EEvv": code(10)}))
    write(Path("build/b.o"), fake.host_object(fake.fatbin_of({"_Z4pairILi1ELi1EEvv": code(6)})))
    write(Path("build/.ninja_log"), fake.ninja_log([(0, 1000, "a.cu.o"), (0, 1100, "b.cu.o"), (0, 1200, "c.cu.o"),
                                                    (0, 9000, "d.cu.o")]))
    write(Path("build/time.csv"), "source file name , phase name , phase input files , phase output file , arch , "
          "tool, metric , unit\na.cu , ptxas , a.ptx , a.cubin , sm_90 , nvcc , 12.5 , ms\n")
    write(Path("spec"), fake.manifest(types, [4, 5, 6]))
    write(Path("unknown.fatbin"), fake.fatbin_of(others, codec=fake.UNKNOWN_CODEC))
    fake.write_large_object(Path("large.o"), 2, 7 << 27)
    ask("audit old.o --manifest spec --save-baseline old.json", parse=str)
    return [ask("audit build --json --manifest spec --baseline old.json --max-kernels 1 --max-bytes 1G", status=1),
            ask("audit unknown.fatbin --json", status=2), ask("audit large.o old.o --json --arch 90,70")]


def trace(ask):
    return [ask(f"audit {write(Path('.ninja_log'), fake.ninja_log([(0, 1000, 'a.o')]))} --trace -")]


@pytest.mark.parametrize("outputs", [info, plan, explain, diff, check, pytest.param(check_cuda, marks=needs_nvcc),
                                     headers, manifest, audit, trace])
def test_members(instgen, specs, outputs):
    def ask(line, parse=json.loads, **options):
        return parse(instgen(*shlex.split(line), **options).stdout)

    found = {line for output in outputs(ask) for line in members(output)}
    released = (MEMBERS / f"{outputs.__name__}.txt").read_text().splitlines()
    assert released and [line for line in released if line not in found] == []
