/* The stage behind --jit: gathers the headers, and tries them on NVRTC. */
#ifndef INSTGEN_BUNDLE_BUNDLING_H
#define INSTGEN_BUNDLE_BUNDLING_H

#include "formats/bundle.h"
#include "plan/plan.h"
#include "probe/probe.h"

typedef struct {
    bool on;             /* rows that are not built are compiled at run time */
    bool bundle_toolkit; /* the toolkit's headers are embedded too */
    Strings flags;       /* of nvcc, which NVRTC must have too */
} JitOptions;

/* The bundle for the rows that are not built. `*files` gets the headers that went into it. A header
 * or flag that NVRTC cannot take is fatal. */
Bundle bundling_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                    Strings *files);

#endif
