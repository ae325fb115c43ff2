# Tests of the kernel library. Those that need a GPU exit with 77, "skipped", where there is none.
add_library(gpu_support INTERFACE)
target_include_directories(gpu_support INTERFACE .)
target_link_libraries(gpu_support INTERFACE CUDA::cudart_static)
target_compile_features(gpu_support INTERFACE cxx_std_17)
target_compile_options(gpu_support INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-O1>")

add_library(scan_problem STATIC scan_problem.cpp)
target_link_libraries(scan_problem PUBLIC gpu_support ann_ivfpq_scan)

add_library(ann_support STATIC vector_set.cpp trained_index.cpp)
target_link_libraries(ann_support PUBLIC gpu_support ann)

find_program(COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")

# Adds NAME_test.cpp as the test gpu.NAME. Where every row is built, the test must find every row.
function(add_gpu_test name library)
  add_executable(${name}_test ${name}_test.cpp)
  target_link_libraries(${name}_test PRIVATE ${library})
  add_test(NAME gpu.${name} COMMAND ${name}_test $<$<BOOL:${INSTGEN_KERNELS_ALL}>:--complete>
           COMMAND_EXPAND_LISTS)
  set_tests_properties(gpu.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS kernels)
endfunction()

# Runs a test under each of compute-sanitizer's tools, in `parts` processes: ctest -C sanitize.
# racecheck is far slower than the others, so it gets less work: no launches that only train an index.
function(add_sanitized_test name parts)
  set(racecheck_flags --tiny)
  if(name STREQUAL "ivfpq_search")
    set(racecheck_options --kernel-name kns=ivfpq)
  endif()
  math(EXPR last "${parts} - 1")
  foreach(tool memcheck initcheck synccheck racecheck)
    foreach(part RANGE ${last})
      add_test(NAME ${tool}.${name}.${part} CONFIGURATIONS sanitize
               COMMAND "${COMPUTE_SANITIZER}" --tool ${tool} --error-exitcode 1 ${${tool}_options}
                       $<TARGET_FILE:${name}_test> --complete --small ${${tool}_flags}
                       --part=${part}/${parts})
      set_tests_properties(${tool}.${name}.${part} PROPERTIES LABELS sanitizer)
    endforeach()
  endforeach()
endfunction()

add_gpu_test(ivfpq_scan scan_problem)
foreach(name arguments ivfpq_search knn matvec pairwise stream)
  add_gpu_test(${name} ann_support)
endforeach()
add_test(NAME gpu.matvec_host COMMAND matvec_test --host)
set_tests_properties(gpu.matvec_host PROPERTIES LABELS kernels)

if(INSTGEN_KERNELS_ALL)
  add_sanitized_test(ivfpq_scan 5)
  add_sanitized_test(pairwise 4)
  add_sanitized_test(knn 3)
  add_sanitized_test(ivfpq_search 2)
  add_sanitized_test(matvec 1)
endif()

add_subdirectory(../bench/kernels kernels_bench EXCLUDE_FROM_ALL)
