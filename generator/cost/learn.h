/* Reads what each unit took in a finished Ninja build. */
#ifndef INSTGEN_COST_LEARN_H
#define INSTGEN_COST_LEARN_H

#include "cost/observation.h"
#include "formats/manifest.h"
#include "formats/ninja_log.h"

typedef struct {
    const char *root;    /* the folder that Ninja ran in */
    const char *sources; /* the folder that `generate` wrote */
    const Manifest *manifest;
    const NinjaLog *log;
} FinishedBuild;

typedef struct {
    Observations units; /* with seconds as on an idle machine */
    size_t rows;        /* in those */
    size_t shared;      /* those of them that have rows of other specs too */
    size_t stale;       /* units that are not built, or not as the spec is now */
    size_t cached;      /* units that were too quick to have been compiled */
} Lesson;

/* Finds the output of the spec `name` in or below `folder`, and Ninja's log in or above it. */
FinishedBuild learn_find_build(const char *folder, const char *name);
/* Whether `costs`, which may be NULL, has the fixed cost of each pass of the plan's units. */
bool learn_knows_headers(const Plan *plan, const Costs *costs, Mode mode);
/* Reads the build's units. `known` has their fixed costs, and perhaps the rows' from before. The
 * build ran on `cores` processors. */
Lesson learn_from_build(const Plan *plan, const FinishedBuild *build, const Costs *known,
                        size_t cores);

#endif
