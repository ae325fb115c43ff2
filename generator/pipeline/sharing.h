/* Warns of code that the linker would share between units that compile it differently. */
#ifndef INSTGEN_PIPELINE_SHARING_H
#define INSTGEN_PIPELINE_SHARING_H

#include "pipeline/pipeline.h"

/* For the specs of one library or program. Sets Plan.shares_instances. */
void sharing_check(Pipeline *const *pipelines, size_t count);

#endif
