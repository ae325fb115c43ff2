# What a target inherits from the libraries that it links. All lists here are packed.
#
# The functions read their caller's `target`, `language` and `config`. An imported target is
# visible only below the folder that imported it, so what is read from one is remembered per target.

# Reads a variable as the target's folder left it.
function(_instgen_variable out name)
  get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION ${name})
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Notes that the estimate for the target lacks something.
function(_instgen_usage_note_gap)
  set_property(GLOBAL PROPERTY _instgen_gaps/${target} TRUE)
endfunction()

# Calls a function with `out` and ARGN. While the caller's `_instgen_moment` stays the same, no target
# changes, so the first result serves all of a target's specs.
function(_instgen_usage_once function out)
  set(key "_instgen_once/${_instgen_moment}/${target}/${language}/${function}/${ARGN}/${open_properties}")
  get_property(known GLOBAL PROPERTY "${key}" SET)
  if(known AND DEFINED _instgen_moment)
    get_property(result GLOBAL PROPERTY "${key}")
  else()
    cmake_language(CALL ${function} result ${ARGN})
    set_property(GLOBAL PROPERTY "${key}" "${result}")
  endif()
  set(${out} "${result}" PARENT_SCOPE)
endfunction()

# Gives the target behind a name or an alias, or nothing.
function(_instgen_usage_resolve out name)
  get_property(real GLOBAL PROPERTY "_instgen_seen/${target}/${name}")
  if(NOT real AND TARGET "${name}")
    get_property(real TARGET "${name}" PROPERTY ALIASED_TARGET)
    if(NOT real)
      set(real "${name}")
    endif()
    set_property(GLOBAL PROPERTY "_instgen_seen/${target}/${name}" "${real}")
  endif()
  set(${out} "${real}" PARENT_SCOPE)
endfunction()

# Reads a property of a target, expressions unevaluated.
function(_instgen_usage_property out owner property)
  set(key "_instgen_seen/${target}/${owner}/${property}")
  get_property(value GLOBAL PROPERTY "${key}")
  get_property(remembered GLOBAL PROPERTY "${key}" SET)
  if(NOT remembered AND TARGET "${owner}")
    get_property(value TARGET "${owner}" PROPERTY ${property})
    _instgen_text_pack_list(value "${value}")
    get_property(imported TARGET "${owner}" PROPERTY IMPORTED)
    if(imported)
      set_property(GLOBAL PROPERTY "${key}" "${value}")
    endif()
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Reads a property of a target and evaluates it.
function(_instgen_usage_evaluate out owner property)
  _instgen_usage_property(value "${owner}" ${property})
  _instgen_genex_evaluate(value "${value}")
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Lists the targets that `owner` reaches through its property `links`, in CMake's order: depth first.
function(_instgen_usage_libraries out owner links)
  set(found "")
  _instgen_usage_evaluate(pending "${owner}" ${links})
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending name)
    _instgen_usage_resolve(library "${name}")
    if(library AND NOT library IN_LIST found AND NOT library STREQUAL owner)
      list(APPEND found "${library}")
      _instgen_usage_evaluate(next "${library}" INTERFACE_LINK_LIBRARIES)
      list(PREPEND pending ${next})
    elseif(NOT library AND name MATCHES ".::" AND NOT name MATCHES "^(CUDA|OpenMP|Threads)::")
      _instgen_usage_note_gap() # another folder imported it without GLOBAL
    endif()
  endwhile()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Gives a property such as COMPILE_DEFINITIONS or INTERFACE_COMPILE_DEFINITIONS with all that it inherits.
function(_instgen_usage_collect out owner property)
  _instgen_usage_once(_instgen_usage_inherit items "${owner}" ${property})
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

# Does the work of _instgen_usage_collect().
function(_instgen_usage_inherit out owner property)
  string(REGEX MATCH "^INTERFACE_" prefix "${property}")
  string(REGEX REPLACE "^INTERFACE_" "" plain "${property}")
  _instgen_usage_evaluate(items "${owner}" ${property})
  _instgen_usage_once(_instgen_usage_libraries libraries "${owner}" ${prefix}LINK_LIBRARIES)
  foreach(library IN LISTS libraries)
    _instgen_usage_evaluate(inherited "${library}" INTERFACE_${plain})
    list(APPEND items ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES items)
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

# Lists the inherited include folders that the compiler gets as system folders, and so searches last.
function(_instgen_usage_system_includes out)
  _instgen_usage_collect(folders ${target} SYSTEM_INCLUDE_DIRECTORIES)
  _instgen_usage_once(_instgen_usage_libraries libraries ${target} LINK_LIBRARIES)
  get_property(never_imported TARGET ${target} PROPERTY NO_SYSTEM_FROM_IMPORTED)
  foreach(library IN LISTS libraries)
    _instgen_usage_property(system "${library}" SYSTEM)
    _instgen_usage_property(imported "${library}" IMPORTED)
    if(CMAKE_VERSION VERSION_LESS 3.25) # which brought that property
      set(system "${imported}")
    endif()
    if(system AND NOT (imported AND never_imported))
      _instgen_usage_collect(inherited "${library}" INTERFACE_INCLUDE_DIRECTORIES)
      list(APPEND folders ${inherited})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(${out} "${folders}" PARENT_SCOPE)
endfunction()
