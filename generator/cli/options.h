/* The options that say how the user's code is compiled. */
#ifndef INSTGEN_CLI_OPTIONS_H
#define INSTGEN_CLI_OPTIONS_H

#include "cli/command.h"
#include "probe/probe.h"

extern const Option compiler_options[];

/* Reads them. Headers are looked for in `first_folder`, and then on the -I paths. */
ProbeOptions compiler_read(const Arguments *arguments, const char *first_folder);
/* The list of --arch; empty if it was not given. */
Archs compiler_architectures(const Arguments *arguments);

#endif
