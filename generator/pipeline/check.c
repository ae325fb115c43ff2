#include "pipeline/check.h"

#include "plan/rows/entities.h"
#include "spec/row.h"

static RowNumbers list_built_rows(const Plan *plan) {
    RowNumbers rows = {0};
    for (uint32_t number = 0; number < plan->spec->row_count; number++) {
        if (plan->states[number] != ROW_BUILT)
            continue;
        Row row = row_at(plan->spec, number);
        if (failures_is_misspelt(plan, number))
            facts_blame_value(plan->facts, &row, UINT32_MAX, NULL);
        *LIST_ADD(rows) = number;
    }
    return rows;
}

/* Fills the cache with what pipeline_finish will ask. */
static void ask_ahead(const void *context) {
    const Pipeline *pipeline = context;
    probe_ask(&pipeline->options.probe, entities_prepare(pipeline->plan, SIZE_MAX).questions);
}

/* Whether every error, if any, is in the spec's own C++. */
static bool all_are_in_spec(const Failures *failures) {
    for (size_t f = 0; f < failures->list.count; f++) {
        const Fault *fault = failures->list.items[f].items[0].fault;
        if (fault->kind != FAULT_OTHER || *fault->place)
            return false;
    }
    return true;
}

Failures check_rows(Pipeline *pipeline) {
    Failures failures = failures_find(pipeline, list_built_rows(pipeline->plan), ask_ahead);
    if (all_are_in_spec(&failures))
        pipeline_finish(pipeline, PROBE_ALL);
    return failures;
}
