# The step that starts a build. Configure can only estimate a unit's command, so `instgen confirm` reads
# the real one from compile_commands.json, and generates again if that or a header calls for it.
#
# Calls with one estimate share a file of options, which holds the estimate until the step replaces it.
# One of their units is the witness, whose command the step reads. Lists are packed.

# Gives the path of one of the step's files.
function(_instgen_confirm_path out name)
  set(${out} "${CMAKE_BINARY_DIR}/CMakeFiles/instgen/${name}" PARENT_SCOPE)
endfunction()

# Gives the text of a file with one word a line, as --options-file reads it.
function(_instgen_confirm_words out words)
  _instgen_text_pack(backslash "\\")
  string(REPLACE "${backslash}" "${backslash}${backslash}" text "${words}")
  string(REPLACE "\n" "${backslash}n" text "${text}")
  string(REPLACE ";" "\n" text "${text}\n")
  _instgen_text_unpack(text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Gives the file of options for the caller's `call`. `rest` is what else tells its command from others.
function(_instgen_confirm_options_file out estimate rest)
  string(MD5 key "${target};${estimate};${rest}")
  _instgen_confirm_path(file "${key}.options")
  set(text "")
  if(NOT estimate STREQUAL "")
    _instgen_confirm_words(text "${estimate}")
  endif()
  if(NOT EXISTS "${file}")
    file(WRITE "${file}" "${text}")
  endif()
  set_property(GLOBAL PROPERTY _instgen_call/${call}/options_file "${file}")
  set_property(GLOBAL PROPERTY _instgen_call/${call}/estimate "${text}")
  _instgen_text_pack(file "${file}")
  set(${out} "${file}" PARENT_SCOPE)
endfunction()

# Puts the estimates of these calls back, and says whether that changed anything.
function(_instgen_confirm_restore_estimates out calls)
  set(${out} FALSE PARENT_SCOPE)
  foreach(call IN LISTS calls)
    get_property(file GLOBAL PROPERTY _instgen_call/${call}/options_file)
    get_property(estimate GLOBAL PROPERTY _instgen_call/${call}/estimate)
    file(READ "${file}" text)
    if(NOT text STREQUAL "${estimate}")
      file(WRITE "${file}" "${estimate}")
      set(${out} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Offers a unit of `owner`, with the flags that only it has, as the witness of the caller's `call`.
# One that the target compiles itself is the best.
function(_instgen_confirm_offer_witness owner unit own)
  get_property(file GLOBAL PROPERTY _instgen_call/${call}/options_file)
  get_property(known GLOBAL PROPERTY "_instgen_witness/${file}" SET)
  if(NOT known OR owner STREQUAL target)
    _instgen_text_pack(unit "${unit}")
    list(TRANSFORM own PREPEND "--own=")
    set_property(GLOBAL PROPERTY "_instgen_witness/${file}" "${owner};--unit=${unit};${own}")
  endif()
endfunction()

# Adds a call's part to the caller's `job`. A call that has no witness gets an empty unit, which also
# makes CMake link the CUDA runtime.
function(_instgen_confirm_describe call)
  _instgen_add_load()
  get_property(file GLOBAL PROPERTY _instgen_call/${call}/options_file)
  get_property(known GLOBAL PROPERTY "_instgen_witness/${file}" SET)
  if(NOT known)
    set(unit "${output_dir}.empty.cpp")
    if(language STREQUAL "CUDA")
      set(unit "${output_dir}.empty.cu")
    elseif(language STREQUAL "HIP")
      set(unit "${output_dir}.empty.hip")
    endif()
    if(NOT EXISTS "${unit}")
      file(WRITE "${unit}" "// ${name} has no unit. This file shows instgen how one would be compiled.\n")
    endif()
    _instgen_configure_depends("${unit}")
    _instgen_units_set_flags(${target} "${unit}" "")
    _instgen_units_add_sources(${target} "${unit}")
  endif()
  get_property(witness GLOBAL PROPERTY "_instgen_witness/${file}")
  list(POP_FRONT witness owner)
  _instgen_text_pack(options "--options=${file}")
  if(NOT options IN_LIST job)
    list(APPEND job ${witness} "${options}")
    set_property(TARGET ${owner} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  endif()
  _instgen_text_pack(list "--list=${output_dir}/${name}.cmake")
  set(job ${job} "${list}" PARENT_SCOPE)
  set(helpers ${helpers} ${helper} PARENT_SCOPE)
endfunction()

# Gives the start of a command of `instgen confirm`.
function(_instgen_confirm_command out)
  _instgen_generator(program)
  set(command "${program}" confirm --commands "${CMAKE_BINARY_DIR}/compile_commands.json")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    list(APPEND command --config=$<CONFIG>)
  endif()
  set(${out} "${command}" PARENT_SCOPE)
endfunction()

# Creates the step, which runs the jobs that the file `jobs` names.
function(_instgen_confirm_create jobs)
  file(WRITE "${jobs}" "")
  _instgen_confirm_command(command)
  list(APPEND command --options-file "${jobs}")
  set(comment "Confirming instgen's rows")
  if(CMAKE_GENERATOR MATCHES "Ninja")
    # Ninja brings CMake's inputs up to date first, and configures and starts again if one has changed.
    _instgen_confirm_path(changed changed)
    file(TOUCH "${changed}" "${jobs}")
    _instgen_configure_depends("${changed}")
    add_custom_command(OUTPUT "${changed}" COMMAND ${command} --touch "${changed}"
      DEPENDS "${jobs}" DEPFILE "${changed}.d" COMMENT "${comment}" VERBATIM)
    add_custom_target(instgen.confirm DEPENDS "${changed}")
  else()
    # Make reads a target's rules only when those that it depends on are done.
    add_custom_target(instgen.confirm
      COMMAND ${command} -- "${CMAKE_COMMAND}" -S "${CMAKE_SOURCE_DIR}" -B "${CMAKE_BINARY_DIR}" VERBATIM)
  endif()
  set_property(TARGET instgen.confirm PROPERTY FOLDER instgen)
endfunction()

# Says whether this build can have the step.
function(_instgen_confirm_is_possible out)
  _instgen_text_takes_targets(possible)
  if(CMAKE_SUPPRESS_REGENERATION OR NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(possible FALSE)
  endif()
  set(${out} ${possible} PARENT_SCOPE)
endfunction()

# The build may write a header after the step, so the target looks at the job `path` again before it
# links. CMake allows that only from the target's own folder, and an object library does not link.
function(_instgen_confirm_before_link path)
  _instgen_confirm_is_possible(possible)
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
  if(possible AND NOT type STREQUAL "OBJECT_LIBRARY" AND folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    _instgen_confirm_command(command)
    _instgen_confirm_path(jobs jobs)
    add_custom_command(TARGET ${target} PRE_LINK
      COMMAND ${command} --recheck --job "${path}" --touch "${jobs}" VERBATIM)
  endif()
endfunction()

# Without the step, a change of any input configures again.
function(_instgen_confirm_do_without path)
  message(WARNING "${title}: the rows rest on an estimate of the units' flags. To confirm it, the build "
    "needs Ninja or Make, no CMAKE_SUPPRESS_REGENERATION, and a folder that can have custom targets.")
  _instgen_text_lines(inputs "${path}.inputs")
  foreach(input IN LISTS inputs)
    if(EXISTS "${input}")
      _instgen_configure_depends("${input}")
    endif()
  endforeach()
endfunction()

# Has the build repeat the generator's run for `calls`, which had these `arguments`. `path` names the job.
function(_instgen_confirm_add path calls arguments)
  set(job "")
  set(helpers "")
  foreach(call IN LISTS calls)
    _instgen_confirm_describe(${call})
  endforeach()
  _instgen_confirm_is_possible(possible)
  if(NOT possible)
    _instgen_confirm_do_without("${path}")
    return()
  endif()
  _instgen_confirm_words(text "${job};--;${arguments}")
  file(WRITE "${path}" "${text}")
  _instgen_confirm_path(jobs jobs)
  if(NOT TARGET instgen.confirm)
    _instgen_confirm_create("${jobs}")
  endif()
  file(APPEND "${jobs}" "--job=${path}\n")

  # The step does not fail, or no target would build, and no mended CMakeLists.txt would be read.
  _instgen_generator(program)
  cmake_path(GET path FILENAME report)
  if(NOT EXISTS "${path}.errors")
    file(TOUCH "${path}.errors")
  endif()
  add_custom_command(OUTPUT "${path}.passed" DEPENDS "${path}.errors"
    COMMAND "${program}" confirm --report "${path}.errors"
    COMMAND "${CMAKE_COMMAND}" -E touch "${path}.passed" COMMENT "Checking the rows of ${target}" VERBATIM)
  add_custom_target(${report} DEPENDS "${path}.passed")
  set_property(TARGET ${report} PROPERTY FOLDER instgen)
  foreach(owner IN LISTS target helpers)
    add_dependencies(${owner} ${report})
  endforeach()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja") # Make keeps the order of targets that it started with
    add_dependencies(${report} instgen.confirm)
    add_dependencies(${target} ${report} ${helpers})
  endif()
endfunction()
