"""NAME_row and NAME_key_parse take the rows that NAME_find takes."""

from caller import Project

UNSET = """
enum format { FORMAT_A, FORMAT_B };
enum class metric { l2, dot };
template <int Bits, int Group, bool Odd, format F, metric M> int f() { return Bits + Group + Odd + F + int(M); }
"""


def test_an_axis_that_does_not_apply_needs_no_value(instgen, tmp_path):
    project = Project(instgen, tmp_path, UNSET, function="f<@Bits@, @Group@, @Odd@, @F@, @M@>", axes=[
        {"name": "Bits", "values": [4, 16]}, {"name": "Group", "values": [32, 128]},
        {"name": "Odd", "values": [False, True]}, {"name": "F", "enum": "format", "values": ["FORMAT_A", "FORMAT_B"]},
        {"name": "M", "enum": "metric", "values": ["metric::l2", "metric::dot"]}],
        blocks={"packed": {"Bits": 4}, "plain": {"Bits": 16, "Group": None, "Odd": None, "F": None, "M": None}})
    project.run("main.cpp", """
        int result = 0;
        char text[256];
        CHECK(demo_row<16>::call(&result) == INSTGEN_OK && result == 48);
        CHECK(demo_row<16, 7, true>::call(&result) == INSTGEN_OK && result == 48);
        CHECK(demo_row<4, 128, true, FORMAT_B, metric::dot>::call(&result) == INSTGEN_OK && result == 135);
        demo_key key = demo_row<16>::key(), again;
        demo_key_format(&key, text, sizeof text);
        CHECK(demo_key_parse(&again, text) == INSTGEN_OK && again.Group == key.Group && again.F == key.F);
        CHECK(demo_key_parse(&key, "Bits=16") == INSTGEN_OK);
        CHECK(demo_call(&key, &result) == INSTGEN_OK && result == 48);
        CHECK(demo_key_parse(&key, "Bits=4 Group=32 F=FORMAT_A M=1") == INSTGEN_UNKNOWN_VALUE && key.Bits == 16);
        SAYS("Odd is not given");
        CHECK(demo_key_parse(&key, "Bits=4 Group=0 Odd=true F=FORMAT_A M=1") == INSTGEN_UNKNOWN_VALUE);
        SAYS("'0' matches no value of Group");
        CHECK(demo_key_parse(&key, "Bits=16 Group=many") == INSTGEN_UNKNOWN_VALUE);
        CHECK(demo_key_parse(&key, "Group=32") == INSTGEN_UNKNOWN_VALUE);
        SAYS("Bits is not given");""", "-std=c++11")
    arguments = ["4", "32", "true", "FORMAT_A"]
    errors = project.errors("bad.cpp", "".join(f"demo_row<{', '.join(arguments[:n + 1])}>::key();\n" for n in range(4)))
    assert len(errors) == 4, errors
    for axis, error in zip(["Group", "Odd", "F", "M"], errors):
        assert f"no such value for {axis}" in error


def test_a_row_passes_over_invalid_and_omitted_candidates(instgen, tmp_path):
    code = "template <int M, int Stages> struct tile { static int get() { return M + Stages; } };"
    cases = [{"M": m, "Stages": s} for m, s in [(10, 5), (10, 4), (10, 3), (20, 5), (30, 2), (40, 5)]]
    project = Project(
        instgen, tmp_path, code, "--only", "Stages != 4", entry="&tile<@M@, @Stages@>::get",
        axes=[{"name": "shape", "key": "M", "match": "at_least", "skip_invalid": True, "fallback": True,
               "cases": cases}],
        rules=[{"name": "shallow", "require": "Stages < 5"}], **{"class": "tile<@M@, @Stages@>"})
    project.run("main.cpp", """
        int result = 0;
        static_assert(std::is_same<demo_row<10>::type, tile<10, 3>>::value, "the first that is valid and built");
        static_assert(std::is_same<demo_row<20>::type, tile<30, 2>>::value, "the next match");
        CHECK(demo_row<10>::call(&result) == INSTGEN_OK && result == 13);
        CHECK(demo_row<20>::call(&result) == INSTGEN_OK && result == 32);""", "-std=c++11")
    assert "rules this row out: rule 'shallow'" in project.errors("bad.cpp", "demo_row<40>::key();")[0]
