# Deferred kernels: instgen_defer(), and MODE deferred of instgen_add(). Both put `instgen defer` before
# the compiler. Every file of the target goes through it, deferred or not, so that any of them can be
# handed a deferred kernel. The functions read their caller's `target` and `title`.

# Stops at a build in which nothing could be deferred.
function(_instgen_defer_check)
  _instgen_variable(id CMAKE_CUDA_COMPILER_ID)
  _instgen_variable(version CMAKE_CUDA_COMPILER_VERSION)
  if(NOT id)
    message(FATAL_ERROR "${title}: add CUDA to project(), or call enable_language(CUDA) first.")
  elseif(NOT id STREQUAL "NVIDIA" OR version VERSION_LESS 12.8)
    message(FATAL_ERROR "${title}: deferring needs nvcc 12.8 or later, and the CUDA compiler is "
                        "${id} ${version}.")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "${title}: deferring needs a compiler launcher, which only CMake's Ninja and "
                        "Makefile generators have.")
  endif()
endfunction()

# Gives the launcher's options for the caller's arg_PROFILE, arg_COVERAGE and arg_STRIP.
function(_instgen_defer_options out)
  set(options "")
  if("${arg_PROFILE}" STREQUAL "")
    if(arg_STRIP OR NOT "${arg_COVERAGE}" STREQUAL "")
      message(FATAL_ERROR "${title}: STRIP and COVERAGE need a PROFILE.")
    endif()
  else()
    _instgen_text_pack(profile "${arg_PROFILE}")
    list(APPEND options "--profile=${profile}")
    if(NOT "${arg_COVERAGE}" STREQUAL "")
      list(APPEND options "--coverage=${arg_COVERAGE}")
    endif()
    if(arg_STRIP)
      list(APPEND options --strip)
    endif()
  endif()
  set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Puts `instgen defer`, with packed `options`, before the compilers of `owner`.
function(_instgen_defer_wrap owner options)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  # With no command it checks the options and the profile now, and not in every compile.
  _instgen_text_pack(folder "${binary_dir}/${target}.instgen/instgen_defer")
  set(arguments defer ${options} --runtime "${folder}")
  _instgen_generator_run(unused "${title}" "${arguments}")
  _instgen_text_unpack(options "${options}")
  _instgen_launcher_wrap(${owner} "C;CXX;CUDA" defer ${options} --)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja") # Make compares flags, but no launcher
    string(MD5 digest "${options}")
    set_property(TARGET ${owner} APPEND PROPERTY COMPILE_DEFINITIONS
      "$<$<COMPILE_LANGUAGE:CUDA>:INSTGEN_DEFER_OPTIONS=${digest}>")
  endif()
endfunction()

# Defines INSTGEN_DEFER for some sources. Another target may compile the same ones.
function(_instgen_defer_mark value)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS
    "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:INSTGEN_DEFER=${value}>")
endfunction()

# Stops at a file after SOURCES or EXCLUDE that the target does not have.
function(_instgen_defer_check_sources)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(source_dir TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  set(known "")
  foreach(source IN LISTS sources)
    foreach(base "${source_dir}" "${binary_dir}")
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}" NORMALIZE OUTPUT_VARIABLE path)
      list(APPEND known "${path}")
    endforeach()
  endforeach()
  list(FILTER sources EXCLUDE REGEX "^\\$<TARGET_OBJECTS:")
  foreach(file IN LISTS ARGN)
    if(NOT file IN_LIST known AND NOT (sources MATCHES "\\$<" AND EXISTS "${file}"))
      message(FATAL_ERROR "${title}: ${file} is not a source of the target.")
    endif()
  endforeach()
endfunction()

# After every spec has been generated: gives the target its launcher and the runtime.
function(_instgen_defer_finish target)
  get_property(title TARGET ${target} PROPERTY _INSTGEN_DEFER_TITLE)
  foreach(part OPTIONS SOURCES EXCLUDE CALLED PUBLIC)
    get_property(defer_${part} TARGET ${target} PROPERTY _INSTGEN_DEFER_${part})
  endforeach()
  _instgen_defer_check_sources(${defer_SOURCES} ${defer_EXCLUDE})
  if(defer_SOURCES OR NOT defer_CALLED)
    list(APPEND defer_OPTIONS --marked)
  endif()
  _instgen_defer_wrap(${target} "${defer_OPTIONS}")

  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  set(output_dir "${binary_dir}/${target}.instgen/instgen_defer")
  set(language CUDA)
  set(instgen_host_sources instgen_defer.c)
  set(instgen_needs threads dl)
  _instgen_add_configuration()
  _instgen_units_add_host_sources()
  _instgen_configure_depends("${output_dir}/instgen_defer.c" "${output_dir}/instgen_defer.h")
  get_property(has_public_spec TARGET ${target} PROPERTY _INSTGEN_HAS_PUBLIC_SPEC)
  set(scope PRIVATE)
  if(defer_PUBLIC OR has_public_spec)
    set(scope PUBLIC)
  endif()
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${output_dir}>")
  if(NOT TARGET ${target}.audit)
    _instgen_audit_create()
  endif()

  # A spec's units are deferred by its own MODE, in its own object library.
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    string(FIND "${source}" "${binary_dir}/${target}.instgen/" place)
    if(place EQUAL 0 AND defer_CALLED AND NOT defer_SOURCES)
      list(APPEND defer_EXCLUDE "${source}")
    endif()
  endforeach()
  list(REMOVE_ITEM defer_SOURCES ${defer_EXCLUDE} "")
  _instgen_defer_mark(1 ${defer_SOURCES})
  _instgen_defer_mark(0 ${defer_EXCLUDE})
endfunction()

# Puts the runtime's folder on the include path before any spec is generated, so that it is in the estimate.
function(_instgen_defer_reserve_folder)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  file(MAKE_DIRECTORY "${binary_dir}/${target}.instgen/instgen_defer")
  target_include_directories(${target} PRIVATE "${binary_dir}/${target}.instgen/instgen_defer")
endfunction()

# Schedules that, once for a target. Each DEFER moves it behind one more round of deferred calls.
function(_instgen_defer_schedule)
  get_property(scheduled TARGET ${target} PROPERTY _INSTGEN_DEFER_TITLE SET)
  if(NOT scheduled)
    set_property(TARGET ${target} PROPERTY _INSTGEN_DEFER_TITLE "${title}")
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY \"\${CMAKE_SOURCE_DIR}\" CALL
      cmake_language DEFER CALL cmake_language DEFER CALL _instgen_defer_finish ${target})")
  endif()
endfunction()

# MODE deferred: makes the helper defer a spec's units. It reads the variables of a call (see add.cmake).
function(_instgen_defer_prepare)
  _instgen_defer_check()
  _instgen_text_unpack(arg_PROFILE "${arg_PROFILE}")
  _instgen_defer_options(options)
  _instgen_defer_wrap(${helper} "${options}")
  string(TOUPPER "${config}" upper)
  set_target_properties(${helper} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION OFF INTERPROCEDURAL_OPTIMIZATION_${upper} OFF)
  _instgen_defer_schedule()
endfunction()

# Defers the kernels of a target's own CUDA files. See docs/deferred.md.
function(instgen_defer target)
  set(title "instgen_defer(${target})")
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRIP;PUBLIC" "PROFILE;COVERAGE" "SOURCES;EXCLUDE")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 first)
    message(FATAL_ERROR "${title}: unknown argument '${first}'. The keywords are SOURCES, EXCLUDE, "
                        "PROFILE, COVERAGE, STRIP and PUBLIC.")
  endif()
  list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES EXCLUDE)
  foreach(keyword IN LISTS arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${title}: ${keyword} needs a value.")
  endforeach()
  _instgen_add_check_target()
  _instgen_defer_check()
  get_property(called TARGET ${target} PROPERTY _INSTGEN_DEFER_CALLED)
  if(called)
    message(FATAL_ERROR "${title}: it was called for this target already. Name all files in one call.")
  endif()

  if(NOT "${arg_PROFILE}" STREQUAL "")
    cmake_path(ABSOLUTE_PATH arg_PROFILE NORMALIZE)
  endif()
  _instgen_defer_options(options)
  set_target_properties(${target} PROPERTIES _INSTGEN_DEFER_CALLED TRUE _INSTGEN_DEFER_PUBLIC ${arg_PUBLIC}
                                             _INSTGEN_DEFER_OPTIONS "${options}")
  foreach(keyword SOURCES EXCLUDE)
    foreach(file IN LISTS arg_${keyword})
      cmake_path(ABSOLUTE_PATH file NORMALIZE)
      set_property(TARGET ${target} APPEND PROPERTY _INSTGEN_DEFER_${keyword} "${file}")
    endforeach()
  endforeach()
  _instgen_defer_reserve_folder()
  _instgen_defer_schedule()
endfunction()
