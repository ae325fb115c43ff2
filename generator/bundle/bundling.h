/* The stage behind --jit: gathers the headers, and tries them on NVRTC. */
#ifndef INSTGEN_BUNDLE_BUNDLING_H
#define INSTGEN_BUNDLE_BUNDLING_H

#include "formats/bundle.h"
#include "plan/plan.h"
#include "probe/probe.h"

/* The first toolkit whose runtime can load a kernel from memory. */
#define OLDEST_RUN_TIME_TOOLKIT 12080

typedef struct {
    bool on;             /* rows that are not built are compiled at run time */
    bool bundle_toolkit; /* the toolkit's headers are embedded too */
    Strings flags;       /* of nvcc, which NVRTC must have too */
} JitOptions;

/* The bundle for the rows that are not built. `*files` gets the headers that went into it. A header
 * or flag that NVRTC cannot take is fatal. */
Bundle bundling_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                    Strings *files);
/* Adds the rows that are not built to a bundle, for profiles. `orders` has one for each instance.
 */
void bundling_list_rows(const Plan *plan, const uint32_t *orders, Bundle *bundle);

#endif
