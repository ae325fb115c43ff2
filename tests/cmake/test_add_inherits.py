"""At configure time, the generator already sees the headers as the target's compiler will."""

import re
from pathlib import Path

import pytest

from project import APP, HEADER, spec_with
from support import needs_nvcc

INVALID = -2


def expect(defined, undefined=""):
    """A header that stops libclang and the compiler alike unless just these macros are set."""
    lines = [f"#ifndef {name}\n#error {name} is missing\n#endif\n" for name in defined.split()]
    lines += [f"#ifdef {name}\n#error {name} leaked\n#endif\n" for name in undefined.split()]
    return "".join(lines) + HEADER


@pytest.mark.parametrize("keywords", ["", "MEMORY 64G"], ids=["direct", "helper"])
def test_settings_come_through_the_link_interface_even_when_set_later(project, keywords):
    project.write({
        "value.hpp": '#include <deep.hpp>\n#include <vendor.hpp>\n' + expect(
            "DEEP VENDOR OPTION FLAG LATE DEFERRED FOLDER", "PRIVATE_ONE LINK_ONLY_ONE") +
        "static_assert(__cplusplus >= 202002L && sizeof(deep) == 8, \"\");\n",
        "deep include/deep.hpp": "struct deep { char bytes[8]; };\n",
        "vendor/vendor.hpp": "#define VENDOR\n",
        "app/CMakeLists.txt": f"""
            add_executable(app ../main.c ../ask.c)
            instgen_add(app SPEC ../demo.json {keywords})
            add_library(vendor::vendor INTERFACE IMPORTED)
            target_include_directories(vendor::vendor INTERFACE "${{CMAKE_SOURCE_DIR}}/vendor")
            target_link_libraries(app PRIVATE middle vendor::vendor m)
            add_compile_definitions(FOLDER)
            string(APPEND CMAKE_CXX_FLAGS " -D FLAG")"""})
    assert "Warning" not in project.configure("""
        add_subdirectory(app)
        add_library(middle STATIC main.c)
        add_library(hidden INTERFACE)
        add_library(deep INTERFACE)
        add_library(ns::deep ALIAS deep)
        target_link_libraries(middle PUBLIC ns::deep PRIVATE hidden)
        target_link_libraries(deep INTERFACE middle $<LINK_ONLY:hidden>)
        target_compile_definitions(middle PRIVATE PRIVATE_ONE)
        target_compile_definitions(hidden INTERFACE LINK_ONLY_ONE)
        target_compile_definitions(deep INTERFACE DEEP)
        target_compile_options(deep INTERFACE "SHELL:-D OPTION")
        target_compile_features(deep INTERFACE cxx_std_20)
        target_include_directories(deep INTERFACE
          "$<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/deep include>" $<INSTALL_INTERFACE:include>)
        target_compile_definitions(app PRIVATE LATE)
        cmake_language(DEFER CALL target_compile_definitions app PRIVATE DEFERRED)""")
    assert project.ask(1, "app/app") == 401


def test_generator_expressions_evaluate_as_cmake_does(project):
    true = ["$<CONFIG:debug,MinSizeRel>", "$<COMPILE_LANGUAGE:CUDA,CXX>", "$<BOOL:yes>",
            "$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>", "$<CXX_COMPILER_ID:GNU,Clang>",
            "$<PLATFORM_ID:Linux>", "$<AND:1,$<NOT:0>>", "$<OR:0,1>", "$<STREQUAL:$<CONFIG>,Debug>",
            "$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,4.9>", "$<EQUAL:2,2>",
            "$<TARGET_EXISTS:other>", "$<IF:0,0,1>", "$<BOOL:$<TARGET_PROPERTY:MINE>>",
            "$<STREQUAL:a$<COMMA>b$<ANGLE-R>,$<1:a,b>$<ANGLE-R>>", "$<OR:1,$<IN_LIST:a,b>>"]
    false = ["$<CONFIG:Release>", "$<COMPILE_LANGUAGE:C>", "$<BOOL:x-NOTFOUND>", "$<BOOL:>",
             "$<COMPILE_LANG_AND_ID:CXX,MSVC>", "$<AND:1,0>", "$<OR:0,0>", "$<TARGET_EXISTS:ghost>",
             "$<BOOL:$<TARGET_PROPERTY:other,UNSET>>", "$<STREQUAL:a,b>", "$<AND:0,$<IN_LIST:a,b>>"]
    project.write({"value.hpp": expect(
        " ".join(f"YES{i}" for i in range(len(true))) + " ONE TWO OTHER NAMED",
        " ".join(f"NO{i}" for i in range(len(false))))})
    definitions = [f'"$<{test}:YES{i}>"' for i, test in enumerate(true)]
    definitions += [f'"$<{test}:NO{i}>"' for i, test in enumerate(false)]
    assert "Warning" not in project.configure(APP + f"""
        add_library(other INTERFACE)
        add_library(named INTERFACE)
        target_compile_definitions(other INTERFACE OTHER)
        target_compile_definitions(named INTERFACE NAMED)
        target_link_libraries(app $<TARGET_NAME_IF_EXISTS:named> $<TARGET_NAME_IF_EXISTS:ghost>)
        set_property(TARGET app PROPERTY MINE ON)
        target_compile_definitions(app PRIVATE {" ".join(definitions)} "$<1:ONE;TWO>"
          $<TARGET_PROPERTY:other,INTERFACE_COMPILE_DEFINITIONS> $<0:$<UPPER_CASE:x>>)
        instgen_add(app SPEC demo.json)""", "-DCMAKE_BUILD_TYPE=Debug")
    assert project.ask(1) == 401


def test_type_facts_follow_the_targets_flags(project):
    rule = {"name": "unsigned-char", "when": "N == 1", "require": "is_signed('char')"}
    project.write({"demo.json": spec_with(rules=[rule])})
    project.configure(APP + "instgen_add(app SPEC demo.json)", "-DCMAKE_CXX_FLAGS=-funsigned-char")
    assert project.ask(1) == INVALID
    project.reconfigure("-DCMAKE_CXX_FLAGS=-fsigned-char")
    assert project.ask(1) == 401


def test_other_spellings_of_flags_and_precompiled_headers_reach_libclang(project):
    project.write({
        "value.hpp": '#include "quoted.hpp"\n' + expect("QUOTED PASSED LONG PRECOMPILED __FAST_MATH__", "GONE") +
        "static_assert(__cplusplus >= 202002L && sizeof(std::nothrow_t), \"\");\n",
        "quote/quoted.hpp": "#define QUOTED\n", "first.hpp": "#define PRECOMPILED\n"})
    assert "Warning" not in project.configure(APP + """
        target_compile_features(app PRIVATE cxx_std_14)
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-std=c++2a> -ffast-math
          -iquote "${CMAKE_SOURCE_DIR}/quote" -Wp,-DPASSED,-DGONE,-UGONE --define-macro=LONG)
        target_precompile_headers(app PRIVATE first.hpp "$<$<COMPILE_LANGUAGE:CXX>:<new$<ANGLE-R>>")
        instgen_add(app SPEC demo.json UNITS 1)""")
    assert project.ask(1) == 401


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_flags_keep_the_order_of_the_real_command(project, generator):
    project.write({
        "value.hpp": "#include <pick.hpp>\n" + expect("AGAIN PASSED NEAR", "DEFINED FROM_FOLDER") +
        'static_assert(TWICE == 2 && OWN == 1, "");\n',
        "demo.json": spec_with(rules=[{"name": "last", "flags": ["-DBY_RULE"]},
                                      {"name": "seen", "require": "defined(BY_RULE)"}]),
        "system/pick.hpp": "#error a system folder comes after every -I\n"})
    project.configure(APP + """
        file(WRITE "${CMAKE_BINARY_DIR}/near/pick.hpp" "#define NEAR")
        string(APPEND CMAKE_CXX_FLAGS " -DFROM_FOLDER -Wp,-DPASSED")
        target_include_directories(app SYSTEM PUBLIC ${CMAKE_SOURCE_DIR}/system)
        target_compile_definitions(app PRIVATE DEFINED TWICE=2 TWICE=1 OWN=2)
        target_compile_options(app PRIVATE -UAGAIN -DAGAIN -UBY_RULE -UDEFINED -UFROM_FOLDER -UPASSED -Inear)
        instgen_add(app SPEC demo.json UNITS 1 DEFINITIONS OWN=1)""", generator=generator)
    assert project.ask(1) == 401


@pytest.mark.parametrize("language", ["CXX", pytest.param("CUDA", marks=needs_nvcc)])
@pytest.mark.parametrize("policy", ["OLD", "NEW"])
def test_the_generator_gets_the_standard_flags_that_cmake_gives_the_compiler(project, language, policy):
    settings = ["FOLDER none", "CXX_STANDARD 17", "CXX_STANDARD 23", "CXX_EXTENSIONS OFF", "CUDA_STANDARD 17",
                "CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON", "COMPILE_FEATURES cxx_std_20",
                "COMPILE_FEATURES cxx_std_11", "CXX_STANDARD 20 COMPILE_OPTIONS -std=c++14"]
    project.write({f"s{i}.json": spec_with(name=f"s{i}", language="cuda" if language == "CUDA" else "c++")
                   for i in range(len(settings))})
    project.configure(f"cmake_policy(SET CMP0128 {policy})\n" + "".join(
        f"add_library(t{i} STATIC)\nset_target_properties(t{i} PROPERTIES {setting})\n"
        f"instgen_add(t{i} SPEC s{i}.json NO_CLANG UNITS 1)\n" for i, setting in enumerate(settings)),
        languages="C CXX" + " CUDA" * (language == "CUDA"))
    commands = project.commands()
    for i, setting in enumerate(settings):
        job = (project.binary / f"CMakeFiles/instgen/t{i}.s{i}.confirm").read_text()
        given = Path(re.search("--options=(.*)", job)[1]).read_text()
        real = commands[project.units(f"t{i}", f"s{i}")[0]]
        assert re.findall(r"-std=[\w+]+", given) == re.findall(r"-std=[\w+]+", real), setting
        assert "--std\ngnu++" in job
