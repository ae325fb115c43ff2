/* The stage behind `check`. */
#ifndef INSTGEN_PIPELINE_CHECK_H
#define INSTGEN_PIPELINE_CHECK_H

#include "pipeline/failures.h"

/* Instantiates every built row of a pipeline that has been decided. Unless a row fails inside the
 * headers, it also finishes the pipeline, whose errors about the spec are more exact. */
Failures check_rows(Pipeline *pipeline);

#endif
