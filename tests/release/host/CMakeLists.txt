# Uses the installed package: every function, and every keyword that needs no CUDA.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES C CXX)
find_package(instgen 0.1 REQUIRED)

function(expect actual expected)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "'${actual}' is not '${expected}'")
  endif()
endfunction()

# The clients link only if EXPORT makes the tables and the instances visible.
add_library(tables SHARED)
instgen_add(tables SPEC coded.json EXPORT UNITS 1)
instgen_add(tables SPEC boxed.json EXPORT UNITS 1)
instgen_add(tables SPEC twice.json EXPORT UNITS 1 MODE objects)
set_property(TARGET tables PROPERTY INSTGEN_AUDIT_OPTIONS --csv tables.csv)

add_executable(c_client client.c)
add_executable(cxx_client client.cpp)
set_target_properties(c_client cxx_client PROPERTIES
  C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 11 CXX_EXTENSIONS OFF
  COMPILE_OPTIONS "-Wall;-Wextra;-Wpedantic;-Werror")
target_link_libraries(c_client PRIVATE tables)
target_link_libraries(cxx_client PRIVATE tables)

# Each of these shows the effect of some keywords in its manifest.
function(add_summed target)
  add_library(${target} SHARED EXCLUDE_FROM_ALL)
  instgen_add(${target} SPEC summed.json INCLUDE_DIRS include DEFINITIONS OFFSET=100 ${ARGN})
endfunction()
set(parsed CLANG_ARGS -DFROM_CLANG_ARGS)
add_summed(selected ${parsed} ONLY "A == 10")
add_summed(profiled NO_CLANG PROFILE summed.profile COVERAGE 90%)
add_summed(split NO_CLANG SPLIT B)
add_summed(laid_out NO_CLANG JOBS 2 COSTS cheap_rows.costs.json LAYOUT summed.layout.json)
add_summed(priced ${parsed} COSTS summed.costs.json JOBS 2 MEMORY 3G EXPORT)
target_compile_definitions(priced PRIVATE $<$<COMPILE_LANGUAGE:CXX>:FROM_THE_COMPILER>)

function(check_output_folder)
  get_target_property(folder tables INSTGEN_OUTPUT_DIR_coded)
  expect("${folder}" "${CMAKE_CURRENT_BINARY_DIR}/tables.instgen/coded")
endfunction()
check_output_folder()

file(READ matrix.json matrix)
set(files first)
instgen_generate_inst_matrix(files MATRIX_JSON_FILE matrix.json INPUT_FILE matrix.cpp.in
                             OUTPUT_FILE_FORMAT "${CMAKE_BINARY_DIR}/box_@tag@.cpp")
instgen_generate_inst_matrix(files MATRIX_JSON_STRING [[{"type": "char", "n": "2"}]]
                             INPUT_FILE matrix.cpp.in OUTPUT_FILE_FORMAT "box_@n@.cpp")
expect("${files}" "first;${CMAKE_BINARY_DIR}/box_f.cpp;${CMAKE_BINARY_DIR}/box_i.cpp;${CMAKE_BINARY_DIR}/box_2.cpp")
file(READ "${CMAKE_BINARY_DIR}/box_i.cpp" text)
expect("${text}" "template struct box<int, 1>;\n")

set(text "")
instgen_generate_string_matrix(text MATRIX_JSON_FILE matrix.json ITEM_FORMAT "<@type@>" GLUE ", ")
instgen_generate_string_matrix(text MATRIX_JSON_STRING "${matrix}" ITEM_FORMAT "@tag@")
expect("${text}" "<float>, <int>fi")

instgen_matrix_rows(rows MATRIX_JSON_FILE matrix.json)
instgen_matrix_rows(same_rows MATRIX_JSON_STRING "${matrix}")
expect("${rows}" "${same_rows}")
list(GET rows 1 row)
instgen_matrix_set_row("${row}")
expect("${type} ${tag} ${n}" "int i 1")
