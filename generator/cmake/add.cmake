# instgen_add(): checks a call and stores it, then generates at the end of configure, when the target's
# settings are final.
#
# A stored call is a set of variables, which the other files read:
#   call         its number                 title       how messages name it
#   target       the user's target          helper      its object library, if it may need one
#   name         the spec's name            language    CXX or CUDA
#   output_dir   where the output goes      memory_mib  MEMORY as a number
#   arg_KEYWORD  the arguments, packed, with absolute paths

include("${CMAKE_CURRENT_LIST_DIR}/calibrate.cmake")

# Sets the lists of keywords. Each of `flags` and `values` is also an option of the generator:
# NO_CLANG is --no-clang.
macro(_instgen_add_keywords)
  set(flags JIT BUNDLE_TOOLKIT NO_CLANG EXPORT)
  set(switches TIME PRIVATE_VARIABLES STRIP)
  set(values UNITS JOBS ONLY MODE COSTS LAYOUT PROFILE COVERAGE MEMORY SPLIT)
  set(lists INCLUDE_DIRS DEFINITIONS CLANG_ARGS JIT_FLAGS)
endmacro()

# Converts a size such as 16G, 1.5GiB or 512M to MiB.
function(_instgen_add_mebibytes out size)
  string(TOUPPER "${size}" upper)
  if(NOT upper MATCHES "^([0-9]+)(\\.([0-9]+))?([MGT])(I?B)?$")
    message(FATAL_ERROR "${title}: MEMORY takes a size such as 16G or 512M, not '${size}'.")
  endif()
  string(SUBSTRING "${CMAKE_MATCH_3}000" 0 3 thousandths)
  string(FIND "MGT" "${CMAKE_MATCH_4}" power)
  math(EXPR mib "((${CMAKE_MATCH_1}${thousandths}) << (10 * ${power})) / 1000")
  set(${out} ${mib} PARENT_SCOPE)
endfunction()

# Stops at a target that cannot take sources.
function(_instgen_add_check_target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${title}: there is no such target. Call add_library() or add_executable() first.")
  endif()
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(imported TARGET ${target} PROPERTY IMPORTED)
  get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
  if(imported OR aliased OR NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
    message(FATAL_ERROR "${title}: the target must be an executable or a library that this project "
                        "compiles, and not an alias.")
  endif()
endfunction()

# Stops at a call that is malformed.
function(_instgen_add_check)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 first)
    string(JOIN ", " known SPEC ${values} ${flags} ${switches} ${lists})
    message(FATAL_ERROR "${title}: unknown argument '${first}'. The keywords are ${known}. "
                        "An expression after ONLY needs quotes.")
  endif()
  foreach(keyword IN LISTS arg_KEYWORDS_MISSING_VALUES)
    if(NOT keyword IN_LIST lists)
      message(FATAL_ERROR "${title}: ${keyword} needs a value.")
    endif()
  endforeach()
  if("${arg_SPEC}" STREQUAL "")
    message(FATAL_ERROR "${title}: SPEC is required.")
  endif()
  if(arg_STRIP AND NOT arg_MODE STREQUAL "deferred")
    message(FATAL_ERROR "${title}: STRIP needs MODE deferred.")
  endif()
  _instgen_add_check_target()
endfunction()

# Asks the generator about the spec, and sets `name` and `language`.
function(_instgen_add_read_spec)
  _instgen_generator_run(info "${title}" "info;${arg_SPEC}")
  string(JSON name GET "${info}" name)
  string(JSON spelling GET "${info}" language)
  string(JSON count LENGTH "${info}" files)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON file GET "${info}" files ${index})
    _instgen_configure_depends("${file}")
  endforeach()

  set(language CXX)
  if(spelling STREQUAL "cuda")
    set(language CUDA)
  endif()
  _instgen_variable(enabled CMAKE_${language}_COMPILER_LOADED)
  if(NOT enabled)
    message(FATAL_ERROR "${title}: the spec's language is \"${spelling}\". Add ${language} to "
                        "project(), or call enable_language(${language}) first.")
  endif()
  return(PROPAGATE name language)
endfunction()

# Adds the instances of a spec, and their table, to a target. See docs/cmake.md.
function(instgen_add target)
  set(title "instgen_add(${target})")
  _instgen_add_keywords()
  cmake_parse_arguments(PARSE_ARGV 1 arg "${flags};${switches}" "SPEC;${values}" "${lists}")
  _instgen_add_check()
  set(memory_mib "")
  if(NOT "${arg_MEMORY}" STREQUAL "")
    _instgen_add_mebibytes(memory_mib "${arg_MEMORY}")
  endif()
  foreach(keyword SPEC COSTS LAYOUT PROFILE)
    if(NOT "${arg_${keyword}}" STREQUAL "")
      cmake_path(ABSOLUTE_PATH arg_${keyword} NORMALIZE)
    endif()
  endforeach()
  foreach(keyword IN LISTS lists)
    # Undoes the parser's escapes: as in CMake's own commands, "a;b" is two items and "a\;b" is one.
    string(REPLACE "\\;" ";" arg_${keyword} "${arg_${keyword}}")
    _instgen_text_pack_list(arg_${keyword} "${arg_${keyword}}")
  endforeach()
  cmake_path(GET arg_SPEC PARENT_PATH includes)
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    if(NOT folder MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    endif()
    list(APPEND includes "${folder}")
  endforeach()
  set(arg_INCLUDE_DIRS "${includes}")
  _instgen_add_read_spec()

  get_property(taken TARGET ${target} PROPERTY INSTGEN_OUTPUT_DIR_${name} SET)
  if(taken)
    message(FATAL_ERROR "${title}: the target already has a spec named '${name}'.")
  endif()
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  set(output_dir "${binary_dir}/${target}.instgen/${name}")
  file(MAKE_DIRECTORY "${output_dir}")
  set_property(TARGET ${target} PROPERTY INSTGEN_OUTPUT_DIR_${name} "${output_dir}")
  # The generated C++ headers include the spec's headers, so callers need those folders too.
  _instgen_text_unpack(includes "${includes}")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${output_dir};${includes}>")

  set(helper "")
  if(language STREQUAL "CUDA" OR arg_MEMORY)
    set(helper ${target}.${name}.units)
    _instgen_helper_create("${arg_SPEC}")
  endif()

  if("${arg_LAYOUT}" STREQUAL "")
    set(arg_LAYOUT "${output_dir}.layout.json")
  endif()
  if(NOT "${INSTGEN_ONLY_${name}}" STREQUAL "")
    set(arg_ONLY "${INSTGEN_ONLY_${name}}")
  endif()
  if(INSTGEN_NO_CLANG)
    set(arg_NO_CLANG TRUE)
  endif()
  list(TRANSFORM arg_DEFINITIONS REPLACE "^-D(.)" "\\1")
  _instgen_add_store()
endfunction()

# Stores the caller's variables as a new call, and schedules the rest of the work.
function(_instgen_add_store)
  get_property(calls GLOBAL PROPERTY _instgen_calls)
  list(LENGTH calls call)
  set_property(GLOBAL APPEND PROPERTY _instgen_calls ${call})
  foreach(keyword SPEC ${values})
    _instgen_text_pack(arg_${keyword} "${arg_${keyword}}")
  endforeach()
  set(title "instgen_add(${target}, ${name})")
  set(variables SPEC ${flags} ${switches} ${values} ${lists})
  list(TRANSFORM variables PREPEND arg_)
  list(APPEND variables title target helper name language output_dir memory_mib)
  set_property(GLOBAL PROPERTY _instgen_call_variables ${variables})
  foreach(variable IN LISTS variables)
    set_property(GLOBAL PROPERTY _instgen_call/${call}/${variable} "${${variable}}")
  endforeach()

  # A deferred command sees the folder's policies, which this function does not. Deferring twice moves
  # the generator's run behind whatever the project itself defers.
  cmake_language(EVAL CODE "
    cmake_language(DEFER CALL cmake_policy GET CMP0128 _instgen_policy_CMP0128)
    cmake_language(DEFER CALL _instgen_add_remember ${call})
    cmake_language(DEFER DIRECTORY \"\${CMAKE_SOURCE_DIR}\" CALL
                   cmake_language DEFER CALL _instgen_add_generate ${call})")
endfunction()

# Sets the variables of the stored call `call`, and `config`.
macro(_instgen_add_load)
  get_property(variables GLOBAL PROPERTY _instgen_call_variables)
  foreach(variable IN LISTS variables)
    get_property(${variable} GLOBAL PROPERTY _instgen_call/${call}/${variable})
    set(${variable} "${${variable}}")
  endforeach()
  _instgen_add_configuration()
endmacro()

# Sets `config`, and what else the evaluation of generator expressions needs.
macro(_instgen_add_configuration)
  set(open_properties "") # see _instgen_genex_property()
  _instgen_variable(config CMAKE_BUILD_TYPE)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    list(GET CMAKE_CONFIGURATION_TYPES 0 config)
  endif()
endmacro()

# At the end of the calling folder: reads its imported targets, which the top folder cannot see.
function(_instgen_add_remember call)
  if(NOT CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_BINARY_DIR)
    _instgen_add_load()
    _instgen_toolchain_options(unused "" "")
  endif()
endfunction()

# At the end of configure: runs the generator and adds its output to the target.
function(_instgen_add_generate call)
  _instgen_add_load()
  _instgen_add_keywords()
  set_property(GLOBAL PROPERTY _instgen_doubts "")
  _instgen_genex_evaluate(includes "${arg_INCLUDE_DIRS}" INCLUDE_DIRS)
  _instgen_genex_evaluate(definitions "${arg_DEFINITIONS}" DEFINITIONS)
  _instgen_toolchain_options(options "${includes}" "${definitions}")
  _instgen_toolchain_working_folder(_instgen_working_folder)
  _instgen_launcher_check("${options}")
  list(LENGTH arg_INCLUDE_DIRS include_count)
  if(include_count GREATER 1 OR arg_DEFINITIONS) # the user has followed the advice
    _instgen_usage_report(STATUS "${title}")
  else()
    _instgen_usage_report(WARNING "${title}")
  endif()

  if(arg_MODE STREQUAL "deferred") # these choose no rows then, and go to the launcher
    list(REMOVE_ITEM values PROFILE COVERAGE)
  endif()
  foreach(keyword IN LISTS flags values)
    string(TOLOWER "--${keyword}" option)
    string(REPLACE "_" "-" option "${option}")
    if(keyword IN_LIST flags AND arg_${keyword})
      list(APPEND options ${option})
    elseif(keyword IN_LIST values AND NOT arg_${keyword} STREQUAL "")
      list(APPEND options ${option} "${arg_${keyword}}")
    endif()
  endforeach()
  foreach(argument IN LISTS arg_CLANG_ARGS)
    list(APPEND options --clang-arg "${argument}")
  endforeach()
  if(INSTGEN_REBALANCE)
    list(APPEND options --rebalance)
    cmake_language(DEFER CALL set_property CACHE INSTGEN_REBALANCE PROPERTY VALUE OFF)
  endif()
  list(APPEND options --cache "${CMAKE_BINARY_DIR}/CMakeFiles/instgen-cache")

  _instgen_calibrate_add("${options}") # before the options that only `generate` has
  _instgen_jit_options()
  _instgen_watch_options()
  _instgen_generator_run(summary "${title}" "generate;${arg_SPEC};-o;${output_dir};${options}")
  set(instgen_watch_headers FALSE)
  set(instgen_forced_include FALSE)
  include("${output_dir}/${name}.cmake") # for all that follow
  _instgen_watch_add()
  message(STATUS "instgen: ${target}: ${summary}")
  _instgen_text_unpack(inputs "${arg_COSTS};${arg_PROFILE};${arg_LAYOUT}")
  _instgen_configure_depends(${inputs})
  _instgen_units_add()
  _instgen_jit_add()
  _instgen_audit_add()
endfunction()
