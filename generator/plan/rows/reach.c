#include "plan/rows/reach.h"

#include "plan/rows/select.h"
#include "spec/blocks.h"
#include "spec/row.h"

typedef struct {
    const Plan *plan;
    int capability; /* or 0 */
} Build;

static bool is_valid(const void *build, uint32_t row) {
    return plan_outcome(((const Build *)build)->plan, row).state != ROW_INVALID;
}

static bool can_run(const void *context, uint32_t row) {
    const Build *build = context;
    Outcome outcome = plan_outcome(build->plan, row);
    return outcome.state != ROW_INVALID && outcome.state != ROW_OMITTED &&
           (!build->capability || select_runs_on(build->plan, outcome.target, build->capability));
}

static uint32_t ignored(const void *build, uint32_t number) {
    const Spec *spec = ((const Build *)build)->plan->spec;
    Row row = row_at(spec, number);
    return blocks_ignored(spec, &row);
}

static instgen_rows rows_of(const Build *build, const instgen_axis *axes) {
    return (instgen_rows){axes, build->plan->spec->axis_count, is_valid, can_run, ignored, build};
}

instgen_reach reach_request(const Plan *plan, const instgen_axis *axes, const int64_t *request) {
    Build build = {plan, 0};
    instgen_rows rows = rows_of(&build, axes);
    return instgen_follow(&rows, request);
}

static void request_of(const Plan *plan, const instgen_axis *axes, uint32_t row, int64_t *request) {
    for (const instgen_axis *axis = axes; axis < axes + plan->spec->axis_count; axis++)
        for (uint32_t k = 0; k < axis->width; k++)
            request[axis->place + k] = instgen_key(axis, instgen_index(axis, row), k);
}

instgen_reach reach_keys_of(const Plan *plan, const instgen_axis *axes, uint32_t row) {
    int64_t request[MAX_AXES] = {0};
    request_of(plan, axes, row, request);
    return reach_request(plan, axes, request);
}

uint32_t reach_row(const Plan *plan, const instgen_axis *axes, uint32_t row, int capability) {
    Build build = {plan, capability};
    if (!is_valid(&build, row) || can_run(&build, row))
        return row;
    int64_t request[MAX_AXES] = {0};
    request_of(plan, axes, row, request);
    instgen_rows rows = rows_of(&build, axes);
    uint32_t other = instgen_search(&rows, request, 0, 0, row);
    return other == INSTGEN_NONE ? row : other;
}
