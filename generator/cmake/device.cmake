# MODE device. Each unit is one compile command, `instgen embed -- [launcher] nvcc -fatbin -c`, which
# leaves an ordinary object. So nothing but the link waits for the units, and no source of the target does.
# The functions read the variables of a call (see add.cmake) and those of the generated NAME.cmake.

# Stops at a build that device mode cannot serve.
function(_instgen_device_check)
  _instgen_variable(id CMAKE_CUDA_COMPILER_ID)
  _instgen_variable(version CMAKE_CUDA_COMPILER_VERSION)
  if(NOT id STREQUAL "NVIDIA" OR version VERSION_LESS 12.8)
    message(FATAL_ERROR "${title}: MODE device needs nvcc 12.8 or later, and the CUDA compiler is "
                        "${id} ${version}. Use MODE objects.")
  endif()
endfunction()

# Puts `instgen embed` outside every launcher of the helper, so that a cache stores the fatbin.
function(_instgen_device_wrap)
  set(launcher embed)
  _instgen_variable(machine CMAKE_SYSTEM_PROCESSOR)
  if(machine)
    list(APPEND launcher "--machine=${machine}")
  endif()
  if(arg_PRIVATE_VARIABLES)
    list(APPEND launcher --private-variables)
  endif()
  if(NOT arg_DIVIDE_AMONG STREQUAL "")
    list(APPEND launcher --export-slots)
  endif()
  _instgen_launcher_wrap(${helper} CUDA ${launcher} --)
endfunction()

# Makes the helper compile device code only, and gives the flags that its units need for that.
function(_instgen_device_prepare out)
  _instgen_device_check()
  _instgen_device_wrap()
  string(TOUPPER "${config}" upper)
  set_target_properties(${helper} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION OFF INTERPROCEDURAL_OPTIMIZATION_${upper} OFF)

  # For the dependency file nvcc also preprocesses the host side, where a unit is empty. With this macro
  # that skips the runtime's header, and the unit includes it: too late for a forced include.
  if(instgen_forced_include)
    set(${out} -fatbin PARENT_SCOPE)
  else()
    set(${out} -fatbin -D__CUDA_RUNTIME_H__ PARENT_SCOPE)
  endif()
endfunction()
