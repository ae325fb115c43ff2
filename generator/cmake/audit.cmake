# TARGET.audit, which runs the audit on a target, and the timing of units. The functions read the
# variables of a call (see add.cmake) and those that the generated NAME.cmake sets.

# Makes nvcc record the phases of each unit in a file of its own, and gives those files' folder.
function(_instgen_audit_time_units out)
  set(folder "${output_dir}.times")
  _instgen_variable(id CMAKE_${language}_COMPILER_ID)
  if(arg_TIME AND NOT id STREQUAL "NVIDIA")
    message(WARNING "${title}: TIME does nothing, since nvcc does not compile these units.")
  endif()
  if(NOT arg_TIME OR NOT id STREQUAL "NVIDIA")
    file(REMOVE_RECURSE "${folder}")
    set(${out} "" PARENT_SCOPE)
    return()
  endif()

  set(owners ${target} ${helper})
  set(files "")
  foreach(group IN LISTS instgen_groups)
    foreach(unit IN LISTS instgen_group_${group}_units)
      list(APPEND files "${unit}.csv")
      # A source's properties belong to a folder, and both owners are in the same one or apart.
      set(folders "")
      foreach(owner IN LISTS owners)
        get_property(owner_folder TARGET ${owner} PROPERTY BINARY_DIR)
        if(NOT owner_folder IN_LIST folders)
          list(APPEND folders "${owner_folder}")
          set_property(SOURCE "${output_dir}/${unit}" TARGET_DIRECTORY ${owner} APPEND PROPERTY
            COMPILE_OPTIONS "--time=${folder}/${unit}.csv")
        endif()
      endforeach()
    endforeach()
  endforeach()
  file(MAKE_DIRECTORY "${folder}")
  file(GLOB present RELATIVE "${folder}" "${folder}/*.csv")
  foreach(file IN LISTS present)
    if(NOT file IN_LIST files)
      file(REMOVE "${folder}/${file}")
    endif()
  endforeach()
  set(${out} "${folder}" PARENT_SCOPE)
endfunction()

# Creates TARGET.audit. Each spec of the target then adds its inputs to a property.
function(_instgen_audit_create)
  _instgen_text_takes_targets(possible)
  if(NOT possible)
    return()
  endif()
  _instgen_generator(program)
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  set(inputs "$<TARGET_FILE:${target}>")
  if(type STREQUAL "OBJECT_LIBRARY")
    set(inputs "$<TARGET_OBJECTS:${target}>")
  endif()
  if(CMAKE_GENERATOR MATCHES "Ninja")
    list(APPEND inputs "${CMAKE_BINARY_DIR}/.ninja_log")
  endif()
  _instgen_variable(options INSTGEN_AUDIT_OPTIONS)
  add_custom_target(${target}.audit
    COMMAND "${program}" audit ${inputs}
            "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},_INSTGEN_AUDIT_INPUTS>>"
            --html "${binary_dir}/${target}.audit.html" ${options}
            "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},INSTGEN_AUDIT_OPTIONS>>"
    COMMENT "Auditing ${target}"
    COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)
  add_dependencies(${target}.audit ${target})
endfunction()

# Adds one call's spec to the audit of its target.
function(_instgen_audit_add)
  get_property(inputs TARGET ${target} PROPERTY _INSTGEN_AUDIT_INPUTS)
  if(NOT inputs AND NOT TARGET ${target}.audit) # the project may have a target of that name
    _instgen_audit_create()
  endif()
  _instgen_audit_time_units(times)
  list(APPEND inputs "${output_dir}/${name}.manifest.json" ${times})
  foreach(library IN LISTS arg_DIVIDE_AMONG)
    list(APPEND inputs "$<TARGET_FILE:${library}>")
  endforeach()
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(helper AND type STREQUAL "OBJECT_LIBRARY")
    get_property(sources TARGET ${helper} PROPERTY SOURCES)
    if(sources MATCHES "\\.(cu|cpp)(;|$)")
      list(APPEND inputs "$<TARGET_OBJECTS:${helper}>")
    endif()
  endif()
  set_property(TARGET ${target} PROPERTY _INSTGEN_AUDIT_INPUTS "${inputs}")
endfunction()
