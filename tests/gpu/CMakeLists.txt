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

# Adds NAME_test.cpp as the test gpu.NAME. Where every row is built, the test must find every row.
function(add_gpu_test name library)
  add_executable(${name}_test ${name}_test.cpp)
  target_link_libraries(${name}_test PRIVATE ${library})
  add_test(NAME gpu.${name} COMMAND ${name}_test $<$<BOOL:${INSTGEN_KERNELS_ALL}>:--complete>
           COMMAND_EXPAND_LISTS)
  set_tests_properties(gpu.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS kernels)
endfunction()

add_gpu_test(ivfpq_scan scan_problem)
foreach(name arguments ivfpq_search knn matvec pairwise)
  add_gpu_test(${name} ann_support)
endforeach()
add_test(NAME gpu.matvec_host COMMAND matvec_test --host)
set_tests_properties(gpu.matvec_host PROPERTIES LABELS kernels)

add_subdirectory(../bench/kernels kernels_bench EXCLUDE_FROM_ALL)
