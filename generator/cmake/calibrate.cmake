# The targets TARGET.NAME.calibrate and TARGET.NAME.learn, which write the spec's cost file with the
# target's own settings. The function reads the variables of a call (see add.cmake).

# `options` are those that the generator was run with, packed.
function(_instgen_calibrate_add options)
  _instgen_text_takes_targets(possible)
  if(NOT possible)
    return()
  endif()
  list(APPEND options --target-flag=-w) # if the target had no flag at all, calibrate would assume -O3
  set(costs "${arg_COSTS}")
  if(costs STREQUAL "")
    cmake_path(REPLACE_FILENAME arg_SPEC "${name}.costs.json" OUTPUT_VARIABLE costs)
  endif()
  set(arguments calibrate ${arg_SPEC} -o ${costs} ${options})
  _instgen_text_arguments(code "${arguments}")

  # A script, because a custom command would read generator expressions into the user's text.
  _instgen_generator(program)
  set(script "${output_dir}.calibrate.cmake")
  file(WRITE "${script}" "if(FROM)\n  set(from --from \"\${FROM}\")\nendif()\n"
    "execute_process(COMMAND \"\${PROGRAM}\" ${code} \${from} COMMAND_ERROR_IS_FATAL ANY)\n")
  set(command "${CMAKE_COMMAND}" "-DPROGRAM=${program}")
  add_custom_target(${target}.${name}.calibrate COMMAND ${command} -P "${script}"
    WORKING_DIRECTORY "${_instgen_working_folder}" USES_TERMINAL VERBATIM)
  add_custom_target(${target}.${name}.learn COMMAND ${command} "-DFROM=${output_dir}" -P "${script}"
    WORKING_DIRECTORY "${_instgen_working_folder}" USES_TERMINAL VERBATIM)
  add_dependencies(${target}.${name}.learn ${target})
  set_target_properties(${target}.${name}.calibrate ${target}.${name}.learn PROPERTIES FOLDER instgen)
endfunction()
