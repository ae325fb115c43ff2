"""`init`, on plain C++."""

import json

import pytest

from libclang import SUPPORTED, libclang
from support import write

HEADER = """\
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };

namespace lib {
inline namespace v2 {
enum class Metric { l2, cosine };
enum Layout { rows, columns };
struct Plain {};
template <class> struct Box {};
constexpr int warp = 32;
constexpr int twice(int n) { return 2 * n; }

template <class T = float, int Width = 2 * warp, bool Exact = true, Metric M = Metric::l2,
          Layout L = rows, class Acc = Box<T>, long Depth = twice(Width), class Tag = Plain,
          template <class> class Holder = Box, int Shift = -1,
          class = typename enable_if<(Width > 0)>::type>
void ready(const T *) {}

template <class T, unsigned N, bool = false, class... More> struct blank {};

template <class, int = 7> int declared();
template <class Value, int Count> int declared() { return Count; }

template <class T = int> void overloaded(T *, Plain) {}
template <class T = int> void overloaded(T, Metric) {}

template <class T = int> T sum(T a) { return a; }
template <class T = int> auto sum(T a, const T &b, int = 2) -> decltype(a + twice(b)) { return a + b; }

template <int N = 3> struct Outer {
    template <class T = char> static void inner() {}
    static void run() {}
    void method() {}
};
namespace a { template <int> void twin(); }
namespace b { template <int> void twin(); }
}
}
"""


@pytest.fixture
def init(instgen, tmp_path):
    write(tmp_path / "include/lib.hpp", HEADER)
    return lambda *words, **more: instgen("init", "include/lib.hpp", *words, cwd=tmp_path, **more)


@pytest.fixture
def checked(instgen, tmp_path):
    """How many rows of a spec's text are built; all must compile."""
    return lambda text: json.loads(
        instgen("check", write(tmp_path / "spec.json", text), "--json").stdout)["checked"]


@pytest.mark.parametrize("major", SUPPORTED)
def test_booleans_enumerators_and_defaults_are_filled_in(init, checked, major):
    env = libclang(major)
    result = init("lib::ready", env=env)
    assert result.stderr == ""
    assert json.loads(result.stdout) == {
        "version": 1, "name": "ready", "language": "c++", "include": ["include/lib.hpp"],
        "function": "lib::ready<@T@, @Width@, @Exact@, @M@, @L@, @Acc@, @Depth@, @Tag@, @Holder@, "
                    "@Shift@>",
        "axes": [
            {"name": "T", "types": ["float"]},
            {"name": "Width", "values": [64]},
            {"name": "Exact", "values": [False, True]},
            {"name": "M", "enum": "lib::Metric", "values": {"l2": "lib::Metric::l2", "cosine": "lib::Metric::cosine"}},
            {"name": "L", "enum": "lib::Layout", "values": {"rows": "lib::rows", "columns": "lib::columns"}},
            {"name": "Acc", "types": {"default": "lib::Box<@T@>"}},
            {"name": "Depth", "values": {"default": "lib::twice(@Width@)"}},
            {"name": "Tag", "types": ["lib::Plain"]},
            {"name": "Holder", "values": ["lib::Box"]},
            {"name": "Shift", "values": [-1]}],
        "rules": []}
    assert checked(result.stdout) == 8
    assert json.loads(init("declared", env=env).stdout)["axes"] == [
        {"name": "Value", "types": ["TODO"]}, {"name": "Count", "values": [7]}]


def test_blanks_are_marked_and_refused_until_they_are_filled(init, checked, instgen, tmp_path):
    result = init("blank")
    assert "T, N, More" in result.stderr
    spec = json.loads(result.stdout)
    assert spec["class"] == "lib::blank<@T@, @N@, @Arg3@, @More@>"
    error = instgen("plan", write(tmp_path / "spec.json", result.stdout), status=2).stderr
    assert "spec.json:9:30" in error and "'TODO' is no type for T" in error
    filled = result.stdout.replace('"types": ["TODO"]', '"types": ["int"]')
    assert checked(filled.replace('["TODO"]', "[1, 2]")) == 4


@pytest.mark.parametrize("name, instance", [("Outer::inner", "lib::Outer<@N@>::inner<@T@>"),
                                            ("::lib::Outer::run", "lib::Outer<@N@>::run")])
def test_a_static_member_takes_the_parameters_of_its_class(init, checked, name, instance):
    text = init(name).stdout
    assert json.loads(text)["function"] == instance
    assert checked(text) == 1


def test_each_overload_gets_its_signature(init, checked):
    first, second = init("overloaded"), init("overloaded", "--overload", "2")
    assert "first of 2 overloads" in first.stderr and second.stderr == ""
    assert json.loads(first.stdout)["signature"] == "void (@T@ *, lib::Plain)"
    assert json.loads(second.stdout)["signature"] == "void (@T@, lib::Metric)"
    assert checked(first.stdout) == checked(second.stdout) == 1
    named = init("sum", "--overload", "2").stdout
    assert json.loads(named)["signature"] == "auto (@T@ a, const @T@ &b, int) -> decltype(a + lib::twice(b))"
    assert checked(named) == 1


@pytest.mark.parametrize("words, expected", [
    (["lib::redy"], "did you mean 'ready'"),
    (["twice"], "no template called 'twice'"),
    (["ready<float>"], "without arguments; an alias will not do"),
    ([""], "no template called ''"),
    (["twin"], "lib::a::twin, lib::b::twin"),
    (["Outer::method"], "not static"),
    (["overloaded", "--overload", "3"], "from 1 to 2"),
    (["ready", "-DPlain=1"], "--no-clang"),
])
def test_a_template_that_cannot_be_found_or_called_is_an_error(init, words, expected):
    result = init(*words, "--language", "c++", status=2)
    assert expected in result.stderr and result.stdout == ""


def test_a_missing_header_is_named(instgen):
    assert "'none.hpp' file not found" in instgen("init", "none.hpp", "f", "--language", "c++",
                                                  status=2).stderr
