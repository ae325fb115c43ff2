# One program, built in each mode. test_modes_on_gpu.py runs them.
cmake_minimum_required(VERSION 3.25)
project(modes LANGUAGES CXX CUDA)
add_subdirectory(../../.. instgen)
find_package(CUDAToolkit REQUIRED)

foreach(mode objects device deferred)
  add_executable(${mode} main.cpp)
  target_link_libraries(${mode} PRIVATE CUDA::cudart_static)
  set_property(TARGET ${mode} PROPERTY CUDA_ARCHITECTURES 75-virtual 80-real 87-real 90-real 100-real 120)
  instgen_add(${mode} SPEC mark.json MODE ${mode} UNITS 4)
  instgen_add(${mode} SPEC best.json MODE ${mode} UNITS 1)
endforeach()
