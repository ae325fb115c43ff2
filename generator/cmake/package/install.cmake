# Install rules: the program, and the package that find_package(instgen) loads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

block()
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
endblock()
