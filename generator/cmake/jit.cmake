# Run-time compilation. The functions read the variables of a call (see add.cmake).

# Appends to the caller's `options` what the generator needs for JIT: the target's flags that change
# device code, so that NVRTC compiles a row as nvcc would, and a place to list the bundle's headers.
function(_instgen_jit_options)
  if(NOT arg_JIT)
    return()
  endif()
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config AND NOT CMAKE_CONFIGURATION_TYPES STREQUAL config)
    message(WARNING "${title}: JIT compiles rows with the flags and definitions of ${config}, in every "
      "configuration. Give CMAKE_CONFIGURATION_TYPES one name, or use a build folder for each.")
  endif()
  set(switches "use_fast_math|G|device-debug|lineinfo|generate-line-info|restrict|"
               "extra-device-vectorization")
  set(settings "ftz|prec-div|prec-sqrt|fmad|maxrregcount|Xptxas|ptxas-options|dopt")
  list(JOIN switches "" switches)
  _instgen_toolchain_flags(flags)
  set(chosen "")
  while(NOT flags STREQUAL "")
    list(POP_FRONT flags flag)
    if(flag MATCHES "^--?(${settings})$")
      list(POP_FRONT flags value)
      list(APPEND chosen "${flag}=${value}")
    elseif(flag MATCHES "^--?((${switches})|(${settings})=.*)$")
      list(APPEND chosen "${flag}")
    endif()
  endwhile()
  foreach(flag IN LISTS chosen arg_JIT_FLAGS)
    list(APPEND options "--jit-flag=${flag}")
  endforeach()
  _instgen_text_pack(list "${output_dir}.bundled")
  list(APPEND options --bundle-list "${list}")
  return(PROPAGATE options)
endfunction()

# Makes an edit of a bundled header configure again, which refreshes the bundle and tries it on NVRTC.
function(_instgen_jit_add)
  if(arg_JIT)
    file(READ "${output_dir}.bundled" headers)
    string(REGEX MATCHALL "[^\n]+" headers "${headers}")
    _instgen_configure_depends(${headers})
  endif()
endfunction()
