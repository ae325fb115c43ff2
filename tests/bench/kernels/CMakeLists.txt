# Benchmarks of the kernel library; none is built by default. See templates/kernels/README.md.
cmake_path(SET specs NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../specs")
configure_file("${specs}/distance.axes.json" specs/distance.axes.json COPYONLY)
get_target_property(tables ann ANN_TABLES)

# Adds a copy of the library in which the edited specs in ARGN replace their originals.
function(add_variant variant)
  foreach(name IN LISTS ARGN)
    set(spec "${CMAKE_CURRENT_BINARY_DIR}/specs/${name}.${variant}.json")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${specs}/${name}.json")
    file(WRITE "${spec}.new" "${text_${name}}")
    file(COPY_FILE "${spec}.new" "${spec}" ONLY_IF_DIFFERENT)
    ann_add_table(ann_${name}_${variant})
    instgen_add(ann_${name}_${variant} SPEC "${spec}" INCLUDE_DIRS "${specs}")
    list(TRANSFORM tables REPLACE "^ann_${name}$" ann_${name}_${variant})
  endforeach()
  ann_add_library(ann_${variant} ${tables})
endfunction()

# One program for each tile shape: depth, unroll, blocks on an SM.
add_custom_target(kernels_tiles)
foreach(shape 16_16_2 16_8_2 16_4_2 16_2_2 8_8_2 16_16_1)
  string(REPLACE "_" ";" numbers ${shape})
  list(POP_FRONT numbers depth unroll blocks)
  add_executable(kernels_tiles_${shape} tiles.cu)
  target_compile_definitions(kernels_tiles_${shape} PRIVATE
    DEPTH=${depth} UNROLL=${unroll} BLOCKS=${blocks})
  target_link_libraries(kernels_tiles_${shape} PRIVATE gpu_support)
  target_include_directories(kernels_tiles_${shape} PRIVATE "${specs}/../templates/kernels")
  add_dependencies(kernels_tiles kernels_tiles_${shape})
endforeach()

if(NOT INSTGEN_KERNELS_ALL OR NOT COMMAND instgen_add)
  return()
endif()

foreach(name ivfpq pruning)
  add_executable(kernels_${name} ${name}.cpp)
  target_link_libraries(kernels_${name} PRIVATE ann_support ${CMAKE_DL_LIBS})
endforeach()

# libann_unpruned.so: the specs without their `use` rules.
foreach(name pairwise knn_scan ivfpq_scan)
  file(READ "${specs}/${name}.json" text_${name})
  string(JSON left LENGTH "${text_${name}}" rules)
  while(left GREATER 0)
    math(EXPR left "${left} - 1")
    string(JSON use ERROR_VARIABLE missing GET "${text_${name}}" rules ${left} use)
    if(NOT missing)
      string(JSON text_${name} REMOVE "${text_${name}}" rules ${left})
    endif()
  endwhile()
endforeach()
add_variant(unpruned pairwise knn_scan ivfpq_scan)

# libann_runtime_bits.so: every PqBits is the one instance that reads the width from its arguments.
file(READ "${specs}/ivfpq_scan.json" text_ivfpq_scan)
string(REPLACE "@PqBits@" "0" text_ivfpq_scan "${text_ivfpq_scan}")
string(REPLACE [["name": "PqBits",]] [["name": "PqBits", "unused": true,]]
       text_ivfpq_scan "${text_ivfpq_scan}")
add_variant(runtime_bits ivfpq_scan)

add_custom_target(kernels_benchmarks)
add_dependencies(kernels_benchmarks kernels_ivfpq kernels_pruning ann_unpruned ann_runtime_bits)
