# The generator. It builds on its own too, which is how instgen_add() makes one for the host.
cmake_minimum_required(VERSION 3.22)
project(instgen_generator VERSION 0.1.0 LANGUAGES C)

option(INSTGEN_WERROR "Treat warnings as errors" OFF)
option(INSTGEN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(MSVC)
  message(FATAL_ERROR "On Windows, instgen itself is built with MinGW-w64. A project that uses MSVC "
                      "names that program in INSTGEN_EXECUTABLE.")
endif()

find_path(INSTGEN_JANSSON_INCLUDE_DIR jansson.h)
find_library(INSTGEN_JANSSON_LIBRARY jansson)
find_path(INSTGEN_XXHASH_INCLUDE_DIR xxhash.h)
if(NOT INSTGEN_JANSSON_INCLUDE_DIR OR NOT INSTGEN_JANSSON_LIBRARY OR NOT INSTGEN_XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR "instgen needs Jansson and xxHash (Debian: libjansson-dev libxxhash-dev)")
endif()
find_path(INSTGEN_LIBCLANG_INCLUDE_DIR clang-c/Index.h
  HINTS /usr/lib/llvm-22/include /usr/lib/llvm-21/include /usr/lib/llvm-20/include
        /usr/lib/llvm-19/include /usr/lib/llvm-18/include /usr/lib/llvm-17/include
        /usr/lib/llvm-16/include)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS ../templates/emit/* runtime/*)
add_custom_command(OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=embedded.c
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS ${embedded} embed.cmake
  VERBATIM)

# probe/clang/ is all the code that needs libclang's headers.
file(GLOB sources CONFIGURE_DEPENDS
  base/*.c toolchain/*.c binary/*.c formats/*.c spec/*.c matrix/*.c probe/*.c
  plan/*.c plan/facts/*.c plan/rows/*.c pack/*.c bundle/*.c link/*.c fragments/*.c emit/*.c cost/*.c
  pipeline/*.c report/*.c diff/*.c cli/*.c cli/commands/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
# These need ELF, NVRTC's loader or the resource usage of children. cli/linux_only.c stands in for them.
if(WIN32)
  list(FILTER sources EXCLUDE REGEX
    "/(binary|bundle|fragments|link)/[^/]*$|/(os_posix|precompile_report|deferred_unit|fragment_record)\\.c$")
  list(FILTER sources EXCLUDE REGEX "/(audit|calibrate|defer|embed|isolate|precompile)\\.c$")
  file(GLOB windows_sources CONFIGURE_DEPENDS base/windows/*.c binary/kernel_names.c bundle/twin_macros.c)
  list(APPEND sources ${windows_sources})
else()
  list(FILTER sources EXCLUDE REGEX "/cli/linux_only\\.c$")
endif()
add_library(instgen_core STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
if(INSTGEN_LIBCLANG_INCLUDE_DIR)
  file(GLOB clang_sources CONFIGURE_DEPENDS probe/clang/*.c)
  target_sources(instgen_core PRIVATE ${clang_sources})
  target_include_directories(instgen_core SYSTEM PRIVATE "${INSTGEN_LIBCLANG_INCLUDE_DIR}")
  target_compile_definitions(instgen_core PRIVATE INSTGEN_HAVE_LIBCLANG)
else()
  message(STATUS "instgen: no clang-c/Index.h (Debian: libclang-22-dev); only --no-clang will work")
endif()

# The audit links only the demangler. It opens libelf, zstd and LZ4 when it runs.
find_path(INSTGEN_LIBELF_INCLUDE_DIR gelf.h PATH_SUFFIXES libelf)
find_path(INSTGEN_IBERTY_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty)
find_library(INSTGEN_IBERTY_LIBRARY iberty)
set(missing "")
if(NOT INSTGEN_LIBELF_INCLUDE_DIR)
  list(APPEND missing "libelf (Debian: libelf-dev)")
endif()
if(NOT INSTGEN_IBERTY_INCLUDE_DIR OR NOT INSTGEN_IBERTY_LIBRARY)
  list(APPEND missing "libiberty (Debian: libiberty-dev)")
endif()
if(WIN32)
  message(STATUS "instgen: the audit works on Linux only")
elseif(missing)
  list(JOIN missing " and " missing)
  message(STATUS "instgen: `instgen audit` will not work without ${missing}")
  set_property(SOURCE cli/commands/audit.c PROPERTY COMPILE_DEFINITIONS
    "INSTGEN_AUDIT_LACKS=\"${missing}\"")
else()
  file(GLOB_RECURSE audit_sources CONFIGURE_DEPENDS audit/*.c)
  target_sources(instgen_core PRIVATE ${audit_sources})
  set_property(SOURCE ${audit_sources} PROPERTY INCLUDE_DIRECTORIES
    "${INSTGEN_LIBELF_INCLUDE_DIR}" "${INSTGEN_IBERTY_INCLUDE_DIR}")
  target_link_libraries(instgen_core PUBLIC "${INSTGEN_IBERTY_LIBRARY}")
endif()

set_target_properties(instgen_core PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_include_directories(instgen_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(instgen_core SYSTEM PUBLIC
  "${INSTGEN_JANSSON_INCLUDE_DIR}" "${INSTGEN_XXHASH_INCLUDE_DIR}")
target_compile_definitions(instgen_core PUBLIC _GNU_SOURCE INSTGEN_VERSION="${PROJECT_VERSION}")
target_compile_options(instgen_core PUBLIC -Wall -Wextra -Wpedantic
  $<$<BOOL:${INSTGEN_WERROR}>:-Werror>)
target_link_libraries(instgen_core PUBLIC "${INSTGEN_JANSSON_LIBRARY}" ${CMAKE_DL_LIBS} m -pthread)
if(INSTGEN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_options(instgen_core PUBLIC ${sanitizers})
  target_link_options(instgen_core PUBLIC ${sanitizers})
endif()

# Each file of cli/commands/ defines the command of its name.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cli/commands"
  cli/commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1)\n")
list(JOIN commands "" commands)
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")

add_executable(instgen cli/main.c)
target_include_directories(instgen PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(instgen PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_link_libraries(instgen PRIVATE instgen_core)
if(WIN32)
  enable_language(RC)
  target_sources(instgen PRIVATE base/windows/instgen.rc)
  target_compile_options(instgen_core PUBLIC "SHELL:$<$<COMPILE_LANGUAGE:C>:-include base/windows/gnu.h>")
  target_link_options(instgen PRIVATE -static LINKER:--stack,16777216) # libclang runs on this stack
endif()
