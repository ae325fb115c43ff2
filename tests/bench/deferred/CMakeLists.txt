# The launchers workload as a shared library, and the program that ../deferred_targets.py times.
cmake_minimum_required(VERSION 3.25)
project(deferred_bench LANGUAGES C CXX CUDA)
set(OPTIONS "" CACHE STRING "Arguments of instgen_add(); empty to configure nothing yet")
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # so that the library's size is its own
set(CMAKE_CUDA_STANDARD 17)
add_subdirectory(../../.. instgen)

if(OPTIONS)
  add_library(workload SHARED)
  target_link_options(workload PRIVATE LINKER:--strip-all)
  instgen_add(workload SPEC ../workloads/launchers.json EXPORT ${OPTIONS})
  add_executable(calls EXCLUDE_FROM_ALL calls.cu)
  target_link_libraries(calls PRIVATE workload ${CMAKE_DL_LIBS})
endif()
