"""The kinds of target that take a spec, and how the instances link."""

import pytest

from project import APP, ASK, HEADER, spec_with
from support import run

NO_UNDEFINED = "add_link_options(LINKER:-z,defs)\n"


def exported(library):
    return run("nm", "-DC", "--defined-only", library).stdout


@pytest.mark.parametrize("keywords", ["", "MEMORY 64G"], ids=["direct", "helper"])
def test_static_shared_and_object_libraries_in_another_folder(project, keywords):
    project.write({"lib/CMakeLists.txt": """
        add_compile_definitions(BIAS=10)
        foreach(kind STATIC SHARED OBJECT)
          add_library(lib_${kind} ${kind} ../ask.c)
          instgen_add(lib_${kind} SPEC ../demo.json UNITS 1 %s)
        endforeach()""" % keywords})
    project.configure(NO_UNDEFINED + """
        add_subdirectory(lib)
        foreach(kind STATIC SHARED OBJECT)
          add_executable(${kind} main.c)
          target_link_libraries(${kind} lib_${kind})
        endforeach()
        add_executable(OBJECTS main.c $<TARGET_OBJECTS:lib_OBJECT>)""")
    for program in ("STATIC", "SHARED", "OBJECT", "OBJECTS"):
        assert project.ask(2, program) == 412


def test_the_call_may_come_from_another_folder_than_the_target(project):
    project.write({"a/CMakeLists.txt": "add_executable(app ../main.c ../ask.c)",
                   "b/CMakeLists.txt": "instgen_add(app SPEC ../demo.json)"})
    project.configure("add_subdirectory(a)\nadd_subdirectory(b)")
    assert project.ask(1, "a/app") == 401


def test_two_specs_in_a_unity_build_each_find_their_own_header(project):
    project.write({
        "other/value.hpp": "template <typename T, int N> int other() { return -N; }\n",
        "other/spec.json": spec_with(name="other", function="other<@T@, @N@>"),
        "ask_other.c": ASK.replace("demo", "other").replace("ask", "ask_other"),
        "main.c": "int ask(int), ask_other(int);\n"
                  "int main(void) { return ask(1) != 401 || ask_other(2) != -2; }\n"})
    project.configure("""
        add_executable(app main.c ask.c ask_other.c)
        instgen_add(app SPEC demo.json)
        instgen_add(app SPEC other/spec.json)""", "-DCMAKE_UNITY_BUILD=ON")
    project.build()
    run(project.binary / "app")
    assert not set(project.units()) & set(project.units(name="other"))


def test_a_project_without_c_gets_the_table_and_the_extern_declarations(project):
    project.write({"main.cpp": """
        #include "demo.h"
        #include "demo_extern.hpp"
        int main() {
            demo_key key = {demo_T_char, 3};
            instgen_entry entry;
            return demo_find(&key, &entry) || entry.function != (void (*)())value<char, 3>;
        }"""})
    project.write({"specs/value.hpp": HEADER, "specs/demo.json": spec_with()})
    (project.source / "value.hpp").unlink()
    project.configure("add_executable(app main.cpp)\ninstgen_add(app SPEC specs/demo.json)",
                      languages="CXX")
    project.build()
    run(project.binary / "app")


def test_options_that_only_cxx_takes_do_not_reach_a_c_compiler(project):
    project.write({"empty.cpp": ""})
    project.configure("""
        add_library(lib STATIC empty.cpp)
        target_compile_options(lib PRIVATE -fno-rtti -Werror)
        instgen_add(lib SPEC demo.json)""")
    assert "demo_table.c" in project.compiled()


def test_tied_cases_link_with_z_defs_and_give_no_third_row(project):
    project.write({
        "value.hpp": "template <int Qk, int V> int head() { return Qk * 1000 + V; }\n",
        "demo.json": spec_with(function="head<@Qk@, @V@>", axes=[{"name": "dims", "cases": {
            "small": {"Qk": 64, "V": 64}, "wide": {"Qk": 192, "V": 128}}}]),
        "ask.c": ASK.replace(".T = demo_T_int, .N = n",
                             ".dims = n ? demo_dims_wide : demo_dims_small")})
    project.configure(NO_UNDEFINED + """
        add_library(lib SHARED ask.c)
        instgen_add(lib SPEC demo.json)
        add_executable(app main.c)
        target_link_libraries(app lib)""")
    assert (project.ask(0), project.ask(1)) == (64064, 192128)
    symbols = run("nm", "-C", project.binary / "liblib.so").stdout.splitlines()
    assert sorted(line.split(" int ")[1] for line in symbols if " int head<" in line) == [
        "head<192, 128>()", "head<64, 64>()"]


def test_two_libraries_from_one_spec_run_their_own_code_in_either_order(project):
    project.write({"main.c": """
        #include <stdio.h>
        int ask_1(int), ask_2(int);
        int main(void) { return printf("%d %d", ask_1(1), ask_2(1)) < 0; }"""})
    project.configure("""
        foreach(n 1 2)
          add_library(lib${n} SHARED ask.c)
          target_compile_definitions(lib${n} PRIVATE ask=ask_${n} BIAS=${n}0)
          instgen_add(lib${n} SPEC demo.json)
        endforeach()
        add_executable(forward main.c)
        add_executable(backward main.c)
        target_link_libraries(forward lib1 lib2)
        target_link_libraries(backward lib2 lib1)""")
    project.build()
    for program in ("forward", "backward"):
        assert run(project.binary / program).stdout == "411 421"
    symbols = exported(project.binary / "liblib1.so")
    assert "ask_1" in symbols and "value<" not in symbols and "demo_" not in symbols


def test_export_lets_another_module_call_the_table_and_the_instances(project):
    project.configure(APP + """
        set(CMAKE_C_VISIBILITY_PRESET hidden)
        set(CMAKE_CXX_VISIBILITY_PRESET hidden)
        add_library(lib SHARED)
        instgen_add(lib SPEC demo.json EXPORT)
        target_link_libraries(app lib)""")
    assert project.ask(3) == 403
    assert "value<int, 3>" in exported(project.binary / "liblib.so")


def test_a_library_with_a_spec_can_be_installed_and_exported(project, tmp_path):
    project.configure("""
        add_library(lib STATIC ask.c)
        instgen_add(lib SPEC demo.json MEMORY 64G INCLUDE_DIRS a b)
        get_target_property(folder lib INSTGEN_OUTPUT_DIR_demo)
        install(FILES "${folder}/demo.h" DESTINATION include)
        install(TARGETS lib EXPORT user)
        install(EXPORT user DESTINATION cmake)""", f"-DCMAKE_INSTALL_PREFIX={tmp_path}/prefix")
    project.build("--target", "install")
    assert (tmp_path / "prefix/include/demo.h").is_file()
    assert str(tmp_path) not in (tmp_path / "prefix/cmake/user.cmake").read_text()
    assert not (tmp_path / "prefix/bin").exists()
