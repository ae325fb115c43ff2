# One small spec for each way to list rows. by_gpu.json is only there to be planned, so no CUDA is needed.
cmake_minimum_required(VERSION 3.22)
project(forms_example LANGUAGES C CXX)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/../../../CMakeLists.txt")
  add_subdirectory(../../.. instgen) # in instgen's source tree
else()
  find_package(instgen REQUIRED)
endif()

add_executable(forms_example main.cpp)
target_compile_features(forms_example PRIVATE cxx_std_17)
foreach(spec by_enum derived by_blocks tuned)
  instgen_add(forms_example SPEC ${spec}.json)
endforeach()
