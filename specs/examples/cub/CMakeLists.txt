# Two specs over CUB's templates, from the CUDA toolkit. The program that calls them is plain C++.
cmake_minimum_required(VERSION 3.22)
project(cub_example LANGUAGES CXX CUDA)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/../../../CMakeLists.txt")
  add_subdirectory(../../.. instgen) # in instgen's source tree
else()
  find_package(instgen REQUIRED)
endif()

add_executable(cub_example main.cpp)
target_compile_features(cub_example PRIVATE cxx_std_17 cuda_std_17)
target_include_directories(cub_example SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
instgen_add(cub_example SPEC device_scan.json UNITS 1) # CUB's headers cost more than its rows
instgen_add(cub_example SPEC block_sum.json UNITS 1)
