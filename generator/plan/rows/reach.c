#include "plan/rows/reach.h"

#include "plan/rows/select.h"

typedef struct {
    const Plan *plan;
    int capability; /* or 0 */
} Build;

static bool is_valid(const void *plan, uint32_t row) {
    return plan_outcome(plan, row).state != ROW_INVALID;
}

static bool can_run(const void *context, uint32_t row) {
    const Build *build = context;
    Outcome outcome = plan_outcome(build->plan, row);
    return outcome.state != ROW_INVALID && outcome.state != ROW_OMITTED &&
           (!build->capability || select_runs_on(build->plan, outcome.target, build->capability));
}

static uint32_t fall_back(Build build, const instgen_axis *axes, const int64_t *request,
                          uint32_t row) {
    if (row == INSTGEN_NONE || !is_valid(build.plan, row) || can_run(&build, row))
        return row;
    return instgen_fall_back(axes, build.plan->spec->axis_count, request, row, can_run, &build);
}

instgen_reach reach_request(const Plan *plan, const instgen_axis *axes, const int64_t *request) {
    uint32_t row = instgen_locate(axes, plan->spec->axis_count, request, is_valid, plan);
    return (instgen_reach){row, fall_back((Build){plan, 0}, axes, request, row)};
}

uint32_t reach_row(const Plan *plan, const instgen_axis *axes, uint32_t row, int capability) {
    int64_t request[MAX_AXES];
    for (uint32_t a = 0; a < plan->spec->axis_count; a++)
        request[a] = instgen_value(&axes[a], instgen_index(&axes[a], row));
    return fall_back((Build){plan, capability}, axes, request, row);
}
