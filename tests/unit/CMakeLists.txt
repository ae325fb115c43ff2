find_path(INSTGEN_CRITERION_INCLUDE_DIR criterion/criterion.h REQUIRED)
find_library(INSTGEN_CRITERION_LIBRARY criterion REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
add_executable(unit_tests ${sources})
set_target_properties(unit_tests PROPERTIES C_STANDARD 11)
target_include_directories(unit_tests SYSTEM PRIVATE "${INSTGEN_CRITERION_INCLUDE_DIR}")
target_link_libraries(unit_tests PRIVATE instgen_core "${INSTGEN_CRITERION_LIBRARY}")
add_test(NAME unit COMMAND unit_tests)
