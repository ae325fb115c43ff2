"""What `instgen defer` defers, what it compiles whole, and that the code is an ordinary build's."""

import os
import re
import shutil

import pytest

from deferred_objects import cached, defer, entries, is_deferred, profile, sections, symbols
from jit_program import toolkit_include
from support import ROOT, needs_nvcc, needs_program, run, write

pytestmark = needs_nvcc

PLAIN = 'extern "C" __global__ void plain(float *x) { x[0] = x[1] / x[2] + sqrtf(x[3]) * x[4]; }\n'
TWICE = "__device__ int twice(int x) { return 2 * x; }\n"
APPLY = TWICE + "typedef int (*Op)(int);\n"

UNSAFE = {
    "__device__ int total;\n__global__ void k() { total++; }": "the writable variable total (unit.cu:1)",
    "static __constant__ float step[2] = {1, 2};": "the writable variable step",
    "__device__ const int *where;": "the writable variable where",
    "struct M { mutable int x; };\n__device__ const M m{1};\n__global__ void k() { m.x++; }": "writable variable m",
    "__managed__ int both;": "the managed variable both",
    "inline __device__ int next() { static int n; return n++; }\n__global__ void k(int *x) { *x = next(); }":
        "the writable variable _ZZ4nextvE1n",
    "__device__ const int table[2] = {1, 2};\nvoid f(void **p) { cudaGetSymbolAddress(p, table); }":
        "may reach one with cudaGetSymbolAddress",
    '__global__ void k() { asm volatile("{.global.u32 n;}"); }': "inline PTX",
    APPLY + "__global__ void k(Op *out) { *out = twice; }": "address of the function _Z5twicei",
    APPLY + "__device__ void keep(Op *out, Op op) { Op copy = op; out[1] = copy; }\n"
    "__global__ void k(Op *out) { keep(out, &twice); }": "address of the function _Z5twicei",
    APPLY + "__global__ void k(long *out) { Op op = twice; memcpy(out, &op, 8); }": "address of the function",
    "struct B { __device__ virtual int f() { return 1; } };\n__global__ void k(B **b) { *b = new B; }":
        "address of the function _ZN1B1fEv",
    APPLY + "__device__ void keep(Op *out, [[maybe_unused]] Op op) { *out = op; }\n"
    "__global__ void k(Op *out) { keep(out, twice); }": "address of the function _Z5twicei",
    "__device__ const int nil = 0;\n__device__ bool same(const void *a, const void *b) { return a == b; }\n"
    "__global__ void k(int **p) { **p = same(*p, &nil); }": "compares the address of the constant nil",
    "#if __CUDA_ARCH__ == 800\n__device__ int older;\n#endif": "the writable variable older",
}

SAFE = APPLY + """\
#include <cassert>
#include <cstdio>
#include <stdexcept>
static const __device__ int table[4] = {1, 2, 3, 4};
__constant__ const float weights[2] = {1, 2};
__device__ const int *const first = table;
__shared__ float tile[4];
extern __shared__ float rest[];
struct Host : std::exception { __host__ __device__ virtual int f() { return 1; } };
int host_only() { Host *h = new Host; return h->f(); }
struct Counter { int n; __device__ Counter() : n(clock()) {} };
__device__ bool is_set(const int *p) { return p != nullptr && *p == 1 && 2 == p[1]; }
struct S { static __device__ int get() { return 3; } };
inline __device__ int unused() { static int n; return n++; }
__device__ int apply(int x, Op op) { return op ? (*op)(x) : x; }
__global__ void k(int *x) {
    static __constant__ int local[2] = {5, 6};
    constexpr Op op = twice;
    (void)op;
    asm volatile("st.global.u32 [%0], 1;" ::"l"(x));
    assert(*x);
    printf("static int n; %d", op(*x) + apply(*x, twice) + S().get());
    *x = table[*x] + weights[*x] + first[*x] + tile[*x] + rest[*x] + local[*x] + *new int;
    Counter counters[40];
    *x += counters[*x].n + (*x == table[1]) + (table[*x] != 2) + is_set(table) + *(int *)malloc(4);
}
"""


@pytest.mark.parametrize("source", UNSAFE, ids=range(len(UNSAFE)))
def test_kernels_that_share_anything_are_compiled_whole(instgen, tmp_path, source):
    older = ["-gencode=arch=compute_80,code=sm_80"] * ("__CUDA_ARCH__" in source)
    result = defer(instgen, tmp_path, source + "\n", *older, "-gencode=arch=compute_90,code=sm_90")
    assert UNSAFE[source] in result.why and ".nv_fatbin" in sections(result.path.read_bytes())
    assert sorted(os.listdir(tmp_path)) == ["unit.cu", "unit.o"]


def test_constants_and_addresses_that_stay_in_a_kernel_are_deferred(instgen, tmp_path):
    assert defer(instgen, tmp_path, SAFE).why is None
    assert "1 compiled" in instgen("precompile", tmp_path / "unit.o", "--arch", "90",
                                   env={"INSTGEN_JIT_CACHE": tmp_path / "cache"}).stdout
    assert "tile" not in symbols(tmp_path / "unit.o")  # which another unit, or host code, may define too


def test_the_hosts_virtual_tables_keep_their_names(instgen, tmp_path):
    """Other files name a class's table. nvcc lists it although no kernel uses it."""
    result = defer(instgen, tmp_path, PLAIN + """
        struct Index { Index(); virtual ~Index(); __host__ __device__ virtual int size() { return 1; } };
        Index::Index() {}
        Index::~Index() {}
        __device__ int unused(Index *index) { return index->Index::size(); }""")
    assert result.why is None and symbols(result.path)["_ZTV5Index"] == "V"


def test_curands_tables_count_as_constants(instgen, tmp_path):
    if not (toolkit_include() / "curand_kernel.h").exists():
        pytest.skip("the toolkit has no cuRAND")
    source = ("#include <curand_kernel.h>\n"
              "__global__ void k(float *x) { curandState s; curand_init(1, 2, 3, &s); *x = curand_uniform(&s); }\n")
    assert defer(instgen, tmp_path, source).why is None


@pytest.mark.parametrize("flags, env, why", [
    (["-rdc=true"], {}, "relocatable"), ([], {"NVCC_APPEND_FLAGS": "-G"}, "-G needs an ordinary build"),
    (["-Xcompiler=-flto"], {}, "-flto")])
def test_flags_that_forbid_it(instgen, tmp_path, flags, env, why):
    assert why in defer(instgen, tmp_path, PLAIN, *flags, env=env).why


@pytest.mark.parametrize("source, error", [
    ("extern __device__ int f();\n__global__ void k(int *x) { *x = f(); }", "Unresolved extern function"),
    ("__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }", "separate compilation"),
    ("int x = ;", "expected an expression")])
def test_what_an_ordinary_build_refuses_is_refused_in_its_words(instgen, tmp_path, source, error):
    result = defer(instgen, tmp_path, source, status=None)
    assert result.returncode and result.stderr.count(error) == 1 and not result.path.exists()


def test_the_unit_sees_the_macros_and_gets_the_stubs_of_an_ordinary_build(instgen, tmp_path):
    source = ("#ifdef __CUDACC_RDC__\n#error relocatable\n#endif\ntemplate <int> __global__ void k() {}\n"
              "void f() { k<1><<<1, 1>>>(); }\n#warning once\n")
    for flags in [], ["--static-global-template-stub=false"]:
        result = defer(instgen, tmp_path, source, *flags)
        stock = run("nvcc", "-arch=sm_90", *flags, "-c", "unit.cu", "-o", "stock.o", cwd=tmp_path)
        assert result.why is None and result.stderr == stock.stderr
        assert symbols(result.path)["_Z1kILi1EEvv"] == symbols(tmp_path / "stock.o")["_Z1kILi1EEvv"]


@pytest.mark.parametrize("flags", [
    [], ["--use_fast_math", "--fmad=false"], ["-ftz=true", "-prec-sqrt=false", "-Xptxas=-O1", "-maxrregcount=24"]])
def test_the_linked_code_is_nvccs(instgen, tmp_path, flags):
    write(tmp_path / "flags.txt", " ".join([*flags, "-arch=sm_90"]))
    result = defer(instgen, tmp_path, PLAIN, "--options-file=flags.txt")
    instgen("precompile", result.path, "--arch", "90", env={"INSTGEN_JIT_CACHE": tmp_path / "cache"})
    run("nvcc", "--options-file=flags.txt", "-cubin", "unit.cu", cwd=tmp_path)
    (_, code), = cached(tmp_path / "cache").values()
    assert sections(code)[".text.plain"] == sections((tmp_path / "unit.cubin").read_bytes())[".text.plain"]


def test_each_gpu_gets_the_image_and_the_fatbin_entry_of_an_ordinary_build(instgen, tmp_path):
    source = 'extern "C" __global__ void k(int *x) {\n#ifdef __CUDA_ARCH__\n*x = __CUDA_ARCH__;\n#endif\n}\n'
    flags = ["-gencode=arch=compute_75,code=compute_75", "-gencode=arch=compute_80,code=sm_80",
             "-gencode=arch=compute_90a,code=sm_90a", "-gencode=arch=compute_100,code=sm_100"]
    result = defer(instgen, tmp_path, source, *flags)
    run("nvcc", *flags, "-no-compress", "-fatbin", "unit.cu", cwd=tmp_path)
    stock = {int.from_bytes(head[28:32], "little"): (head, code)
             for head, code in entries((tmp_path / "unit.fatbin").read_bytes())}

    def link(gpu):
        instgen("precompile", result.path, "--arch", gpu, env={"INSTGEN_JIT_CACHE": tmp_path / str(gpu)})
        return [*cached(tmp_path / str(gpu)).values()][0]

    for gpu, image in (86, 80), (90, 90), (103, 100), (990, 75):
        head, code = link(gpu)
        for part in slice(8), slice(16, 24), slice(26, None):  # all but the size and the minor version
            assert head[part] == stock[image][0][part]
        if image != 75:
            assert sections(code)[".text.k"] == sections(stock[image][1])[".text.k"]
    assert b".target sm_75" in code and b", 750;" in code  # PTX, for a GPU that nvJitLink does not know
    if shutil.which("cuobjdump"):  # what a caller reads as ptxVersion
        listing = run("cuobjdump", "-elf", write(tmp_path / "newer.cubin", link(120)[1])).stdout
        assert "sm=120" in listing and re.search(r"Virtual SM: sm_75|VIRTUAL_SM\(EF_CUDA_SM75", listing)


def test_names_and_objects_survive_a_rebuild(instgen, tmp_path):
    source = ("static __global__ void a() {}\nnamespace { struct T {}; }\ntemplate <class> __global__ void b() {}\n"
              "static int start = (a<<<1, 1>>>(), b<T><<<1, 1>>>(), 0);\n")
    wanted = profile(tmp_path / "p", _Z1av=1, _Z1bIN12_GLOBAL__N_11TEEvv=1)
    first = defer(instgen, tmp_path / "one", source, "-w").path.read_bytes()
    other = defer(instgen, tmp_path / "other, too", source, "-w", name="longer_name").path
    assert "2 compiled" in instgen("precompile", other, "--arch", "90", "--profile", wanted,
                                   env={"INSTGEN_JIT_CACHE": tmp_path / "cache"}).stdout
    if "release 12." not in run("nvcc", "--version").stdout:
        again = defer(instgen, tmp_path / "one", None, "-w").path.read_bytes()
        assert sections(again)[".instgen_deferred"] == sections(first)[".instgen_deferred"]


def test_an_error_of_ptxas_shows_in_precompile_and_in_prelinking(instgen, tmp_path):
    source = 'extern "C" __global__ void big(int *x) { __shared__ int s[99999]; s[x[1]] = 1; *x = s[*x]; }\n'
    env = {"INSTGEN_JIT_CACHE": tmp_path / "cache"}
    said = instgen("precompile", defer(instgen, tmp_path, source).path, "--arch", "90", env=env, status=1)
    assert "1 failed" in said.stdout and "big: nvJitLink failed" in said.stderr and "shared data" in said.stderr
    result = defer(instgen, tmp_path, None, options=["--profile", profile(tmp_path / "p", big=1)], status=2, env=env)
    assert "unit.cu: cannot link big for sm_90" in result.stderr and not result.path.exists()


def test_prelinked_kernels_are_compressed_as_the_command_asks(instgen, tmp_path):
    options = ["--profile", profile(tmp_path / "p", plain=1), "--strip"]
    records = [sections(defer(instgen, tmp_path, PLAIN, *flags, options=options).path.read_bytes())[".instgen_deferred"]
               for flags in ([], ["-Xfatbin=-compress-all"])]
    assert len(records[1]) < len(records[0]) / 2
    assert [len(entries(record[record.index(b"\x50\xed\x55\xba"):])) for record in records] == [2, 2]


def test_every_call_that_takes_a_kernel_is_redirected():
    header = " ".join((toolkit_include() / "cuda_runtime_api.h").read_text().split())
    declared = re.findall(r"CUDARTAPI (cuda\w+)\(([^;]*)\);", header)
    takes_kernel = (r"void ?\* ?(func|entryFuncAddr|symbolPtr)\b|const struct cudaKernelNodeParams"
                    r"|struct cudaGraphNodeParams|struct cudaLaunchParams")
    wanted = {name for name, parameters in declared
              if re.search(takes_kernel, parameters) and name != "cudaGraphNodeGetParams"}
    wanted |= {f"{name}_ptsz" for name in wanted if f"__CUDART_API_PTSZ({name})" in header}
    listed = set(re.findall(r"\bcuda\w+", (ROOT / "generator/runtime/link/calls.h").read_text()))
    assert len(wanted) > 20 and wanted <= listed


@pytest.mark.parametrize("header, old, new, why", [
    ("crt/host_runtime.h", "__cudaRegisterFatBinaryEnd(\n", "__cudaRegisterFatBinaryEnd(int flags,\n",
     "registers kernels in a way that this instgen does not know"),
    ("cuda_runtime_api.h", "#undef __CUDA_DEPRECATED\n", "extern cudaError_t CUDARTAPI cudaNew(const void *func);\n",
     "it passes a kernel to cudaNew")])
def test_a_toolkit_that_differs_is_refused(instgen, tmp_path, header, old, new, why):
    for name in "crt/host_runtime.h", "crt/device_functions.h", "fatbinary_section.h", "cuda_runtime_api.h":
        text = (toolkit_include() / name).read_text()
        write(tmp_path / "include" / name, text.replace(old, new) if name == header else text)
    write(tmp_path / "bin/nvcc", f"""#!/bin/sh
[ "$1" = --dryrun ] && echo '#$ INCLUDES="-I{tmp_path}/include"' >&2
exec '{shutil.which("nvcc")}' "$@"
""").chmod(0o755)
    source = PLAIN + 'extern "C" int cudaNew(const void *);\nint f() { return cudaNew((void *)plain); }\n'
    assert why in defer(instgen, tmp_path, source, env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}).why


@needs_program("ccache")
def test_ccache_keeps_deferred_objects_and_notes_apart_from_ordinary_ones(instgen, tmp_path):
    env = {"CCACHE_DIR": tmp_path / "ccache", "CCACHE_STATSLOG": tmp_path / "log",
           "INSTGEN_JIT_CACHE": tmp_path / "cache"}

    def compile(source, **settings):
        write(tmp_path / "log", "")
        result = defer(instgen, tmp_path, source, "-MD", "-MF", "unit.d", launcher=["ccache"], env=env, **settings)
        return result, "cache_hit" in (tmp_path / "log").read_text()

    run("ccache", "nvcc", "-MD", "-MF", "unit.d", "-arch=sm_90", "-c", write(tmp_path / "unit.cu", PLAIN).name,
        "-o", "unit.o", cwd=tmp_path, env=env)
    assert [(result.why, hit) for result, hit in (compile(None), compile(None))] == [(None, False), (None, True)]
    result, hit = compile(None, options=["--profile", profile(tmp_path / "my profile", plain=1), "--strip"])
    assert hit and b".text.plain" in result.path.read_bytes() and "my\\ profile" in (tmp_path / "unit.d").read_text()
    notes = [compile(source) for source in (PLAIN + "__device__ int n;\n", None)]
    assert [("variable n" in result.why, hit) for result, hit in notes] == [(True, False), (True, True)]
    env["CCACHE_DISABLE"] = "1"
    assert compile(PLAIN)[0].why is None


def test_other_commands_pass_through_with_their_calls_redirected(instgen, tmp_path):
    write(tmp_path / "host.c", "int cudaFuncSetAttribute(void), cudaFree(void);\n"
          "int f(void) { return cudaFuncSetAttribute() + cudaFree(); }\n")
    for flags in ["-o", "host.o"], ["-flto"]:
        instgen("defer", "--", "cc", "-c", "host.c", *flags, cwd=tmp_path)
        assert {"instgen_defer1_cudaFuncSetAttribute", "cudaFree"} <= symbols(tmp_path / "host.o", "-u").keys()
    assert not is_deferred(defer(instgen, tmp_path, PLAIN, options=["--marked"]).path)
    assert "release" in instgen("defer", "--", "nvcc", "--version").stdout
    assert instgen("defer", "--", "sh", "-c", "exit 7", status=None).returncode == 7


@pytest.mark.parametrize("words, message", [
    ([], "needs a compile command"), (["--strip", "--", "nvcc"], "--strip needs --profile"),
    (["--", "/no/such/nvcc", "-c", "a.cu"], "cannot run /no/such/nvcc"),
    (["--profile", "none", "--", "nvcc"], "cannot read the profile none"),
    (["--profile", "rows", "--strip", "--runtime", "."], "rows names no deferred kernel")])
def test_bad_usage(instgen, tmp_path, words, message):
    write(tmp_path / "rows", '{"version": 1, "spec": "scan", "calls": 1, "row": {"N": "1"}}\n')
    assert message in instgen("defer", *words, cwd=tmp_path, status=2).stderr
