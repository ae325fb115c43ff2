# The wheel's build, which pyproject.toml starts. The install prefix is the Python package's folder.
# This file is read before a compiler is chosen.
if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "instgen's wheel is for Linux only.")
endif()
set(dependencies "${PROJECT_BINARY_DIR}/dependencies")
message(STATUS "instgen: taking a compiler and libraries from conda-forge")
execute_process(COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/dependencies.py" "${dependencies}"
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "instgen: the wheel's libraries could not be had from conda-forge. Without access to it, "
                      "install a wheel that was built elsewhere, or build with CMake as docs/install.md says.")
endif()

file(READ_SYMLINK "${dependencies}/cc" CMAKE_C_COMPILER) # by its own name, which leads CMake to its ar
set(CMAKE_PREFIX_PATH "${dependencies}")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/instgen")
add_link_options(LINKER:--disable-new-dtags) # so that LD_LIBRARY_PATH does not come first
install(DIRECTORY "${dependencies}/carried/" DESTINATION lib/instgen)

# man looks beside each folder of PATH, so it finds the pages in an active environment.
set(CMAKE_INSTALL_MANDIR "${SKBUILD_DATA_DIR}/share/man")

# CMake looks for packages beside each folder of PATH, so it finds these in an active environment.
foreach(name instgen-config.cmake instgen-config-version.cmake)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/forward.cmake" RENAME ${name}
          DESTINATION "${SKBUILD_DATA_DIR}/share/cmake/instgen")
endforeach()
