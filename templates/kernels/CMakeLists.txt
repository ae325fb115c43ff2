# The library `ann`, and a static library ann_NAME with the table and the kernels of each spec.
# If ANN_GENERATED_DIR is set, the tables come from the output in that folder and no generator runs.
option(INSTGEN_KERNELS_ALL "Build every row of the kernel library, not a small selection" OFF)
option(INSTGEN_KERNELS_FILTERED "Add ann_filtered.h, whose kernels are linked at run time" OFF)
find_package(CUDAToolkit REQUIRED GLOBAL)
cmake_path(SET specs NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../specs")

# Adds the static library of one spec, still without sources.
function(ann_add_table target)
  add_library(${target} STATIC)
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_link_libraries(${target} PUBLIC CUDA::cudart_static)
  target_compile_features(${target} PUBLIC cxx_std_17 cuda_std_17)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# Gives such a library the files that a spec's source list names.
function(ann_add_generated target name)
  set(folder "${ANN_GENERATED_DIR}/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${name}.sources")
  file(STRINGS "${folder}/${name}.sources" sources)
  list(TRANSFORM sources PREPEND "${folder}/")
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PUBLIC "${folder}" PRIVATE "${specs}")
endfunction()

# Adds the C interface, over the tables that follow.
function(ann_add_library target)
  set(sources common.c ivfpq.c knn.c matvec.c pairwise.c)
  list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/api/")
  add_library(${target} SHARED ${sources})
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_link_libraries(${target} PRIVATE ${ARGN} CUDA::cudart_static PUBLIC CUDA::toolkit)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic)
  target_link_options(${target} PRIVATE LINKER:-z,defs LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
endfunction()

# The selection: enough for a search at each level, and a sample of the rest.
set(only_ivfpq_scan "PqBits == 8 && Capacity <= 32 && SmemLut")
set(only_pairwise "dtype == 'f32' && metric in ['l2', 'l2_squared', 'l1'] && !ColMajor")
set(only_knn_scan "dtype == 'f32' && metric in ['l2', 'l2_squared']")
set(only_matvec "Size in [0, 12]")

set(tables)
foreach(name pairwise knn_scan ivfpq_scan ivfpq_scale ivfpq_merge knn_merge matvec matvec_host)
  ann_add_table(ann_${name})
  list(APPEND tables ann_${name})
  if(ANN_GENERATED_DIR)
    ann_add_generated(ann_${name} ${name})
    continue()
  endif()
  # A unit costs seconds before its first row, so only the large specs are split.
  set(options UNITS 1)
  if(INSTGEN_KERNELS_ALL AND name MATCHES "pairwise|_scan")
    set(options)
  elseif(NOT INSTGEN_KERNELS_ALL AND DEFINED only_${name})
    list(APPEND options ONLY "${only_${name}}")
  endif()
  instgen_add(ann_${name} SPEC "${specs}/${name}.json" ${options})
endforeach()
ann_add_library(ann ${tables})
set_property(TARGET ann PROPERTY ANN_TABLES ${tables})

# Its table holds the IR of one toolkit, so it is always generated here.
if(INSTGEN_KERNELS_FILTERED)
  ann_add_table(ann_knn_filtered)
  instgen_add(ann_knn_filtered SPEC knn_filtered.json JIT)
  target_sources(ann PRIVATE api/knn_filtered.c)
  target_link_libraries(ann PRIVATE ann_knn_filtered)
endif()
