# Builds from output that is checked in, so it needs neither instgen nor its CMake package.
cmake_minimum_required(VERSION 3.22)
project(checked_in_example LANGUAGES C CXX)

set(root "${PROJECT_SOURCE_DIR}/../../..")
set(generated "${root}/generated/matvec_host")

file(STRINGS "${generated}/matvec_host.sources" sources)
list(TRANSFORM sources PREPEND "${generated}/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${generated}/matvec_host.sources")

add_executable(checked_in_example main.c ${sources})
target_compile_features(checked_in_example PRIVATE cxx_std_17)
set_target_properties(checked_in_example PROPERTIES CXX_VISIBILITY_PRESET hidden)
# The units look for their headers beside the spec.
target_include_directories(checked_in_example PRIVATE "${generated}" "${root}/specs")
