/* The stage behind prune_static_asserts. */
#ifndef INSTGEN_CLI_PRUNE_H
#define INSTGEN_CLI_PRUNE_H

#include "cli/pipeline.h"

/* Makes invalid each target that does not instantiate, and with it the rows that it serves. */
void prune_rows(const Pipeline *pipeline);

#endif
