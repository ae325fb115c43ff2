/* A unit's real compile command, as options of `generate`. */
#ifndef INSTGEN_PIPELINE_REAL_OPTIONS_H
#define INSTGEN_PIPELINE_REAL_OPTIONS_H

#include "formats/compile_commands.h"

/* The options that describe what all units share. `own` are the words that instgen gave this unit
 * alone. The working folder must be the command's. */
Strings real_options_read(const CompileCommand *command, Strings own);

#endif
