# Run-time compilation. The functions read the variables of a call (see add.cmake).

# Appends to the caller's `options` what the generator needs for JIT: JIT_FLAGS, and a place to list the
# bundle's headers.
function(_instgen_jit_options)
  if(NOT arg_JIT)
    return()
  endif()
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config AND NOT CMAKE_CONFIGURATION_TYPES STREQUAL config)
    message(WARNING "${title}: JIT compiles rows with the flags and definitions of ${config}, in every "
      "configuration. Give CMAKE_CONFIGURATION_TYPES one name, or use a build folder for each.")
  endif()
  foreach(flag IN LISTS arg_JIT_FLAGS)
    list(APPEND options "--jit-flag=${flag}")
  endforeach()
  _instgen_text_pack(list "${output_dir}.bundled")
  list(APPEND options --bundle-list "${list}")
  return(PROPAGATE options)
endfunction()

# Makes an edit of a bundled header configure again, which refreshes the bundle and tries it on NVRTC.
function(_instgen_jit_add)
  if(arg_JIT)
    _instgen_text_lines(headers "${output_dir}.bundled")
    _instgen_configure_depends(${headers})
  endif()
endfunction()
