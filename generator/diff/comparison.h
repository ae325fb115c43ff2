/* plan --diff: reads the older version, and compares the plan with it. */
#ifndef INSTGEN_DIFF_COMPARISON_H
#define INSTGEN_DIFF_COMPARISON_H

#include "diff/diff.h"
#include "pipeline/pipeline.h"

/* Compares with the spec or manifest at `path`, which may be a pipe. Unless the options name a
 * layout or ask to rebalance, it first packs the plan again, with rows in their earlier units. */
Diff comparison_run(Pipeline *pipeline, const char *path);

#endif
