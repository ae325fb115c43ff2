# NAME_fuzz.c becomes the program NAME_fuzz, and ctest replays corpus/NAME/ through it.
# With INSTGEN_FUZZ the programs are libFuzzer's; otherwise they only read the files they are given.
add_library(fuzz_harness STATIC harness.c)
target_link_libraries(fuzz_harness PUBLIC instgen_core)

if(INSTGEN_FUZZ)
  # The arena asks this macro whether to give each allocation its own block; clang does not set it.
  target_compile_definitions(instgen_core PRIVATE __SANITIZE_ADDRESS__)
  target_compile_options(instgen_core PUBLIC -fsanitize=fuzzer-no-link)
  target_link_options(fuzz_harness PUBLIC -fsanitize=fuzzer)
  target_sources(fuzz_harness INTERFACE mutate.c) # libFuzzer refers to it only weakly
else()
  target_sources(fuzz_harness PRIVATE replay.c)
endif()

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM program)
  string(REGEX REPLACE "_fuzz$" "" name "${program}")
  file(GLOB corpus CONFIGURE_DEPENDS "corpus/${name}/*")
  if(NOT corpus)
    message(FATAL_ERROR "${program} has no inputs in tests/fuzz/corpus/${name}")
  endif()
  add_executable(${program} "${source}")
  target_link_libraries(${program} PRIVATE fuzz_harness)
  add_test(NAME ${program} COMMAND ${program} ${corpus})
  set_tests_properties(${program} PROPERTIES TIMEOUT 60)
endforeach()
