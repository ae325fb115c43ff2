# A C program that calls C++ template instances through the generated table. It needs no CUDA.
cmake_minimum_required(VERSION 3.25)
project(host_example LANGUAGES C CXX)

add_subdirectory(../../.. instgen) # or, once it is installed: find_package(instgen REQUIRED)

add_executable(host_example main.c)
instgen_add(host_example SPEC vector_distance.json)
