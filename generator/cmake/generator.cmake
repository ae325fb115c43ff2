# Finding, building and running the program.

# Makes a change to any of the files, or its removal, configure the project again. Their paths may be packed.
function(_instgen_configure_depends)
  _instgen_text_unpack(plain "${ARGN}")
  if(plain STREQUAL "${ARGN}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    return()
  endif()
  foreach(file IN LISTS ARGN)
    _instgen_text_unpack(plain "${file}")
    if(plain STREQUAL file)
      _instgen_configure_depends("${file}")
    elseif(EXISTS "${plain}") # that property is a list, which such a path might break
      configure_file("${plain}" "${CMAKE_BINARY_DIR}/CMakeFiles/instgen-watched" COPYONLY NO_SOURCE_PERMISSIONS)
    endif()
  endforeach()
endfunction()

# Runs one step of the host build; ARGN holds CMake's arguments.
function(_instgen_generator_build_step)
  set(environment --unset=MAKEFLAGS)
  if(CMAKE_CROSSCOMPILING)
    # These describe the target machine.
    foreach(name CC CFLAGS CPPFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE CMAKE_PREFIX_PATH
                 PKG_CONFIG PKG_CONFIG_PATH PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR)
      list(APPEND environment --unset=${name})
    endforeach()
  endif()
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${CMAKE_COMMAND}" ${ARGN}
                  RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    _instgen_text_indent(log "${log}")
    message(FATAL_ERROR "instgen: the generator could not be built for this machine:\n${log}\n"
      "Install what is missing, pass settings in INSTGEN_HOST_CMAKE_ARGS, or set "
      "INSTGEN_EXECUTABLE to an instgen that runs here.")
  endif()
endfunction()

# Builds the generator in a project of its own, since the enclosing one may be for another machine.
function(_instgen_generator_build out sources)
  get_property(build GLOBAL PROPERTY _instgen_generator_build)
  set(settings "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -DCMAKE_BUILD_TYPE=Release)
  if(CMAKE_GENERATOR MATCHES "Ninja")
    list(APPEND settings -G Ninja)
  else()
    list(APPEND settings -G "${CMAKE_GENERATOR}")
  endif()
  file(MAKE_DIRECTORY "${build}")
  if(NOT CMAKE_CROSSCOMPILING)
    file(WRITE "${build}/prefixes.cmake"
         "set(CMAKE_PREFIX_PATH [==[${CMAKE_PREFIX_PATH}]==] CACHE STRING \"\" FORCE)\n")
    list(APPEND settings -C "${build}/prefixes.cmake")
  endif()
  if(NOT EXISTS "${build}/instgen")
    message(STATUS "instgen: building the generator for this machine")
  endif()
  _instgen_generator_build_step(-S "${sources}" -B "${build}" ${settings} ${INSTGEN_HOST_CMAKE_ARGS})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  if(NOT "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}" STREQUAL "")
    set(cores "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  endif()
  _instgen_generator_build_step(--build "${build}" --target instgen --parallel ${cores})

  file(GLOB_RECURSE inputs "${sources}/*.[ch]" "${sources}/../templates/emit/*")
  _instgen_configure_depends(${inputs} "${sources}/CMakeLists.txt")
  set(${out} "${build}/instgen" PARENT_SCOPE)
endfunction()

# Gives the path of a generator that runs on this machine. The search happens once per configure.
function(_instgen_generator out)
  get_property(program GLOBAL PROPERTY _instgen_generator)
  if(NOT program)
    get_property(sources GLOBAL PROPERTY _instgen_generator_sources)
    if(INSTGEN_EXECUTABLE)
      set(program "${INSTGEN_EXECUTABLE}")
    elseif(sources)
      _instgen_generator_build(program "${sources}")
    else()
      get_property(program GLOBAL PROPERTY _instgen_generator_installed)
    endif()
    execute_process(COMMAND "${program}" --version
                    RESULT_VARIABLE status OUTPUT_VARIABLE version ERROR_VARIABLE problem)
    if(NOT status EQUAL 0 OR NOT version MATCHES "^instgen")
      _instgen_text_indent(problem "${program} --version: ${status}\n${problem}")
      message(FATAL_ERROR "instgen: the generator does not run on this machine:\n${problem}\n"
        "Set INSTGEN_EXECUTABLE to an instgen that was built for this machine.")
    endif()
    _instgen_configure_depends("${program}")
    set_property(GLOBAL PROPERTY _instgen_generator "${program}")
  endif()
  set(${out} "${program}" PARENT_SCOPE)
endfunction()

# Runs the generator with a packed list of arguments and gives its standard output, without the white
# space at its end unless VERBATIM follows. Its errors and warnings become CMake's, under `title`;
# but after MAY_FAIL an error only sets `failure`.
# It runs in the caller's `_instgen_working_folder`, if there is one.
function(_instgen_generator_run out title arguments)
  _instgen_generator(program)
  _instgen_text_arguments(code "${arguments}")
  _instgen_text_unpack(shown "${arguments}")
  string(REPLACE ";" " " shown "${shown}")
  message(VERBOSE "instgen: ${program} ${shown}")
  if(NOT "VERBATIM" IN_LIST ARGN)
    string(APPEND code " OUTPUT_STRIP_TRAILING_WHITESPACE")
  endif()
  if(_instgen_working_folder)
    string(APPEND code " WORKING_DIRECTORY \"\${_instgen_working_folder}\"")
  endif()
  cmake_language(EVAL CODE "execute_process(COMMAND \"\${program}\" ${code}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE problems)")
  _instgen_text_indent(indented "${problems}")
  set(failure "")
  if(NOT status EQUAL 0)
    set(failure "the generator failed (${status}):\n${indented}")
    set(output "")
  elseif(NOT problems STREQUAL "")
    message(WARNING "${title}:\n${indented}")
  endif()
  if("MAY_FAIL" IN_LIST ARGN)
    set(failure "${failure}" PARENT_SCOPE)
  elseif(NOT status EQUAL 0)
    message(FATAL_ERROR "${title}: ${failure}")
  endif()
  set(${out} "${output}" PARENT_SCOPE)
endfunction()
