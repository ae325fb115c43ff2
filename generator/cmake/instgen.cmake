# The entry point of instgen's CMake support. docs/build-systems.md is the manual.
#
#   add.cmake        instgen_add(): checks a call, and runs the stages at the end of configure
#   generator.cmake  finding, building and running the program
#   genex.cmake      generator expressions, evaluated at configure time
#   usage.cmake      what a target inherits from the libraries that it links
#   toolchain.cmake  an estimate of a target's compile settings, as options of the generator
#   confirm.cmake    the build's first step, which takes the real settings and follows header edits
#   cuda.cmake       architecture lists
#   hip.cmake        the same for HIP
#   units.cmake      the generator's output, added to a target
#   helper.cmake     the object library for units with their own architectures or job pool
#   device.cmake     units that compile only their device code
#   defer.cmake      instgen_defer(), and units whose kernels are linked at their first launch
#   linking.cmake    units that the linker would let share code
#   divide.cmake     one spec's units in several shared libraries
#   compiler_cache.cmake  compiler caches that would hand out a stale kernel
#   calibrate.cmake  the target that measures costs
#   audit.cmake      the audit target, and timing of units
#   matrix.cmake     cuVS's matrices
#   text.cmake       users' text in CMake lists
include_guard(GLOBAL)
cmake_policy(VERSION 3.22...4.1)

set(INSTGEN_EXECUTABLE "" CACHE FILEPATH "An instgen that runs on this machine (default: find or build one)")
set(INSTGEN_HOST_CMAKE_ARGS "" CACHE STRING "More arguments for configuring the host build of instgen")
option(INSTGEN_NO_CLANG "Generate every spec without libclang" OFF)
option(INSTGEN_REBALANCE "Pack all rows afresh in the next configure, and only in that one" OFF)
mark_as_advanced(INSTGEN_EXECUTABLE INSTGEN_HOST_CMAKE_ARGS INSTGEN_NO_CLANG INSTGEN_REBALANCE)

include("${CMAKE_CURRENT_LIST_DIR}/text.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/generator.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/genex.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/usage.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/hip.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/helper.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/units.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/compiler_cache.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/confirm.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/audit.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/defer.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/linking.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/matrix.cmake")
