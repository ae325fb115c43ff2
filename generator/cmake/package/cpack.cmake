# What `cpack` makes of the install rules: a tarball and, on Debian, a package.
set(CPACK_GENERATOR TGZ)
# CPack needs both to find the package's dependencies, and without them would fail.
find_program(INSTGEN_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(INSTGEN_FILE_PROGRAM file)
mark_as_advanced(INSTGEN_DPKG_SHLIBDEPS INSTGEN_FILE_PROGRAM)
if(EXISTS /etc/debian_version AND INSTGEN_DPKG_SHLIBDEPS AND INSTGEN_FILE_PROGRAM)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR instgen)
set(CPACK_PACKAGE_CONTACT "The instgen project" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_FILE_NAME "instgen-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION
"instgen turns a JSON spec into the fewest CUDA or C++ template instances that
serve it, packed into units that compile in parallel, with the table that finds
them at run time.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN " | " instgen_libclangs libclang-22-dev libclang-21-dev libclang-20-dev libclang-19-dev
  libclang-18-dev libclang-17-dev libclang-16-dev)
# The program opens these when it needs them, so dpkg-shlibdeps does not see them.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "${instgen_libclangs}"
  "libelf1t64 | libelf1" libzstd1 liblz4-1)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22), ninja-build")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "instgen-${PROJECT_VERSION}")
set(CPACK_SOURCE_IGNORE_FILES "/\\.(git|toolkit|mypy_cache|pytest_cache)(/|$)" "/__pycache__/"
    "^${PROJECT_SOURCE_DIR}/build[^/]*/")
include(CPack)
