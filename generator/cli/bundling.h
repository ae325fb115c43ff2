/* The stage behind --jit: gathers the headers, and tries them on NVRTC. */
#ifndef INSTGEN_CLI_BUNDLING_H
#define INSTGEN_CLI_BUNDLING_H

#include "cli/pipeline.h"
#include "formats/bundle.h"

/* The bundle for the rows that are not built. `*files` gets the headers that went into it. A header
 * or flag that NVRTC cannot take is fatal. */
Bundle bundling_run(const Pipeline *pipeline, Strings *files);

#endif
