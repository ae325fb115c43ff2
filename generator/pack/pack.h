/* Packs the built instances into units. */
#ifndef INSTGEN_PACK_PACK_H
#define INSTGEN_PACK_PACK_H

#include "formats/layout.h"
#include "pack/forecast.h"

typedef struct {
    uint32_t units;    /* at most this many, where contexts and the split allow; 0 for no limit */
    uint32_t jobs;     /* how many compile at once; 0 if unknown */
    double memory_mib; /* what those share; 0 for no limit */
    uint32_t split;    /* a bit for each axis whose values never share a unit */
    bool thrifty;      /* without `jobs`, keep the units' fixed costs below those of their rows */
    const Layout *layout; /* where the rows were before, or NULL to pack afresh */
} PackOptions;

/* The limits that the options give. Unknown jobs are a fixed number, never this machine's. */
BuildLimits pack_limits(const PackOptions *options);
/* Fills Plan.units, and each built instance's `unit`. Returns the forecast for a fresh packing,
 * which is the packing itself unless the layout was kept. */
Forecast pack_units(Plan *plan, const Prices *prices, const PackOptions *options);
/* As pack_units, for a plan that has built rows, where the jobs are shared and its part is `count`
 * units. `old_numbers` may be NULL. */
Forecast pack_units_into(Plan *plan, const Prices *prices, const PackOptions *options,
                         uint32_t count, const uint32_t *old_numbers);
/* Per instance, the number of its unit in the layout, or NONE. NULL if no layout is to be kept. */
const uint32_t *pack_old_numbers(const Plan *plan, const PackOptions *options);
/* The layout that keeps this packing. */
Layout pack_layout(const Plan *plan, const PackOptions *options);

#endif
