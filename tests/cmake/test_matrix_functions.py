"""The CMake functions for cuVS's matrices."""

import json
import os

import pytest

from project import APP, CMAKE
from support import ROOT, run, write

TYPES = [{"type": "char", "abbrev": "c"}, {"type": "int", "abbrev": "i"}]
INSTANCES = """
    set(sources main.c ask.c)
    set(header value.hpp)
    instgen_generate_inst_matrix(sources MATRIX_JSON_FILE m.json INPUT_FILE value.cpp.in
      OUTPUT_FILE_FORMAT "${CMAKE_CURRENT_BINARY_DIR}/made/value_@abbrev@_@n@.cpp")
    add_executable(app ${sources})
    target_include_directories(app PRIVATE .)"""


def call(matrix, output_format, text="x.in"):
    return (f"instgen_generate_inst_matrix(files MATRIX_JSON_STRING [=[{json.dumps(matrix)}]=]\n"
            f'  INPUT_FILE {text} OUTPUT_FILE_FORMAT "{output_format}")\n')


def made(project):
    return sorted(path.name for path in (project.binary / "made").iterdir())


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_files_compile_and_follow_their_matrix(project, generator):
    project.write({
        "m.json": {"_type": TYPES, "n": "1"},
        "value.cpp.in": '#include "@header@"\n'
                        'extern "C" int value_@abbrev@_@n@() { return value<@type@, @n@>(); }',
        "ask.c": "int value_i_1(void);\nint ask(int n) { return n + value_i_1(); }"})
    project.configure(INSTANCES, generator=generator)
    assert project.ask(1) == 402
    project.reconfigure()
    assert project.compiled() == []

    project.write({"m.json": {"_type": TYPES[1:], "n": ["1", "2"]}})
    assert project.compiled() == ["value_i_2.cpp"]
    assert made(project) == ["value_i_1.cpp", "value_i_2.cpp"]
    (project.binary / "made/value_i_2.cpp").unlink()
    assert project.compiled() == ["value_i_2.cpp"]


def test_a_converted_matrix_is_built_and_dispatched(project, instgen):
    project.write({"m.json": [{"T": ["char", "int"], "N": ["1", "2"]}, {"T": "char", "N": "3"}]})
    spec = instgen("convert", project.source / "m.json", "--name", "demo", "--language", "c++",
                   "--include", "value.hpp", "--function", "value<@T@, @N@>").stdout
    project.write({"demo.json": spec})
    project.configure(APP + "instgen_add(app SPEC demo.json UNITS 1)")
    invalid = 2
    assert (project.ask(2), project.ask(3)) == (402, -invalid)


def test_stale_files_go_when_calls_change_or_vanish(project):
    project.write({"x.in": "@a@", "sub/CMakeLists.txt": call(
        {"a": "3"}, "${CMAKE_BINARY_DIR}/made/@a@", text="../x.in")})
    first = call({"a": ["1", "2"]}, "made/@a@")
    second = call({"a": "3"}, "${CMAKE_BINARY_DIR}/made/@a@")
    project.configure(first + second + first + "add_subdirectory(sub)", languages="NONE")
    write(project.binary / "made/mine", "")
    project.configure(call({"a": ["3", "4"]}, "made/@a@") + call({"a": "1"}, "made/x@a@"),
                      languages="NONE")
    assert made(project) == ["3", "4", "mine", "x1"]
    project.configure("", languages="NONE")
    assert made(project) == ["mine"]


def test_an_edited_file_outlives_its_row(project):
    project.write({"x.in": "@a@"})
    project.configure(call({"a": ["1", "2", "3"]}, "made/@a@"), languages="NONE")
    mine = write(project.binary / "made/2", "mine")
    os.utime(mine, (mine.stat().st_mtime + 1,) * 2)
    assert "2 any more, but it was edited" in project.configure(call({"a": "1"}, "made/@a@"),
                                                                languages="NONE")
    assert made(project) == ["1", "2"]


def test_the_files_of_a_failed_configure_go_too(project):
    project.write({"x.in": "@a@"})
    project.configure(call({"a": "1"}, "made/@a@"), languages="NONE")
    project.configure(call({"a": ["1", "2"]}, "made/@a@") + "message(FATAL_ERROR stop)",
                      languages="NONE", status=1)
    assert "edited" not in project.configure(call({"a": "1"}, "made/@a@"), languages="NONE")
    assert made(project) == ["1"]


@pytest.mark.parametrize("body, message", [
    (call({"b": "1"}, "@b@"), "'a' is undefined"),
    (call({"a": ["1", "2"]}, "x"), "rows 1 and 2 collide"),
    (call({"a": ["1", "2"]}, "@a@") + call({"a": ["3", "2"]}, "@a@"), "two calls collide"),
    (call({"a": "1"}, "@a@", text="absent.in"), "cannot read"),
    (call({"a": "1"}, ""), "OUTPUT_FILE_FORMAT is missing"),
    ("instgen_matrix_rows(rows)", "give one of MATRIX_JSON_FILE and MATRIX_JSON_STRING"),
    ("instgen_matrix_rows(rows MATRIX m.json)", "unknown arguments: MATRIX"),
])
def test_faults_stop_configure(project, body, message):
    project.write({"x.in": "@a@"})
    assert message in project.configure(body, languages="NONE", status=1)


def test_texts_and_loops_keep_values_whole_in_a_script(tmp_path, instgen_path):
    values = ["a;b", "[", "]]", "end\\", '"${x}" @x@', "two\nlines", "}", "", " "]
    write(tmp_path / "m.json", {"v": values, "on": True})
    write(tmp_path / "x.in", "@out@ @path@ @v@")
    script = write(tmp_path / "script.cmake", f"""
        include("{ROOT}/generator/cmake/instgen.cmake")
        set(out "[;")
        set(path "from the caller")
        set(text "start:")
        instgen_generate_string_matrix(text ITEM_FORMAT "@on@@semicolon@@out@@v@" GLUE ";\\n"
                                       MATRIX_JSON_FILE m.json)
        file(WRITE joined "${{text}}")
        instgen_matrix_rows(rows MATRIX_JSON_FILE m.json)
        foreach(row IN LISTS rows)
          instgen_matrix_set_row("${{row}}")
          file(APPEND looped "${{on}}<${{v}}>")
        endforeach()
        {call({"v": "a;b"}, "@v@.txt")}
        foreach(file IN LISTS files)
          file(COPY_FILE "${{file}}" filled)
        endforeach()""")
    run(CMAKE, f"-DINSTGEN_EXECUTABLE={instgen_path}", "-P", script, cwd=tmp_path)
    assert (tmp_path / "joined").read_text() == "start:" + ";\n".join(f"ON;[;{v}" for v in values)
    assert (tmp_path / "looped").read_text() == "".join(f"ON<{v}>" for v in values)
    assert (tmp_path / "filled").read_text() == "[; from the caller a;b\n"
