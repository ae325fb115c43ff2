# Users' text in CMake lists. A semicolon, a lone bracket or a trailing backslash would split or join
# items, so a list of "packed" items holds control characters in their place until it is used.

# Packs one item.
function(_instgen_text_pack out text)
  set(code 14)
  foreach(special ";" "[" "]" "\\")
    string(ASCII ${code} stand_in)
    string(REPLACE "${special}" "${stand_in}" text "${text}")
    math(EXPR code "${code} + 1")
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Packs each item of a list, in which `\;` is a semicolon inside an item.
function(_instgen_text_pack_list out list)
  string(ASCII 14 semicolon)
  string(ASCII 18 separator)
  string(REPLACE "\\;" "${semicolon}" list "${list}")
  string(REPLACE ";" "${separator}" list "${list}")
  _instgen_text_pack(list "${list}")
  string(REPLACE "${separator}" ";" list "${list}")
  set(${out} "${list}" PARENT_SCOPE)
endfunction()

# Gives a packed item's text back.
function(_instgen_text_unpack out text)
  set(code 14)
  foreach(special ";" "[" "]" "\\")
    string(ASCII ${code} stand_in)
    string(REPLACE "${stand_in}" "${special}" text "${text}")
    math(EXPR code "${code} + 1")
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Says whether a packed list has an item that would split, or swallow the next, once it is unpacked.
function(_instgen_text_breaks_list out list)
  string(ASCII 15 open)
  string(ASCII 16 close)
  string(ASCII 17 backslash)
  string(REGEX REPLACE "[^${open}${close};]" "" brackets "${list}")
  while(brackets MATCHES "${open}${close}")
    string(REPLACE "${open}${close}" "" brackets "${brackets}")
  endwhile()
  if(brackets MATCHES "[^;]" OR list MATCHES "${backslash}(;|$)")
    set(${out} TRUE PARENT_SCOPE)
  else()
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Stops at a packed folder that cannot stand on an include path, which CMake keeps as a list.
function(_instgen_text_check_folder folder)
  _instgen_text_breaks_list(breaks "${folder}")
  _instgen_text_unpack(folder "${folder}")
  if(breaks OR folder MATCHES ";")
    message(FATAL_ERROR "${title}: CMake cannot put a folder on the include path whose name has a "
                        "semicolon or an unmatched square bracket, or ends in a backslash:\n ${folder}")
  endif()
endfunction()

# Keeps text that is no generator expression from being read as one, or from ending one.
function(_instgen_text_literal out text)
  string(ASCII 18 opening)
  string(REPLACE "$<" "${opening}" text "${text}")
  string(REPLACE ">" "$<ANGLE-R>" text "${text}")
  string(REPLACE "${opening}" "$<1:$><" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Turns a packed list into words of a build tool's command, for a property such as COMPILE_FLAGS.
function(_instgen_text_command out list)
  string(REPLACE "'" "'\\''" list "${list}")
  string(REPLACE "$" "$$" list "${list}")
  string(REPLACE "$$<" "$<" list "${list}")
  string(REPLACE ";" "' '" list "'${list}'")
  _instgen_text_unpack(list "${list}")
  set(${out} "${list}" PARENT_SCOPE)
endfunction()

# Reads a file's lines as a packed list, whatever their encoding.
function(_instgen_text_lines out file)
  file(READ "${file}" text)
  _instgen_text_pack(text "${text}")
  string(REGEX MATCHALL "[^\n]+" lines "${text}")
  set(${out} "${lines}" PARENT_SCOPE)
endfunction()

# Says whether CMake can create custom targets in the current folder. It refuses some characters there.
function(_instgen_text_takes_targets out)
  set(refused "[<>]")
  if(CMAKE_VERSION VERSION_LESS 3.30)
    set(refused "[<>#]")
  endif()
  if(CMAKE_CURRENT_BINARY_DIR MATCHES "${refused}")
    message(STATUS "${title}: no targets to audit or calibrate, since this CMake takes none in a "
                   "build folder whose path has '${CMAKE_MATCH_0}'")
    set(${out} FALSE PARENT_SCOPE)
  else()
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Turns a packed list into CMake code: one bracket argument per item.
function(_instgen_text_arguments out list)
  string(REPLACE ";" "]" ends "${list};")
  _instgen_text_unpack(ends "${ends}")
  set(fence "=")
  while(ends MATCHES "]${fence}]")
    string(APPEND fence "=")
  endwhile()
  set(code "")
  if(NOT list STREQUAL "")
    string(REPLACE ";" "]${fence}] [${fence}[\n" code " [${fence}[\n${list}]${fence}]")
    _instgen_text_unpack(code "${code}")
  endif()
  set(${out} "${code}" PARENT_SCOPE)
endfunction()

# Indents a program's output, which stops message() from reflowing it.
function(_instgen_text_indent out text)
  string(REGEX REPLACE "\n+$" "" text "${text}")
  string(REPLACE "\n" "\n " text " ${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()
