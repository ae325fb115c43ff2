#include "plan/rows/coverage.h"

#include "base/text.h"
#include "plan/rows/reach.h"
#include "spec/row.h"

#include <stdlib.h>

/* A target, and the calls of all the rows that it serves. */
typedef struct {
    uint32_t row;
    double calls;
} Target;

/* The value with this label, or the one that a request for this number now takes; or NONE. */
static uint32_t find_value(const Axis *axis, const instgen_axis *described, const char *label) {
    uint32_t value = label ? axis_find_value(axis, label) : NONE;
    int64_t request[MAX_AXES];
    if (value == NONE && label && described->width == 1 &&
        described->fields->asked_by == INSTGEN_BY_INTEGER &&
        text_to_integer(label, &request[described->place]))
        return instgen_best_choice(described, request);
    return value;
}

/* Returns false if the line names no row. */
static bool add_line(Coverage *coverage, const Spec *spec, const instgen_axis *axes,
                     const ProfileRow *line) {
    Row row = {{0}};
    uint32_t unnamed = 0, named = 0;
    double rows = 1;
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        size_t place = text_index(line->axes, spec->axes[a].name);
        if (place == NOT_FOUND) {
            unnamed |= UINT32_C(1) << a;
            rows *= spec->axes[a].count;
            continue;
        }
        named++;
        row.at[a] = find_value(&spec->axes[a], &axes[a], line->labels.items[place]);
        if (row.at[a] == NONE)
            return false;
    }
    if (unnamed && !named)
        return false;
    coverage->unnamed_axes |= unnamed;
    do
        coverage->calls[row_number(spec, &row)] += (double)line->calls / rows;
    while (row_step(spec, &row, unnamed));
    return true;
}

Coverage *coverage_of_profile(const Spec *spec, const instgen_axis *axes, const Profile *profile) {
    Coverage *coverage = NEW(Coverage, 1);
    coverage->axes = axes;
    coverage->calls = NEW(double, spec->row_count);
    const ProfileRow **lines = profile_ordered(profile);
    for (size_t i = 0; i < profile->rows.count; i++) {
        if (!text_equal(lines[i]->spec, spec->name))
            continue;
        coverage->total += (double)lines[i]->calls;
        if (!add_line(coverage, spec, axes, lines[i]))
            *LIST_ADD(coverage->unknown) = lines[i];
    }
    return coverage;
}

static int compare_targets(const void *first, const void *second) {
    const Target *a = first, *b = second;
    if (a->calls != b->calls)
        return a->calls < b->calls ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

/* A profile holds the rows that were asked for, whatever ran. Each architecture of the build gets
 * an equal part of the calls, which goes to the row that it would take. */
static const double *calls_after_fallback(const Coverage *coverage, const Plan *plan) {
    Archs archs = plan->architectures;
    if (!archs.count || !spec_falls_back(plan->spec))
        return coverage->calls;
    double *calls = NEW(double, plan->spec->row_count);
    for (uint32_t row = 0; row < plan->spec->row_count; row++)
        for (size_t a = 0; coverage->calls[row] > 0 && a < archs.count; a++)
            calls[reach_row(plan, coverage->axes, row, archs.items[a].number)] +=
                coverage->calls[row] / (double)archs.count;
    return calls;
}

const bool *coverage_choose(const Coverage *coverage, const Plan *plan, double share) {
    uint32_t row_count = plan->spec->row_count, *places = NEW(uint32_t, row_count);
    const double *calls = calls_after_fallback(coverage, plan);
    LIST(Target) targets = {0};
    double servable = 0;
    for (uint32_t row = 0; row < row_count; row++) {
        uint32_t target = plan_outcome(plan, row).target;
        if (calls[row] <= 0 || plan->states[target] != ROW_BUILT)
            continue;
        if (!places[target]) {
            LIST_ADD(targets)->row = target;
            places[target] = (uint32_t)targets.count;
        }
        targets.items[places[target] - 1].calls += calls[row];
        servable += calls[row];
    }
    if (targets.count)
        qsort(targets.items, targets.count, sizeof *targets.items, compare_targets);
    bool *taken = NEW(bool, row_count), *chosen = NEW(bool, row_count);
    /* The slack keeps a share that is met exactly from taking one more row by rounding. */
    double wanted = share * servable * (1 - 1e-14), covered = 0;
    for (size_t i = 0; i < targets.count && (share >= 1 || covered < wanted); i++) {
        taken[targets.items[i].row] = true;
        covered += targets.items[i].calls;
    }
    for (uint32_t row = 0; row < row_count; row++)
        chosen[row] = calls[row] > 0 && taken[plan_outcome(plan, row).target];
    return chosen;
}

RowState coverage_state(const Coverage *coverage, const Plan *plan, uint32_t row) {
    RowState state = plan_outcome(plan, row).state;
    bool misses = state == ROW_OMITTED && coverage->calls[row] > 0;
    return misses && reach_row(plan, coverage->axes, row, 0) != row ? ROW_SERVED : state;
}

CallsByState coverage_by_state(const Coverage *coverage, const Plan *plan) {
    CallsByState sums = {0};
    for (uint32_t row = 0; row < plan->spec->row_count; row++) {
        RowState state = coverage_state(coverage, plan, row);
        sums.calls[state] += coverage->calls[row];
        sums.rows[state] += coverage->calls[row] > 0;
    }
    for (size_t i = 0; i < coverage->unknown.count; i++)
        sums.unknown_calls += (double)coverage->unknown.items[i]->calls;
    return sums;
}
