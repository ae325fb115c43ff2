# Uses instgen as a subproject: the keywords for CUDA, and the clients in every mode.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80-real 90-real)
project(cuda LANGUAGES C CXX CUDA)
add_subdirectory(../../.. instgen)

# A mock replaces the runtime's calls. The real library only registers the objects' kernels.
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
link_libraries(CUDA::cudart)
add_library(launches OBJECT launches.c)
add_library(fatbin_mock OBJECT ../../cuda/mock_cudart.c)
add_library(jit_mock OBJECT ../../cuda/jit/runtime.c)
set_property(TARGET fatbin_mock jit_mock PROPERTY COMPILE_DEFINITIONS _GNU_SOURCE)
set_source_files_properties(client.c PROPERTIES COMPILE_OPTIONS "-std=c11;-Wall;-Wextra;-Wpedantic;-Werror")

function(add_client target source table mock)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ${table} ${mock} launches)
endfunction()

# Makes the table NAME_table and the C client NAME.
function(add_mode name mock)
  add_library(${name}_table STATIC)
  instgen_add(${name}_table SPEC painter.json UNITS 2 ${ARGN})
  add_client(${name} client.c ${name}_table ${mock})
  if("JIT" IN_LIST ARGN)
    target_compile_definitions(${name} PRIVATE WITH_JIT)
  endif()
endfunction()

set(jit JIT JIT_FLAGS -DFROM_JIT_FLAGS)
add_mode(objects fatbin_mock TIME)
add_mode(device fatbin_mock MODE device PRIVATE_VARIABLES)
add_mode(jit jit_mock ${jit} ONLY "T == 'float' && N == 1")
add_mode(device_jit jit_mock ${jit} ONLY false MODE device BUNDLE_TOOLKIT)
add_client(typed client.cu device_table fatbin_mock)
