cmake_minimum_required(VERSION 3.22...4.1)
project(instgen VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "Pruned, packed template instantiations and their dispatch table")

# instgen_add() runs the generator during configure, so it builds its own copy from these sources.
set_property(GLOBAL PROPERTY _instgen_generator_sources "${PROJECT_SOURCE_DIR}/generator")
set_property(GLOBAL PROPERTY _instgen_generator_build "${PROJECT_BINARY_DIR}/host")
include(generator/cmake/instgen.cmake)

# add_subdirectory and FetchContent bring instgen_add() alone: no language, target or install rule.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(INSTGEN_BUILD_TESTS "Build the unit tests (needs Criterion)" OFF)
option(INSTGEN_BUILD_KERNELS "Build the kernels and their GPU tests (needs nvcc)" OFF)
option(INSTGEN_FUZZ "Build tests/fuzz with libFuzzer and the sanitizers (needs clang)" OFF)
if(INSTGEN_FUZZ)
  set(INSTGEN_SANITIZE ON CACHE BOOL "" FORCE)
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(INSTGEN_WHEEL)
  include(python/wheel/wheel.cmake)
endif()
enable_language(C)
enable_testing()
add_subdirectory(generator)
include(generator/cmake/package/install.cmake)
include(generator/cmake/package/cpack.cmake)

if(INSTGEN_BUILD_KERNELS)
  enable_language(CXX CUDA)
  add_subdirectory(templates/kernels)
endif()
add_subdirectory(tests)
if(INSTGEN_BUILD_TESTS OR INSTGEN_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
