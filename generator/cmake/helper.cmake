# The object library for units with their own architectures, job pool or launcher, which CMake can only
# set for a whole target. The functions read their caller's `target`, `helper` and `language`.

# Creates the helper, still empty. This cannot wait for the end of configure: a target takes its flags
# and languages from the folder that creates it.
function(_instgen_helper_create spec)
  add_library(${helper} OBJECT EXCLUDE_FROM_ALL "${spec}")
  set_target_properties(${helper} PROPERTIES LINKER_LANGUAGE ${language} FOLDER instgen)
endfunction()

# Makes the helper compile as the target does.
function(_instgen_helper_mirror)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    set_property(TARGET ${helper} PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  string(TOUPPER "${config}" upper)
  foreach(property
      COMPILE_FLAGS COMPILE_WARNING_AS_ERROR POSITION_INDEPENDENT_CODE JOB_POOL_COMPILE
      INTERPROCEDURAL_OPTIMIZATION INTERPROCEDURAL_OPTIMIZATION_${upper} RULE_LAUNCH_COMPILE
      EXPORT_COMPILE_COMMANDS VISIBILITY_INLINES_HIDDEN CXX_STANDARD CXX_EXTENSIONS
      ${language}_STANDARD ${language}_STANDARD_REQUIRED ${language}_EXTENSIONS
      ${language}_COMPILER_LAUNCHER ${language}_VISIBILITY_PRESET
      CUDA_ARCHITECTURES CUDA_SEPARABLE_COMPILATION CUDA_RUNTIME_LIBRARY HIP_ARCHITECTURES)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(DEFINED value)
      set_property(TARGET ${helper} PROPERTY ${property} "${value}")
    else()
      set_property(TARGET ${helper} PROPERTY ${property})
    endif()
  endforeach()
  _instgen_toolchain_export_macro(export_macro)
  set_property(TARGET ${helper} APPEND PROPERTY COMPILE_DEFINITIONS ${export_macro})
  _instgen_usage_once(_instgen_usage_system_includes system_includes)
  target_include_directories(${helper} SYSTEM PRIVATE ${system_includes})

  # Headers that the build generates must exist before the units compile.
  _instgen_usage_once(_instgen_helper_gather needed MANUALLY_ADDED_DEPENDENCIES)
  if(needed)
    add_dependencies(${helper} ${needed})
  endif()
  _instgen_usage_once(_instgen_helper_gather pic INTERFACE_POSITION_INDEPENDENT_CODE)
  if(pic)
    set_property(TARGET ${helper} PROPERTY POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

# Lists the true values of a property, of the target and of the libraries that it links.
function(_instgen_helper_gather out property)
  set(values "")
  _instgen_usage_once(_instgen_usage_libraries libraries ${target} LINK_LIBRARIES)
  foreach(library ${target} ${libraries})
    _instgen_usage_property(value "${library}" ${property})
    if(value)
      list(APPEND values ${value})
    endif()
  endforeach()
  set(${out} "${values}" PARENT_SCOPE)
endfunction()

# Lists the targets in and below `directory` that take the objects of the object library `target`.
function(_instgen_helper_consumers out directory)
  set(consumers "")
  get_directory_property(candidates DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(candidate IN LISTS candidates)
    get_property(sources TARGET ${candidate} PROPERTY SOURCES)
    _instgen_usage_evaluate(names ${candidate} LINK_LIBRARIES)
    string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" objects "${sources}")
    list(TRANSFORM objects REPLACE "^TARGET_OBJECTS:" "")
    foreach(name IN LISTS names objects)
      _instgen_usage_resolve(library "${name}")
      if(library STREQUAL target)
        list(APPEND consumers ${candidate})
        break()
      endif()
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _instgen_helper_consumers(below "${child}")
    list(APPEND consumers ${below})
  endforeach()
  set(${out} "${consumers}" PARENT_SCOPE)
endfunction()

# Puts the helper's objects wherever the target's own go, unless divide.cmake deals them out.
function(_instgen_helper_link)
  if(NOT arg_DIVIDE_AMONG STREQUAL "")
    return()
  endif()
  set(consumers ${target})
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type STREQUAL "OBJECT_LIBRARY") # cannot hold the objects of another
    add_dependencies(${target} ${helper})
    get_property(excluded TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
    set_property(TARGET ${helper} PROPERTY EXCLUDE_FROM_ALL ${excluded})
    _instgen_usage_once(_instgen_helper_consumers consumers "${CMAKE_SOURCE_DIR}")
  endif()
  foreach(consumer IN LISTS consumers)
    set_property(TARGET ${consumer} APPEND PROPERTY SOURCES "$<TARGET_OBJECTS:${helper}>")
  endforeach()
endfunction()

# Lets as many of the helper's units compile at once as fit the budget. Calls with the same budget
# share a pool, sized for the hungriest unit among them.
function(_instgen_helper_pool budget_mib unit_mib)
  set(pool instgen_${budget_mib}_mib)
  math(EXPR depth "${budget_mib} / ${unit_mib}")
  if(depth LESS 1)
    set(depth 1)
  endif()
  get_property(pools GLOBAL PROPERTY JOB_POOLS)
  if(NOT pools)
    set(pools "${CMAKE_JOB_POOLS}") # which the property would hide
  endif()
  if(pools MATCHES "${pool}=([0-9]+)")
    if(CMAKE_MATCH_1 LESS depth)
      set(depth ${CMAKE_MATCH_1})
    endif()
    list(FILTER pools EXCLUDE REGEX "^${pool}=")
  endif()
  set_property(GLOBAL PROPERTY JOB_POOLS ${pools} ${pool}=${depth})
  set_property(TARGET ${helper} PROPERTY JOB_POOL_COMPILE ${pool})
  if(NOT CMAKE_GENERATOR MATCHES "Ninja")
    message(WARNING "${title}: only Ninja has job pools. To keep within MEMORY, build with -j${depth}.")
  endif()
endfunction()
