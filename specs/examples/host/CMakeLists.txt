# A C program that calls C++ template instances through the generated table. It needs no CUDA.
cmake_minimum_required(VERSION 3.22)
project(host_example LANGUAGES C CXX)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/../../../CMakeLists.txt")
  add_subdirectory(../../.. instgen) # in instgen's source tree
else()
  find_package(instgen REQUIRED)
endif()

add_executable(host_example main.c)
instgen_add(host_example SPEC vector_distance.json)
