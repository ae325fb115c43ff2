# Writes OUTPUT, the page instgen(1), from SOURCE and the --help of PROGRAM, so that the two agree.
# With no PROGRAM, the page only points to the help.
cmake_minimum_required(VERSION 3.22)

# Gives the program's help, as roff text.
function(read_help out)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} --help OUTPUT_VARIABLE text
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REPLACE "~" "\\(ti" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends a command's subsection to `commands`.
function(describe name)
  read_help(text ${name})
  string(REGEX REPLACE "^usage: (instgen [^ ]+) ([^\n]*)\n\n" ".SS ${name}\n\\\\fB\\1\\\\fR \\2\n.PP\n"
         text "${text}")
  # An option's line is its name, perhaps a value that is not in plain words, and then its help.
  string(REGEX REPLACE "\n  (\\\\-[^ \n]+)(( [^ \n]*[A-Z|][^ \n]*)?) +"
         "\n.TP\n\\\\fB\\1\\\\fI\\2\\\\fR\n" text "${text}")
  string(REPLACE "\n\nOptions:" "" text "${text}")
  string(REGEX REPLACE "\n\nExamples:\n(.*)" "\n.PP\nExamples:\n.EX\n\\1.EE\n" text "${text}")
  set(commands "${commands}${text}" PARENT_SCOPE)
endfunction()

set(commands "Run \\fBinstgen \\-\\-help\\fR for their list.\n")
if(PROGRAM)
  set(commands "")
  read_help(overview)
  string(REGEX MATCH "Commands:(\n  [^\n]+)+" overview "${overview}")
  string(REGEX MATCHALL "\n  [^ ]+" names "${overview}")
  list(TRANSFORM names STRIP)
  foreach(name IN LISTS names)
    describe(${name})
  endforeach()
endif()
string(STRIP "${commands}" commands)
file(READ "${SOURCE}" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "${page}")
