# Stands in the environment's prefix for the file of this name in instgen's Python package.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../../../bin/instgen" --cmake-dir
                OUTPUT_VARIABLE _instgen_package OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(_instgen_file "${CMAKE_CURRENT_LIST_FILE}" NAME)
include("${_instgen_package}/${_instgen_file}")
