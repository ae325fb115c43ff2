/* The stage behind prune_static_asserts. */
#ifndef INSTGEN_PIPELINE_PRUNE_H
#define INSTGEN_PIPELINE_PRUNE_H

#include "pipeline/pipeline.h"

/* Makes invalid each target that does not instantiate, and with it the rows that it serves. */
void prune_rows(const Pipeline *pipeline);

#endif
