#include "cost/sampler.h"

#include "base/random.h"
#include "spec/row.h"

#include <stdlib.h>

/* Each choice is the best of this many rows. */
#define CANDIDATES 1024

Sampler sampler_new(const Plan *plan) {
    Sampler sampler = {.plan = plan, .pool = NEW(uint32_t, plan->instances.count)};
    for (uint32_t i = 0; i < plan->instances.count; i++)
        if (plan->states[plan->instances.items[i].row] == ROW_BUILT)
            sampler.pool[sampler.count++] = i;
    random_shuffle(sampler.pool, sampler.count);
    for (uint32_t a = 0; a < plan->spec->axis_count; a++)
        sampler.uses[a] = NEW(uint32_t, plan->spec->axes[a].count);
    return sampler;
}

static const Instance *instance_at(const Sampler *sampler, size_t place) {
    return &sampler->plan->instances.items[sampler->pool[place]];
}

size_t sampler_unknowns(const Sampler *sampler) {
    const Spec *spec = sampler->plan->spec;
    size_t unknowns = 1;
    for (const Axis *axis = spec->axes; sampler->count && axis < spec->axes + spec->axis_count;
         axis++) {
        bool *seen = NEW(bool, axis->count);
        for (size_t i = 0; i < sampler->count; i++) {
            uint32_t value = instance_at(sampler, i)->row / axis->stride % axis->count;
            unknowns += !seen[value];
            seen[value] = true;
        }
        unknowns--;
    }
    return unknowns;
}

/* How often the row's values were taken; or, with a `model`, on how many axes the two differ. */
static uint64_t drawback(const Sampler *sampler, uint32_t number, const Row *model) {
    const Spec *spec = sampler->plan->spec;
    Row row = row_at(spec, number);
    uint64_t sum = 0;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        sum += model ? row.at[a] != model->at[a]
                     : (uint64_t)sampler->uses[a][row.at[a]] * spec->axes[a].count;
    return sum;
}

/* Takes the best row of a context, or of any if that is NONE. NULL if there is none in sight. */
static const Instance *take_row(Sampler *sampler, uint32_t context, const Row *model) {
    size_t best = NOT_FOUND;
    uint64_t least = UINT64_MAX;
    for (size_t i = sampler->taken; i < sampler->count && i < sampler->taken + CANDIDATES; i++) {
        const Instance *instance = instance_at(sampler, i);
        if (context != NONE && instance->context != context)
            continue;
        uint64_t own = drawback(sampler, instance->row, model);
        best = own < least ? i : best;
        least = own < least ? own : least;
    }
    if (best == NOT_FOUND)
        return NULL;
    uint32_t chosen = sampler->pool[best];
    sampler->pool[best] = sampler->pool[sampler->taken];
    sampler->pool[sampler->taken] = chosen;
    const Instance *instance = instance_at(sampler, sampler->taken++);
    Row row = row_at(sampler->plan->spec, instance->row);
    for (uint32_t a = 0; a < sampler->plan->spec->axis_count; a++)
        sampler->uses[a][row.at[a]]++;
    return instance;
}

Observation sampler_take(Sampler *sampler, size_t size, bool alike) {
    const Instance *instance = take_row(sampler, NONE, NULL);
    if (!instance)
        abort();
    Observation unit = {.context = instance->context};
    Row first = row_at(sampler->plan->spec, instance->row);
    while (instance) {
        *LIST_ADD(unit.rows) = instance->row;
        instance =
            unit.rows.count < size ? take_row(sampler, unit.context, alike ? &first : NULL) : NULL;
    }
    return unit;
}
