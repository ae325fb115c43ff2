/* Packs the built instances into units. */
#ifndef INSTGEN_PLAN_PACK_H
#define INSTGEN_PLAN_PACK_H

#include "formats/layout.h"
#include "plan/plan.h"

typedef struct {
    uint32_t units;       /* at most this many, where contexts allow; 0 for no limit */
    uint32_t jobs;        /* how many compile at once; 0 if unknown */
    const Layout *layout; /* where the rows were before, or NULL to pack afresh */
} PackOptions;

/* Fills Plan.units, and each built instance's `unit`. */
void pack_units(Plan *plan, const PackOptions *options);
/* The layout that keeps this packing. */
Layout pack_layout(const Plan *plan, const PackOptions *options);

#endif
