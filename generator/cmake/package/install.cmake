# Install rules: the program, its manual, and the package that find_package(instgen) loads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

function(_instgen_install)
  set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/instgen")
  set(config "${PROJECT_BINARY_DIR}/package/instgen-config.cmake")
  set(version "${PROJECT_BINARY_DIR}/package/instgen-config-version.cmake")
  configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/instgen-config.cmake.in" "${config}"
    INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_BINDIR
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  # Nothing is linked into the user's program, so the package suits a build for any machine.
  write_basic_package_version_file("${version}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

  file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/generator/cmake/*.cmake")
  install(TARGETS instgen)
  install(FILES ${modules} "${config}" "${version}" DESTINATION "${package_dir}")

  # A program for another machine cannot be asked for its help.
  set(page "${PROJECT_BINARY_DIR}/package/instgen.1")
  set(source "${PROJECT_SOURCE_DIR}/docs/man/instgen.1.in")
  set(script "${CMAKE_CURRENT_LIST_DIR}/manual.cmake")
  set(program "$<TARGET_FILE:instgen>")
  if(CMAKE_CROSSCOMPILING)
    set(program "${INSTGEN_EXECUTABLE}")
  endif()
  add_custom_command(OUTPUT "${page}"
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${program}" "-DSOURCE=${source}" "-DOUTPUT=${page}"
            -P "${script}"
    DEPENDS instgen "${source}" "${script}"
    VERBATIM)
  add_custom_target(instgen_manual ALL DEPENDS "${page}")
  install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES docs/man/instgen-spec.5 docs/man/instgen-formats.5
          DESTINATION "${CMAKE_INSTALL_MANDIR}/man5")

  # These keep their places, so that the links between them hold.
  install(FILES README.md CONTRIBUTING.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)
  foreach(folder generator templates/kernels)
    install(FILES ${folder}/README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/${folder}" OPTIONAL)
  endforeach()
  install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" PATTERN man EXCLUDE)
  # The example of checked-in output builds generated/, which only the source tree has.
  install(DIRECTORY specs/examples DESTINATION "${CMAKE_INSTALL_DOCDIR}/specs"
          PATTERN build EXCLUDE PATTERN checked-in EXCLUDE)
  install(FILES specs/spec.schema.json DESTINATION "${CMAKE_INSTALL_DOCDIR}/specs")
endfunction()
_instgen_install()
