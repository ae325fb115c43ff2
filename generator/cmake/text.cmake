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
