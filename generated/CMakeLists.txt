# Builds the whole kernel library and its tests from the folders here, with no generator.
# This is the one file here that scripts/regenerate.sh does not write.
cmake_minimum_required(VERSION 3.22...4.1)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures")
endif()
project(ann LANGUAGES C CXX CUDA)

option(ANN_VARIANTS "Add the benchmarks that compare with edited specs (needs the generator)" OFF)
if(ANN_VARIANTS)
  add_subdirectory(.. instgen)
endif()

set(ANN_GENERATED_DIR "${PROJECT_SOURCE_DIR}")
set(INSTGEN_KERNELS_ALL ON)
enable_testing()
add_subdirectory(../templates/kernels kernels)
add_subdirectory(../tests/gpu tests)
