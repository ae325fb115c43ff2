"""--mode device without CMake: the Makefile of the manual, instgen embed, and the loader."""

import json
import re
import shutil

import pytest

from mock_gpus import LOAD_FAILED, NO_IMAGE, OK, link
from support import ROOT, needs_nvcc, needs_program, run, write

pytestmark = needs_nvcc

# Only nvcc knows the name of a kernel in an unnamed namespace.
KERNELS = """\
#pragma once
namespace {
template <typename T, int N> __global__ void fill(T *out) { *out = N; }
}
"""

SPEC = {"version": 1, "name": "demo", "include": ["kernels.cuh"], "kernel": "fill<@T@, @N@>",
        "axes": [{"name": "T", "types": ["int", "float"]}, {"name": "N", "values": [1, 2, 3]}]}

VARIABLES = """\
#include <stdio.h>
__device__ int counter;
__constant__ float weights[4];
__managed__ int managed = 1;
namespace ns { __device__ char bytes[2]; }
__constant__ int table[3] = {1, 2, 3};
__device__ const float pi = 3.14f;
__device__ int limit = 5;
__constant__ float scale = 1;
namespace ns { static __device__ char level = 2; }
__device__ bool verbose;
__constant__ char mode;
namespace ns { struct Empty {}; __device__ const Empty tag; }
template <typename T, int N> __global__ void fill(T *out) {
    static int calls;
    *out = counter + weights[*out] + managed + table[*out] + ns::bytes[1] + sinf(pi * ++calls);
    printf("%p %d", &ns::tag, verbose + mode + limit + int(scale) + ns::level++);
}
"""


def generate(instgen, folder, header, *options, **changes):
    write(folder / "kernels.cuh", header)
    instgen("generate", write(folder / "demo.json", {**SPEC, **changes}), "-o", folder,
            "--mode", "device", "--no-clang", "--units", "1", *options)
    return folder / (folder / "demo.sources").read_text().split()[0]


def repack(folder, kind, image, *options):
    """A fatbin of one cubin ("elf") or PTX file."""
    fatbin = folder / f"{kind}.fatbin"
    run("fatbinary", f"--create={fatbin}", "-64", *options,
        f"--image3=kind={kind},sm=80,file={image}")
    return fatbin


def slots_of(path):
    """The contents of an object's slots, which hold the kernels' names."""
    return run("readelf", "-p", ".rodata", path).stdout


@pytest.fixture(scope="module")
def built(instgen_path, tmp_path_factory):
    """The folder in which the Makefile of docs/build-systems.md has built two units."""
    folder = tmp_path_factory.mktemp("make")
    [makefile] = re.findall(r"```make\n(.*?)```", (ROOT / "docs/build-systems.md").read_text(), re.S)
    write(folder / "Makefile", makefile.replace("scan", "demo"))
    write(folder / "kernels.cuh", KERNELS)
    write(folder / "demo.json", SPEC)
    write(folder / "main.c", """
        #include "demo.h"
        int main(void) { demo_key key; return !demo_list(5, &key); }""")
    (folder / "bin").mkdir()
    (folder / "bin/instgen").symlink_to(instgen_path)
    make = ["sh", "-c", 'PATH="$PWD/bin:$PATH" make "$@"', "make", "ARCH=80",
            "OPTIONS=--units 2 --no-clang", "NVCCFLAGS=--keep -Xfatbin=-compress=false"]
    assert run(*make, cwd=folder).stderr == ""
    run(*make, "-q", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def objects(built):
    return sorted(built.glob("gen/demo_u*.o"))


@pytest.fixture(scope="module")
def ask(built, objects):
    return link(built / "gen", *objects)


@pytest.fixture(scope="module")
def images(built):
    """The cubin and the PTX of the first unit."""
    return min(built.glob("*.cubin")), min(built.glob("*.ptx"))


def test_the_makefile_links_a_program_and_follows_the_headers(built):
    run(built / "app")
    assert all("kernels.cuh" in path.read_text() for path in built.glob("gen/demo_u*.d"))
    assert len(list(built.glob("gen/demo_u*.d"))) == 2


def test_each_row_gets_its_own_kernel(ask):
    [answers] = ask("f", [80])
    assert [answer.status for answer in answers] == [OK] * 6
    names = run("c++filt", *(answer.kernel for answer in answers)).stdout.splitlines()
    assert [re.search(r"fill<.*?>", name)[0] for name in names] == [
        f"fill<{kind}, {n}>" for kind in ("int", "float") for n in (1, 2, 3)]


def test_a_unit_loads_once_and_only_when_one_of_its_rows_is_found(ask):
    resolved, first, again = ask("rf1f", [80, 90])
    assert resolved[-1].loads == 0 and first[0].loads == 1 and again[-1].loads == 2
    assert [answer.kernel for answer in first] == [answer.kernel for answer in again]


def test_racing_threads_on_two_gpus_share_one_load_and_one_handle(ask):
    [answers] = ask("t", [80, 90])
    assert [(answer.status, answer.loads) for answer in answers] == [(8, 2)] * 6


def test_a_gpu_with_no_image_is_refused_before_anything_loads(ask):
    old, new, old_again = ask("0f1f0f", [75, 80])
    assert {(answer.status, answer.loads) for answer in old} == {(NO_IMAGE, 0)}
    assert {answer.status for answer in new} == {OK}
    assert {(answer.status, answer.kernel) for answer in old_again} == {(NO_IMAGE, "")}


@pytest.mark.parametrize("error, status", [(2, LOAD_FAILED), (209, NO_IMAGE)])
def test_a_failed_load_is_explained_leaves_no_cuda_error_and_is_tried_again(ask, error, status):
    first, again = ask("ff", [80], MOCK_LOAD_ERROR=error)
    assert first[0][:4] == (status, "", 0, 0)
    assert f"did not load: a mock error (CUDA error {error})" in first[0].why
    assert {answer.status for answer in first[1:] + again} == {OK}
    assert "did not load" not in again[0].why


def test_with_no_driver_find_says_so(ask):
    [answers] = ask("f", [])
    assert all(answer.status == LOAD_FAILED and "no driver" in answer.why for answer in answers)


def test_a_slot_of_another_format_is_refused(built, objects, tmp_path):
    folder = shutil.copytree(built / "gen", tmp_path / "gen")
    runtime = folder / "demo_runtime.h"
    runtime.write_text(runtime.read_text().replace("SLOT_FORMAT 1", "SLOT_FORMAT 2"))
    [answers] = link(folder, *objects)("f", [80])
    assert (answers[0].status, answers[0].loads) == (LOAD_FAILED, 0)
    assert "another release" in answers[0].why


def test_cubins_and_ptx_give_the_same_names_in_every_compression(instgen, objects, images,
                                                                 tmp_path):
    for kind, image in zip(("elf", "ptx"), images):
        sizes = []
        for mode in ("none", "speed", "size"):
            fatbin = repack(tmp_path, kind, image, "-compress-all", f"--compress-mode={mode}")
            sizes.append(fatbin.stat().st_size)
            instgen("embed", fatbin, "-o", tmp_path / "unit.o")
            assert slots_of(tmp_path / "unit.o") == slots_of(objects[0])
        assert sizes[0] > sizes[1] > sizes[2]


def test_the_audit_sees_the_kernels_of_the_linked_program(instgen, built):
    report = json.loads(instgen("audit", built / "app", "--json").stdout)
    assert {"sm_80": 6}.items() <= {arch["name"]: arch["kernels"]
                                    for arch in report["architectures"]}.items()


@pytest.mark.parametrize("linker", ["bfd", pytest.param("gold", marks=needs_program("ld.gold")),
                                    pytest.param("lld", marks=needs_program("ld.lld"))])
def test_a_shared_library_has_hidden_slots_and_no_executable_stack(built, objects, linker,
                                                                   tmp_path):
    library = tmp_path / "libdemo.so"
    run("cc", "-shared", f"-fuse-ld={linker}", "-Wl,--fatal-warnings,-z,text", *objects,
        "-o", library)
    assert re.search(r"GNU_STACK.* RW ", run("readelf", "-lW", library).stdout)
    assert run("nm", library).stdout.count("demo_i_") == 6
    assert "demo_i_" not in run("nm", "-D", library).stdout


@needs_program("ld.lld")
@pytest.mark.parametrize("machine, protection, features", [("x86_64", "cet", "IBT, SHSTK"),
                                                           ("aarch64", "bti", "BTI, PAC")])
def test_an_object_for_either_machine_links_and_keeps_control_flow_protection(
        instgen, images, machine, protection, features, tmp_path):
    fatbin = repack(tmp_path, "elf", images[0])
    instgen("embed", fatbin, "-o", tmp_path / "unit.o", "--machine", machine)
    library = tmp_path / "unit.so"
    run("ld.lld", "-shared", "-z", f"{protection}-report=error", tmp_path / "unit.o", "-o", library)
    assert features in run("readelf", "-n", library).stdout
    # The slot's distance must lead to the fatbin. Here addresses are offsets in the file.
    slot = int(re.search(r"^(\w+) r demo_i_", run("nm", library).stdout, re.M)[1], 16)
    content = library.read_bytes()
    distance = int.from_bytes(content[slot:slot + 8], "little", signed=True)
    assert content[slot + distance:].startswith(fatbin.read_bytes())


def test_variables_that_the_host_could_set_are_named(instgen, tmp_path):
    unit = generate(instgen, tmp_path, VARIABLES, "--only", "T == 'int' && N == 1")
    run("nvcc", "-arch=sm_80", "-fatbin", "--keep", unit, cwd=tmp_path)
    for kind, pattern in (("elf", "*.cubin"), ("ptx", "*.ptx")):
        command = ["embed", repack(tmp_path, kind, min(tmp_path.glob(pattern))), "-o", "unit.o"]
        names = re.search(r"variables: (.*?)\. ", instgen(*command, cwd=tmp_path).stderr)[1]
        assert sorted(re.sub(r"_ZN\w*2ns5(\w+)E", r"\1", names).split(", ")) == [
            "bytes", "counter", "level", "limit", "managed", "mode", "pi", "scale", "table", "verbose", "weights"]
        assert instgen(*command, "--private-variables", cwd=tmp_path).stderr == ""


# Slow paths, strings, tables and constants of templates all have places that another variable could move.
# The names have many back-references, and identifiers that look like one.
ARITHMETIC = """\
#include <stdio.h>
__device__ int counter;
template <int N> __constant__ char steps[3] = {N, 5, 6};
struct AXIS1_ {};
struct AXIS2_ {};
template <int> struct tag {};
template <class...> struct list {};
#define TAGS(n) tag<n##0>, tag<n##1>, tag<n##2>, tag<n##3>, tag<n##4>, tag<n##5>, tag<n##6>, tag<n##7>
typedef list<TAGS(1), TAGS(2), TAGS(3), TAGS(4), TAGS(5), TAGS(5), TAGS(4), TAGS(3), TAGS(1)> many;
namespace ns {
template <class T, int N> __global__ void divide(float *out, float *in) {
    *out = sinf(*in) / in[N] + sqrtf(in[sizeof(T)]) + steps<N>[counter];
    printf("%d", N);
}
template <class T, int N> __global__ void divide(int *) {}
static __global__ void local(float *out, float *in) { *out /= *in; }
extern "C" __global__ void bare(float *out, float *in) { *out = sqrtf(*in); }
}
extern "C" __global__ void outer(float *out, float *in) { *out = 2 / *in; }
"""
CODE_OF = {"ns::divide<AXIS1_, 1>": "6AXIS1_Li1E", "ns::divide<AXIS2_, 1>": "6AXIS2_Li1E",
           "ns::divide<many, 2>": "4list", "ns::local": "5local", "ns::bare": "bare", "outer": "outer"}


def machine_code(cubin):
    """The bytes of each kernel, by name."""
    sections = re.findall(r"\] \.text\.(\w+) +PROGBITS +\w+ (\w+) (\w+)", run("readelf", "-SW", cubin).stdout)
    return {name: cubin.read_bytes()[int(offset, 16):][:int(size, 16)] for name, offset, size in sections}


def test_the_machine_code_is_that_of_objects_mode(instgen, tmp_path):
    write(tmp_path / "kernels.cuh", ARITHMETIC)
    spec = write(tmp_path / "demo.json", {**SPEC, "kernel": "@K@", "signature": "void(float *, float *)",
                                          "axes": [{"name": "K", "values": list(CODE_OF)}]})
    code = {}
    for mode in ("objects", "device"):
        out = tmp_path / mode
        instgen("generate", spec, "-o", out, "--mode", mode, "--no-clang", "--units", "1", "--arch", "90",
                "--std", "14")
        run("nvcc", "-arch=sm_90", "-std=c++14", "-Werror=all-warnings", "-fatbin", "--keep", "-I", tmp_path,
            "demo_u000.cu", cwd=out)
        code[mode] = machine_code(min(out.glob("*.cubin")))
    assert len(code["objects"]) == len(CODE_OF) and code["device"] == code["objects"]
    instgen("embed", out / "demo_u000.fatbin", "-o", out / "unit.o", "--private-variables")
    [answers] = link(out, out / "unit.o")("f", [90])
    assert [[part in name for name in code["device"] if name == answer.kernel]
            for part, answer in zip(CODE_OF.values(), answers)] == [[True]] * len(CODE_OF)


def test_a_unit_that_the_first_release_generated_is_still_embedded(instgen, tmp_path):
    for kind in ("cubin", "ptx"):
        instgen("embed", ROOT / f"tests/fuzz/corpus/slots/{kind}.fatbin", "-o", tmp_path / "unit.o")
        assert "_Z" in slots_of(tmp_path / "unit.o") and "_i_" in run("nm", tmp_path / "unit.o").stdout


def test_rdc_and_a_whole_compile_fail_with_the_reason(instgen, tmp_path):
    unit = generate(instgen, tmp_path, KERNELS)
    output = run("nvcc", "-rdc=true", "-fatbin", unit, cwd=tmp_path, status=1).stderr
    assert "cannot take -rdc" in output
    assert "nvcc -fatbin -c" in run("c++", "-xc++", "-c", unit, cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("changes, message", [
    ({"rules": [{"name": "linked", "flags": ["-rdc=true"]}]}, "has no device link"),
    ({"kernel": None, "function": "fill<@T@, @N@>"}, 'needs a "kernel" spec')])
def test_a_spec_that_the_mode_cannot_serve_is_refused(instgen, changes, message, tmp_path):
    spec = {key: value for key, value in {**SPEC, **changes}.items() if value}
    write(tmp_path / "kernels.cuh", KERNELS)
    assert message in instgen("generate", write(tmp_path / "demo.json", spec), "-o", tmp_path,
                              "--mode", "device", "--no-clang", status=2).stderr


def test_images_that_disagree_or_hold_no_kernel_are_refused(instgen, images, tmp_path):
    cubin, ptx = images
    text = ptx.read_text()
    slots = re.findall(r".*instgen_nameIiE.*\n", text)
    for edited, message in [(text.replace("4fill", "4pour"), "on one architecture"),
                            (text.replace(slots[0], ""), "different rows"),
                            (text.replace(".entry", ".func"), "no __global__ function")]:
        fatbin = repack(tmp_path, "ptx", write(tmp_path / "edited.ptx", edited),
                        f"--image3=kind=elf,sm=80,file={cubin}")
        assert message in instgen("embed", fatbin, "-o", tmp_path / "unit.o", status=2).stderr
    fatbin = repack(tmp_path, "ptx", write(tmp_path / "edited.ptx", text.replace("instgen_name", "another_name")))
    assert "holds no rows" in instgen("embed", fatbin, "-o", tmp_path / "unit.o", status=2).stderr
    assert not (tmp_path / "unit.o").exists()


def test_a_command_is_run_and_its_output_replaced_or_removed(instgen, objects, images, tmp_path):
    output = tmp_path / "my unit.o"
    fatbin = repack(tmp_path, "elf", images[0])

    def embed(script, source, status):
        return instgen("embed", "--", "sh", "-c", script, source, "-o", output, status=status)

    assert embed('echo note >&2; cp "$0" "$2"', fatbin, 0).stderr == "note\n"
    assert slots_of(output) == slots_of(objects[0])
    assert "is no fatbin" in embed('cp "$0" "$2"', objects[0], 2).stderr and not output.exists()
    assert output.name in embed('head -c 200 "$0" > "$2"', fatbin, 2).stderr
    assert not output.exists()
    embed("exit 7", fatbin, 7)
    embed("kill -9 $$", fatbin, 137)


@pytest.mark.parametrize("words, message", [
    ("-- true", "needs -o FILE"), ("a b -o c", "one fatbin"), ("missing -o c", "missing"),
    ("-- ./no-such-nvcc -o c", "cannot run ./no-such-nvcc"),
    ("a -o c --machine mips", "not for mips")])
def test_bad_usage_names_the_cause(instgen, words, message, tmp_path):
    assert message in instgen("embed", *words.split(), cwd=tmp_path, status=2).stderr
