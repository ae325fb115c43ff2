"""NAME_call, and keys as text."""

import pytest

from caller import Project
from support import write


def test_integers_are_checked_against_the_row(instgen, tmp_path):
    types = {"bool": "bool", "i8": "int8_t", "u8": "uint8_t", "i16": "int16_t", "u16": "uint16_t", "i32": "int32_t",
             "u32": "uint32_t", "i64": "int64_t", "u64": "uint64_t"}
    project = Project(instgen, tmp_path, """
        template <class T> double echo(T value, int *calls) { ++*calls; return double(value); }
        """, function="echo<@T@>", axes=[{"name": "T", "types": types}])
    project.run("main.c", """
        static const struct { int32_t type; int64_t low, high; } rows[] = {
            {demo_T_bool, 0, 1}, {demo_T_i8, -128, 127}, {demo_T_u8, 0, 255}, {demo_T_i16, -32768, 32767},
            {demo_T_u16, 0, 65535}, {demo_T_i32, INT32_MIN, INT32_MAX}, {demo_T_u32, 0, UINT32_MAX},
            {demo_T_i64, INT64_MIN, INT64_MAX}, {demo_T_u64, 0, INT64_MAX}};
        instgen_status (*call)(const demo_key *, double *, int64_t, int *) = demo_call;
        for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
            demo_key key = {rows[i].type};
            double result = 0.5;
            int calls = 0;
            CHECK(call(&key, &result, rows[i].low, &calls) == INSTGEN_OK && result == (double)rows[i].low);
            CHECK(call(&key, &result, rows[i].high, &calls) == INSTGEN_OK && result == (double)rows[i].high);
            CHECK(call(&key, NULL, 1, &calls) == INSTGEN_OK);
            if (rows[i].low > INT64_MIN)
                REFUSED(call(&key, &result, rows[i].low - 1, &calls), "does not fit");
            if (rows[i].high < INT64_MAX)
                REFUSED(call(&key, &result, rows[i].high + 1, &calls), "does not fit");
            CHECK(calls == 3 && result == (double)rows[i].high);
        }
        REFUSED(call(&(demo_key){demo_T_i8}, NULL, -129, NULL),
                "demo: value is -129, which does not fit; in echo<int8_t> it is a signed integer of 1 byte");
        CHECK(call(&(demo_key){0}, NULL, 0, NULL) == INSTGEN_UNKNOWN_VALUE);
        SAYS("T=0 was never set");
        """)
    assert "incompatible pointer" in project.errors("wrong.c", "long n; demo_call(NULL, NULL, 0, &n);")[0]


MIXED = """
enum class mode : signed char { down = -1, up = 1 };
struct half { uint16_t bits; explicit operator double() const { return bits; } };
template <class T, class Real, class Size>
T mixed(T value, Real real, Size size, mode way, double &sum, const T *table, int (*twice)(int), bool on) {
    sum = double(value) + double(real) + double(size) + twice(int(way)) + double(table[1]) + on;
    return value;
}
"""
CASES = {"f": {"T": "float", "Real": "float", "Size": "uint32_t"},
         "i": {"T": "int32_t", "Real": "double", "Size": "uint64_t"},
         "h": {"T": "half", "Real": "float", "Size": "uint32_t"}}
MIXED_SPEC = {"function": "mixed<@T@, @Real@, @Size@>", "axes": [{"name": "level", "cases": CASES}]}


def test_each_kind_of_parameter_arrives_or_is_refused(instgen, tmp_path):
    project = Project(instgen, tmp_path, MIXED, **MIXED_SPEC)
    project.run("main.c", """
        instgen_status (*call)(const demo_key *, instgen_bytes, instgen_bytes, double, uint64_t, int64_t,
                               double *, const void *, instgen_function, bool) = demo_call;
        instgen_function callback = (instgen_function)twice;
        demo_key f = {demo_level_f}, i = {demo_level_i}, h = {demo_level_h};
        float one = 1.5f, floats[] = {0, 100}, single = 0;
        int32_t seven = 7, integers[] = {0, 200}, integer = 0;
        uint16_t bits = 3;
        double sum = 0, wide = 1;
        #define B INSTGEN_BYTES
        CHECK(call(&f, B(single), B(one), 0.25, 10, -1, &sum, floats, callback, true) == INSTGEN_OK);
        CHECK(single == 1.5f && sum == 1.5 + 0.25 + 10 - 2 + 100 + 1);
        CHECK(call(&i, B(integer), B(seven), 0.25, 1ULL << 40, 1, &sum, integers, callback, false) == INSTGEN_OK);
        CHECK(integer == 7 && sum == 7 + 0.25 + 0x1p40 + 2 + 200);
        CHECK(call(&i, (instgen_bytes){0}, B(seven), 1e300, 0, 1, &sum, integers, callback, 0) == 0 && sum == 1e300);
        REFUSED(call(&f, B(single), B(seven), 0, 0, 1, &sum, floats, callback, 0), "value is an integer");
        REFUSED(call(&i, B(integer), B(one), 0, 0, 1, &sum, floats, callback, 0), "value is a floating-point");
        REFUSED(call(&f, B(single), B(wide), 0, 0, 1, &sum, floats, callback, 0), "value has a size of 8");
        REFUSED(call(&f, B(integer), B(one), 0, 0, 1, &sum, floats, callback, 0), "the result is an integer");
        REFUSED(call(&f, B(single), (instgen_bytes){0}, 0, 0, 1, &sum, floats, callback, 0), "value has no data");
        REFUSED(call(&f, B(single), B(one), 1e300, 0, 1, &sum, floats, callback, 0), "real is 1e+300");
        REFUSED(call(&f, B(single), B(one), 0, 1ULL << 32, 1, &sum, floats, callback, 0), "size is 4294967296");
        REFUSED(call(&f, B(single), B(one), 0, 0, 256, &sum, floats, callback, 0), "way is 256");
        REFUSED(call(&f, B(single), B(one), 0, 0, 1, NULL, floats, callback, 0), "sum is NULL");
        REFUSED(call(&h, B(bits), B(bits), 0, 0, 1, &sum, floats, callback, 0), "an object by value");
        CHECK(sum == 1e300);
        """, before="static int twice(int n) { return 2 * n; }")
    for compiler, *flags in [["gcc", "-std=c99", "-O2"], ["g++", "-xc++", "-std=c++11"]]:
        project.compile(project.out / "demo_table.c", "-fsyntax-only", "-Wcast-qual", *flags, compiler=compiler)

    instgen("generate", project.spec, "-o", tmp_path / "one", "--only", "level == 'f'")
    assert (tmp_path / "one/demo.h").read_text() == (project.out / "demo.h").read_text()

    project.header.write_text(project.header.read_text().replace("bool on", "long on"))
    stale = project.compile(project.out / "demo_u000.cpp", "-fsyntax-only", status=1)
    assert "a signature has changed" in stale.stderr and "instgen generate" in stale.stderr


@pytest.mark.parametrize("code, options, why", [
    ("template <int N> int f(int) { return N; }", ["--no-clang"], "not known with --no-clang"),
    ("struct pair { int a, b; };\ntemplate <int N> int f(pair) { return N; }", [], "takes a pair by value"),
    ("template <int N> int f(int, ...) { return N; }", [], "variable number of arguments"),
])
def test_a_call_that_c_cannot_make_says_why(instgen, tmp_path, code, options, why):
    project = Project(instgen, tmp_path, code, *options, function="f<@N@>", axes=[{"name": "N", "values": [1, 2]}])
    error = project.errors("main.c", "return demo_call(NULL, NULL, 1);")[0]
    assert "there is no demo_call" in error and why in error and "demo.hpp" in error


def test_keys_as_text(instgen, tmp_path):
    project = Project(instgen, tmp_path, """
        template <int, bool> struct fp8;
        template <class T, int K, int Block, int Bits, bool Fast> long f() { return K; }
        """, "--no-clang", function="f<@T@, @K@, @Block@, @Bits@, @Fast@>", axes=[
        {"name": "T", "types": ["unsigned", "unsigned long", "fp8<5, true>"]},
        {"name": "U", "types": {"f32": "float", "50% \"a=b\"": "char"}, "unused": True},
        {"name": "ladder", "key": "K", "match": "at_least",
         "cases": {"small": {"K": 32, "Block": 1}, "large": {"K": 128, "Block": 4}}},
        {"name": "Bits", "range": [-1, 0]},
        {"name": "Fast", "values": {"no": False, "yes": True}}])
    project.run("main.c", r"""
        demo_key key, again;
        char text[200];
        size_t rows = 0;
        for (; demo_list(rows, &key); rows++) {
            CHECK(demo_key_format(&key, text, sizeof text) == strlen(text));
            CHECK(demo_key_parse(&again, text) == INSTGEN_OK);
            CHECK(key.T == again.T && key.U == again.U && key.K == again.K && key.Bits == again.Bits &&
                  key.Fast == again.Fast);
        }
        CHECK(rows == 24);

        CHECK(demo_key_parse(&key, " Fast = true;K=33\nU=char T=fp8<5, true>,Bits=-1,") == INSTGEN_OK);
        const char *whole = "T=fp8<5, true>, U=50% \"a=b\", ladder=33, Bits=-1, Fast=yes";
        CHECK(demo_key_format(&key, text, sizeof text) && strcmp(text, whole) == 0);
        CHECK(demo_key_format(&key, NULL, 0) == strlen(whole) && demo_key_format(&key, text, 4) == strlen(whole));
        CHECK(strcmp(text, "T=f") == 0);

        static const char *const bad[][2] = {
            {"T=unsigned U=f32 K=1 Bits=0", "demo: Fast is not given"},
            {"T=unsigned T=unsigned", "T is given twice"},
            {"T=unsignedly", "'unsignedly' matches no value of T; available: unsigned, unsigned long, fp8<5, true>"},
            {"K=129", "'129' matches no value of ladder; available: small, large"},
            {"K=99999999999999999999", "matches no value"}, {"Bits=0x", "matches no value"},
            {"Bits=", "matches no value"}, {"Fast=2", "matches no value"}, {"T", "T needs '='"},
            {"Bit=0", "no axis is called 'Bit'; the axes are T, U, ladder, Bits, Fast"}, {"=", "no axis"}};
        for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
            CHECK(demo_key_parse(&key, bad[i][0]) == INSTGEN_UNKNOWN_VALUE);
            SAYS(bad[i][1]);
        }
        CHECK(demo_key_set(&key, "U", "f32 ") && demo_key_set(&key, NULL, "f32") && demo_key_set(&key, "U", NULL));
        CHECK(demo_key_format(&key, text, sizeof text) && strcmp(text, whole) == 0);

        CHECK(demo_key_set(&key, "T", "unsigned long") == INSTGEN_OK && key.T == demo_T_unsigned_long);
        CHECK(demo_key_set(&key, "ladder", "large") == INSTGEN_OK && key.K == 128);
        CHECK(demo_key_set(&key, "Fast", "0") == INSTGEN_OK && !key.Fast);
        CHECK(demo_key_get(&key, "K", text, sizeof text) == 5 && strcmp(text, "large") == 0);
        CHECK(demo_key_get(&key, "Block", text, sizeof text) == 0 && !*text);
        CHECK(strcmp(demo_key_axis(4), "Fast") == 0 && !demo_key_axis(5));
        CHECK(demo_key_label("Bits", 0, text, sizeof text) && strcmp(text, "-1") == 0);
        CHECK(demo_key_label("Bits", 2, text, sizeof text) == 0);

        pthread_t thread;
        CHECK(demo_key_set(&key, "mine", "1") != INSTGEN_OK);
        CHECK(!pthread_create(&thread, NULL, fail, &again) && !pthread_join(thread, NULL));
        SAYS("'mine'");
        """, before='#include <pthread.h>\n'
                    'static void *fail(void *key) { demo_key_set(key, "theirs", "1"); return NULL; }')


def test_a_header_edit_that_changes_one_later_rows_signature_fails_the_build(instgen, tmp_path):
    project = Project(instgen, tmp_path, """
        template <int N> struct argument { typedef int type; };
        /* room */
        template <int N> double f(typename argument<N>::type x) noexcept(N > 1) { return x; }
        """, function="f<@N@>", axes=[{"name": "N", "range": [1, 130]}])
    unit, header = project.out / "demo_u000.cpp", project.header.read_text()
    project.compile(unit, "-fsyntax-only")
    for row in (2, 130):
        special = f"template <> struct argument<{row}> {{ typedef float type; }};"
        write(project.header, header.replace("/* room */", special))
        assert "a signature has changed" in project.compile(unit, "-fsyntax-only", status=1).stderr
