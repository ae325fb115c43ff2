# Writes OUTPUT, a C file that holds FILES as base/embedded.h declares them.
set(arrays "")
set(table "")
foreach(path IN LISTS FILES)
  string(REGEX REPLACE "^.*/(templates/emit|generator)/" "" name "${path}")
  string(MAKE_C_IDENTIFIER "file_${name}" array)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {\n${bytes}0};\n")
  string(APPEND table "    {\"${name}\", ${array}},\n")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"base/embedded.h\"\n${arrays}const Embedded embedded_files[] = {\n${table}    {0, 0}};\n")
