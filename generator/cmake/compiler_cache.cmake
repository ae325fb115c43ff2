# Compiler launchers, and caches among them that would hand out a stale kernel.
# The functions read their caller's `target`.

# Gives the words of the RULE_LAUNCH_COMPILE that applies to `owner`: the older way to set a cache.
# With placeholders it is CTest's launcher, and there are none.
function(_instgen_launcher_rule out owner)
  get_target_property(rule ${owner} RULE_LAUNCH_COMPILE)
  if(NOT rule)
    get_property(binary_dir TARGET ${owner} PROPERTY BINARY_DIR)
    get_directory_property(rule DIRECTORY "${binary_dir}" RULE_LAUNCH_COMPILE)
  endif()
  if(NOT rule)
    get_property(rule GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  set(words "")
  if(rule AND NOT rule MATCHES "<[A-Z_]+>")
    separate_arguments(words UNIX_COMMAND "${rule}")
  endif()
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

# Puts instgen, with the arguments in ARGN, outside every launcher of `owner` for these languages.
function(_instgen_launcher_wrap owner languages)
  _instgen_generator(program)
  _instgen_launcher_rule(rule ${owner}) # CTest's launcher stays outside
  if(rule)
    set_property(TARGET ${owner} PROPERTY RULE_LAUNCH_COMPILE " ")
  endif()
  foreach(language IN LISTS languages)
    get_property(own TARGET ${owner} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${owner} PROPERTY ${language}_COMPILER_LAUNCHER "${program}" ${ARGN} ${rule} ${own})
  endforeach()
endfunction()

# Gives advice if the launcher is a cache that trusts `nvcc -E`, which shows only one architecture.
function(_instgen_launcher_advice out)
  set(${out} "" PARENT_SCOPE)
  get_property(launcher TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER)
  _instgen_launcher_rule(rule ${target})
  list(PREPEND launcher ${rule})
  set(command "")
  foreach(word IN LISTS launcher)
    list(APPEND command "${word}") # with what stands before it, such as `env NAME=VALUE`
    if(word MATCHES "(^|/)ccache$" AND NOT "depend_mode=true" IN_LIST launcher)
      execute_process(COMMAND ${command} --get-config depend_mode OUTPUT_VARIABLE answer ERROR_QUIET)
      if(answer MATCHES "^false")
        set(${out} "Set CCACHE_DEPEND=1 for configure and build." PARENT_SCOPE)
      endif()
    elseif(word MATCHES "(^|/)sccache$")
      execute_process(COMMAND ${command} --version OUTPUT_VARIABLE answer ERROR_QUIET)
      if(answer MATCHES "^sccache 0\\.[0-9]\\.")
        set(${out} "Use sccache 0.11 or later." PARENT_SCOPE)
      endif()
    endif()
  endforeach()
endfunction()

# Warns of such a cache, once in a configure, if the generator's `options` name several architectures.
function(_instgen_launcher_check options)
  string(REGEX MATCH "(^|;)--arch;[^;]+" architectures "${options}")
  string(REGEX MATCHALL "[0-9.]+[af]?" architectures "${architectures}")
  list(REMOVE_DUPLICATES architectures)
  list(LENGTH architectures count)
  get_property(warned GLOBAL PROPERTY _instgen_launcher_warned)
  if(count LESS 2 OR warned OR NOT language STREQUAL "CUDA")
    return()
  endif()
  _instgen_launcher_advice(advice)
  if(advice)
    set_property(GLOBAL PROPERTY _instgen_launcher_warned TRUE)
    message(WARNING "${title}: the compiler cache looks at only one of ${count} architectures, so "
      "after an edit inside `#if __CUDA_ARCH__` it can return the old kernel. ${advice}")
  endif()
endfunction()
