/* Chooses which rows to measure, so that few tell much about all. */
#ifndef INSTGEN_COST_SAMPLER_H
#define INSTGEN_COST_SAMPLER_H

#include "cost/observation.h"

typedef struct {
    const Plan *plan;
    uint32_t *pool;           /* the built instances, shuffled; the first `taken` are used */
    size_t count, taken;      /* of the pool */
    uint32_t *uses[MAX_AXES]; /* per value: how many rows that were taken have it */
} Sampler;

/* A sampler that has taken nothing yet. It makes the same choices each time. */
Sampler sampler_new(const Plan *plan);
/* How many numbers describe the built rows by their axes: one, and one for each further value. */
size_t sampler_unknowns(const Sampler *sampler);
/* Takes up to `size` rows of one context, at least one, starting from the values that were seen
 * least. The rest are `alike`, or else as different as they can be. The pool must not be used up.
 */
Observation sampler_take(Sampler *sampler, size_t size, bool alike);

#endif
