/* The stage behind --jit: gathers the headers, and tries them on NVRTC. */
#ifndef INSTGEN_BUNDLE_BUNDLING_H
#define INSTGEN_BUNDLE_BUNDLING_H

#include "formats/bundle.h"
#include "pipeline/pipeline.h"

/* The bundle for the rows that are not built. `*files` gets the headers that went into it. A header
 * or flag that NVRTC cannot take is fatal. */
Bundle bundling_run(const Pipeline *pipeline, Strings *files);

#endif
