"""Facts under --no-clang: they agree with the compiler, and units assert them."""

import json

import pytest

from driver import host_spec
from libclang import NO_LIBRARY
from support import needs_nvcc, run, write

TYPES = ["bool", "signed char", "unsigned char", "short int", "unsigned short", "signed", "unsigned",
         "long", "long unsigned int", "long long", "unsigned long long", "float", "double", "const int",
         "int8_t", "std::uint8_t", "int16_t", "uint16_t", "::std::int32_t", "uint32_t", "int64_t",
         "uint64_t", "size_t", "std::ptrdiff_t", "intptr_t", "uintptr_t"]
EVERY_FACT = "sizeof(T) + alignof(T) + (is_integral(T) ? 1 : 0) + (is_signed(T) ? 1 : 0) + " \
             "(is_floating_point(T) ? 1 : 0) + (is_same(T, U) ? 1 : 0) > 0"


def generate(instgen, folder, types, rule, others=("int",), status=0, **members):
    """Generates a spec whose headers declare none of its types."""
    write(folder / "code.hpp", "")
    axes = [{"name": name, "types": {f"t{i}": text for i, text in enumerate(values)}}
            for name, values in [("T", types), ("U", others)]]
    spec = host_spec(text="// @T@, @U@", axes=axes, rules=[{"name": "r", "require": rule}], **members)
    return instgen("generate", write(folder / "demo.json", spec), "-o", folder, "--no-clang", "--units", 1,
                   env=NO_LIBRARY, status=status)


def test_the_compiler_confirms_every_answer(instgen, tmp_path):
    generate(instgen, tmp_path, TYPES, EVERY_FACT, others=TYPES + ["void", "char"])
    unit = tmp_path / "demo_u000.cpp"
    assert unit.read_text().count("\nINSTGEN_FACT(") == len(TYPES) * (5 + len(TYPES) + 2)
    run("c++", "-fsyntax-only", unit)


@needs_nvcc
def test_nvcc_confirms_the_answers_for_its_floats(instgen, tmp_path):
    types = ["__half", "half", "__nv_bfloat16", "nv_bfloat16", "__nv_fp8_e4m3", "__nv_fp8_e5m2"]
    generate(instgen, tmp_path, types, "sizeof(T) + alignof(T) + (is_same(T, U) ? 1 : 0) > 0", types,
             language="cuda")
    unit = tmp_path / "demo_u000.cu"
    assert unit.read_text().count("\nINSTGEN_FACT(") == 6 * 8
    run("nvcc", "-ptx", unit, cwd=tmp_path)


def test_the_answers_decide_rows_and_a_target_that_differs_fails_to_compile(instgen, tmp_path):
    generate(instgen, tmp_path, ["int", "long", "char"], "sizeof(T) <= 4")
    assert json.loads((tmp_path / "demo.manifest.json").read_text())["counts"]["built"] == 2
    error = run("c++", "-fsyntax-only", "-Dlong=int", tmp_path / "demo_u000.cpp", status=1).stderr
    assert "was generated when this held: sizeof(long) == 8" in error


@pytest.mark.parametrize("text, rule", [
    ("Pixel", "sizeof(T) > 0"), ("long double", "sizeof(T) > 0"), ("unsigned float", "sizeof(T) > 0"),
    ("int *", "sizeof(T) > 0"), ("void", "sizeof(T) > 0"), ("__half", "sizeof(T) > 0"),
    ("char", "is_signed(T)"), ("Pair<int, int>", "is_same(T, U)"), ("int", "defined(WIDE)")])
def test_what_is_not_certain_needs_libclang(instgen, tmp_path, text, rule):
    assert "needs libclang; --no-clang knows only" in generate(instgen, tmp_path, [text], rule, status=2).stderr


def test_an_unknown_type_does_no_harm_where_no_rule_asks_of_it(instgen, tmp_path):
    result = generate(instgen, tmp_path, ["Pixel", "int", "double"], "T == 'Pixel' || sizeof(T) == 4")
    assert "1 invalid" in result.stdout
