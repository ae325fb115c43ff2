/* The options of every command that reads a spec: their help, and their reading. */
#ifndef INSTGEN_CLI_OPTIONS_H
#define INSTGEN_CLI_OPTIONS_H

#include "cli/command.h"
#include "pipeline/options.h"

/* What is built, how it is packed, and how the user's code is compiled. */
extern const Option pipeline_options[], packing_options[], compiler_options[];

#define SPEC_OPTIONS pipeline_options, packing_options, compiler_options

/* Reads and checks all of them, whether or not the command will need them. A bad value is fatal.
 * Options that the command does not take get their defaults. */
PipelineOptions options_read(const Arguments *arguments);
/* Just --only, --profile and --coverage. */
SelectOptions options_read_select(const Arguments *arguments);

#endif
