# The compiled tests, which ctest runs. pytest runs the other folders.
if(INSTGEN_BUILD_TESTS)
  add_subdirectory(unit)
endif()
if(INSTGEN_BUILD_KERNELS)
  add_subdirectory(gpu)
endif()
