"""Without CMake: what callers can name, and which units would share code through the linker."""

import json

import pytest

from caller import Project
from driver import WARNINGS, host_spec
from support import needs_nvcc, needs_program, run, write

COMPILERS = ["g++", pytest.param("clang++", marks=needs_program("clang++"))]
N = {"name": "N", "values": [1, 2, 3]}
NOT_TWO = {"name": "not-two", "require": "N != 2"}


def link(project, body, *flags, header="demo_extern.hpp", status=0):
    """Builds and runs a program whose main() returns `body`. Returns what the compiler said."""
    main = write(project.folder / "main.cpp", f'#include "{header}"\nint main() {{ return {body}; }}\n')
    result = run("g++", *WARNINGS, *flags, "-I", project.out, "-I", project.folder, main, *project.build(),
                 "-o", project.folder / "main", status=status)
    if not status:
        run(project.folder / "main")
    return result.stderr


@pytest.mark.parametrize("members, call", [
    ({"function": "f<@N@>"}, "f<%d>()"),
    ({"class": "box<@N@>"}, "box<%d>::get()"),
])
def test_an_invalid_or_omitted_row_does_not_link(instgen, tmp_path, members, call):
    code = """template <int N> int f() { return N; }
              template <int N> struct box { static int get(); };
              template <int N> int box<N>::get() { return N; }"""
    project = Project(instgen, tmp_path, code, "--only", "N == 1", axes=[N], rules=[NOT_TWO], **members)
    link(project, call % 1 + " - 1")
    errors = link(project, f"{call % 2} + {call % 3}", "-O2", status=1)
    assert call % 2 in errors and call % 3 in errors
    link(project, f"{call % 2} + {call % 3} - 5", "-DINSTGEN_ALLOW_COPIES")


def test_a_row_that_is_not_even_cxx_is_not_declared(instgen, tmp_path):
    code = """template <int N> struct box { static_assert(N != 2, ""); typedef int type; };
              template <int N> typename box<N>::type f() { return N; }"""
    for name, members in ("f", {"function": "f<@N@>"}), ("c", {"class": "box<@N@>"}):
        link(Project(instgen, tmp_path / name, code, axes=[N], rules=[NOT_TWO], **members), "f<1>() - 1")


def test_declarations_keep_the_definition_from_callers(instgen, tmp_path):
    write(tmp_path / "api.hpp", "#pragma once\ntemplate <int N> int f();\n")
    project = Project(instgen, tmp_path, '#include "api.hpp"\ntemplate <int N> int f() { return N; }',
                      function="f<@N@>", declarations=["api.hpp"], axes=[N], rules=[NOT_TWO])
    project.build()
    project.header.unlink()
    link(project, "f<3>() - 3")
    assert link(project, "f<2>() + f<7>()", "-O2", status=1).count("undefined reference") == 2
    project.run("typed.cpp", "int got; CHECK(demo_row<3>::call(&got) == INSTGEN_OK && got == 3);")


@pytest.mark.parametrize("declarations, message", [
    ("other.hpp", "f<1> cannot be instantiated"), ("api@N@.hpp", "is for all rows, so it has no hole")])
def test_wrong_declarations_are_refused(instgen, tmp_path, declarations, message):
    write(tmp_path / "code.hpp", "template <int N> int f() { return N; }")
    write(tmp_path / "other.hpp", "template <int N> int f(int);")
    spec = write(tmp_path / "demo.json", host_spec(function="f<@N@>", declarations=declarations, axes=[N]))
    assert message in instgen("plan", spec, status=2).stderr


def test_a_served_row_links_from_an_archive_under_lto_and_an_unused_one_needs_none(instgen, tmp_path):
    project = Project(instgen, tmp_path, "template <int N> int f() { return N; }", function="f<@N@>", axes=[N],
                      rules=[{"name": "same", "when": "N == 3", "use": {"N": 2}}])
    unit = project.out / "demo_u000.cpp"
    project.compile(unit, "-O2", "-flto")
    run("gcc-ar", "rc", tmp_path / "libdemo.a", f"{unit}.o")
    project.objects = [tmp_path / "libdemo.a"]
    link(project, "f<3>() - 2", "-O2", "-flto")
    project.objects = ["-lm"]
    link(project, "0", "-O2")


def test_equal_constants_merge_unless_the_template_takes_a_reference(instgen, tmp_path):
    write(tmp_path / "code.hpp", """inline constexpr int train = 32, eval = 32;
        template <const int &Batch> void by_reference() {}
        template <int Batch> void by_value() {}""")
    for function, values, states in [("by_reference", ["train", "eval", "::eval"], ["built", "built", "served"]),
                                     ("by_value", ["train", "eval"], ["built", "served"]),
                                     ("by_value", ["train", "16 + 16"], ["built", "served"])]:
        spec = write(tmp_path / "demo.json", host_spec(
            function=function + "<@B@>", axes=[{"name": "B", "values": {f"v{i}": v for i, v in enumerate(values)}}]))
        rows = json.loads(instgen("plan", spec, "--json", "--rows").stdout)["rows"]
        assert [row["state"] for row in rows] == states


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("members", [{"function": "f<@C@>"}, {"class": "n::box<@C@>"}])
def test_an_alias_template_beside_its_target_is_instantiated_once(instgen, tmp_path, compiler, members):
    code = """template <class T> struct vec { T item; };
        template <class T> using same = vec<T>;
        template <class T> using again = vec<T>;
        template <class T> using wide = vec<T[4]>;
        template <template <class> class C> int f() { return sizeof(C<char>); }
        namespace n {
        template <template <class> class C> struct box { static int get(); };
        template <template <class> class C> int box<C>::get() { return sizeof(C<char>); }
        }"""
    names = ["same", "vec", "wide", "again"]
    project = Project(instgen, tmp_path, code, axes=[{"name": "C", "values": names}], **members)
    call = "f<%s>()" if "function" in members else "n::box<%s>::get()"
    main = write(tmp_path / "main.cpp", '#include "demo_extern.hpp"\n'
                 f"int main() {{ return {' + '.join(call % name for name in names)} - 7; }}\n")
    run(compiler, *WARNINGS, "-O2", "-I", project.out, "-I", tmp_path, main, project.out / "demo_u000.cpp",
        "-o", tmp_path / "main")
    run(tmp_path / "main")


EXPORTED = """#define API __attribute__((visibility("default")))
    template <int N> struct API box { static int get() { return VERSION; } static int far() { return get(); } };"""


@pytest.mark.parametrize("entry, options", [("get", []), ("far", ["--isolated"])])
def test_two_libraries_run_their_own_members_of_an_exported_class(instgen, instgen_path, tmp_path, entry, options):
    write(tmp_path / "code.hpp", EXPORTED)
    spec = write(tmp_path / "demo.json", host_spec(**{"class": "box<@N@>"}, entry=f"&box<@N@>::{entry}", axes=[N]))
    warnings = instgen("generate", spec, "-o", tmp_path, "--units", "1", "-DVERSION=1", *options).stderr
    assert ("the header exports members of box<1>" in warnings) == (not options)
    write(tmp_path / "ask.c",
          '#include "demo.h"\nint ASK(void) { demo_key key = {1}; int r; demo_call(&key, &r); return r; }')
    run("gcc", "-fPIC", "-c", "demo_table.c", cwd=tmp_path)
    for n in 1, 2:
        run(*[instgen_path, "isolate", "--"] * len(options), "g++", "-fPIC", "-fvisibility=hidden", "-DVERSION=%d" % n,
            "-c", "demo_u000.cpp", "-o", "unit.o", cwd=tmp_path)
        run("gcc", "-shared", "-fPIC", f"-DASK=ask{n}", "ask.c", "demo_table.o", "unit.o", "-o", f"lib{n}.so",
            cwd=tmp_path)
    write(tmp_path / "main.cpp", '#include "demo_extern.hpp"\nextern "C" int ask1(), ask2();\n'
          "int main() { return ask1() != 1 || ask2() != 2 || box<2>::get() != 1; }")
    run("g++", "-DVERSION=0", "main.cpp", tmp_path / "lib1.so", tmp_path / "lib2.so", "-o", "main", cwd=tmp_path)
    run(tmp_path / "main")


HELPERS = """
inline int steps() { return STEPS; }
inline int &calls() { static int count; return count; }
struct base { virtual int get() const { return STEPS; } virtual ~base() {} };
template <class T> struct made { T value; made() : value(STEPS) {} };
template <int N> int f() {
    const base *object = new base;
    int sum = steps() + 10 * object->get() + 100 * made<int>().value;
    delete object;
    return ++calls(), sum;
}
template <> inline int f<3>() { return calls(); }
"""


def isolate_units(instgen, folder, code, compiler, *flags):
    """Builds the rows N=1 and N=2 with STEPS=N, and gives their objects."""
    write(folder / "code.hpp", "#pragma once\n" + code)
    spec = write(folder / "demo.json", host_spec(function="f<@N@>", axes=[{"name": "N", "values": [1, 2]}],
                                                 rules=[{"name": "steps", "flags": ["-DSTEPS=@N@"]}]))
    assert instgen("generate", spec, "-o", folder, "--isolated", "--no-clang").stderr == ""
    units = json.loads((folder / "demo.manifest.json").read_text())["units"]
    for unit in units:
        instgen("isolate", "--", compiler, *flags, *unit["flags"], "-c", unit["file"], "-o", unit["file"] + ".o",
                cwd=folder)
    return [unit["file"] + ".o" for unit in units]


@pytest.mark.parametrize("compiler, linker, flags", [
    ("g++", "bfd", ["-g"]), ("g++", "bfd", ["-flto"]),
    pytest.param("g++", "gold", [], marks=needs_program("ld.gold")),
    pytest.param("clang++", "lld", [], marks=[needs_program("clang++"), needs_program("ld.lld")])])
def test_isolated_units_keep_their_functions_and_share_their_variables(instgen, tmp_path, compiler, linker, flags):
    objects = isolate_units(instgen, tmp_path, HELPERS, compiler, *flags)
    write(tmp_path / "main.cpp", '#include "demo_extern.hpp"\n'
          "int main() { return f<1>() != 111 || f<2>() != 222 || f<3>() != 2 || f<4>() != 777; }")
    run(compiler, f"-fuse-ld={linker}", "-DSTEPS=7", *objects, "main.cpp", "-o", "main", cwd=tmp_path)
    run(tmp_path / "main")


def test_isolated_units_that_disagree_on_a_constant_do_not_link(instgen, tmp_path):
    objects = isolate_units(instgen, tmp_path, """
        inline int steps(int i) { static const int table[] = {0, STEPS}; return table[i]; }
        template <int N> int f() { return steps(1); }""", "g++")
    errors = run("g++", "-shared", *objects, status=1, cwd=tmp_path).stderr
    assert "multiple definition of `instgen.units_disagree_on_the_value_of._ZZ5stepsiE5table'" in errors


def test_the_launcher_passes_other_files_and_failures_on(instgen, tmp_path):
    write(tmp_path / "my_u000.cpp", "inline int g() { return 1; }\nint f() { return g(); }")
    instgen("isolate", "--", "g++", "-c", "my_u000.cpp", "-o", "my.o", cwd=tmp_path)
    assert "isolated" not in run("nm", tmp_path / "my.o").stdout
    assert "missing.cpp" in instgen("isolate", "--", "g++", "-c", "missing.cpp", cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("kind, flag, options, message", [
    ("function", "-Xcompiler=-ffast-math", [], "the linker keeps one copy of an inline function"),
    ("function", "-DFAST", ["--isolated"], None),
    ("function", "--use_fast_math", [], None),
    ("function", "-Xcompiler=-Wall", [], None),
    ("kernel", "-DFAST", [], None),
    ("kernel", "--use_fast_math", ["--isolated", "--target-flag=-rdc=true"], "the device link keeps one copy"),
    ("kernel", "--maxrregcount=64", ["--target-flag=-rdc=true"], None),
])
def test_a_flag_that_can_leak_into_other_rows_is_reported(instgen, tmp_path, kind, flag, options, message):
    spec = write(tmp_path / "k.json", {"version": 1, "name": "k", kind: "k<@N@>", "axes": [N],
                                       "rules": [{"name": "r", "when": "N == 1", "flags": [flag]}]})
    warnings = instgen("generate", spec, "-o", tmp_path, "--no-clang", *options).stderr
    assert message in warnings if message else warnings == ""


@pytest.mark.parametrize("kind, options, second, message", [
    ("function", [], ["-DSTEPS=9"], "both build k<1>, and only b has -DSTEPS=9; the linker keeps one copy for both"),
    ("function", ["--isolated"], ["-DSTEPS=9"], "each table has its own code"),
    ("function", [], ["--target-flag=-Xcompiler=-Wall"], None),
    ("kernel", ["--mode", "deferred"], ["--target-flag=--use_fast_math"], "only b has --use_fast_math"),
    ("kernel", [], ["--arch", "90"], "only b has 90"),
    ("kernel", ["--isolated"], ["-DSTEPS=9"], None),
    ("kernel", ["--isolated", "--target-flag=-rdc=true"], ["-DSTEPS=9"], "the linker keeps one copy for both"),
    ("kernel", ["--mode", "device"], ["-DSTEPS=9"], None),
])
def test_two_specs_with_one_instance_are_reported(instgen, tmp_path, kind, options, second, message):
    a, b = (write(tmp_path / f"{name}.json", {"version": 1, "name": name, kind: "k<@N@>", "axes": [N]})
            for name in "ab")
    warnings = instgen("generate", "-o", tmp_path, "--no-clang", *options, "--spec", a, "--spec", b, *second).stderr
    assert (message in warnings and warnings.count("warning:") == 1) if message else warnings == ""


@needs_nvcc
def test_a_name_that_depends_on_the_architectures_is_reported(instgen, tmp_path):
    write(tmp_path / "k.cuh", """#define JOIN(a, b, ...) v_##a##_##b
        #define TAG(...) JOIN(__VA_ARGS__, x, x)
        inline namespace TAG(__CUDA_ARCH_LIST__) { struct pair {}; }
        template <class T> void f() {}""")
    spec = write(tmp_path / "k.json", {"version": 1, "name": "k", "include": ["k.cuh"], "function": "f<@T@>",
                                       "axes": [{"name": "T", "types": ["int", "pair"]}],
                                       "rules": [{"name": "new", "architectures": ["90+"]}]})
    warnings = instgen("generate", spec, "-o", tmp_path, "--arch", "80;90").stderr
    assert "the name of f<pair> depends on __CUDA_ARCH_LIST__" in warnings
