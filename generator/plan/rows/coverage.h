/* How often each row is asked for, and the fewest targets that cover a share of those calls. */
#ifndef INSTGEN_PLAN_ROWS_COVERAGE_H
#define INSTGEN_PLAN_ROWS_COVERAGE_H

#include "formats/profile.h"
#include "plan/plan.h"
#include "runtime/table/match.h"

/* The calls that a profile records, by the spec's rows. */
typedef struct {
    const instgen_axis *axes;
    double *calls;                    /* per row; a line that lacks an axis is shared out */
    double total;                     /* with the unknown ones */
    LIST(const ProfileRow *) unknown; /* lines that name no row of the spec, by falling calls */
    uint32_t unnamed_axes;            /* a bit for each axis that some line lacks */
    bool is_idle;                     /* the profile has calls, but none of this spec */
} Coverage;

/* Where the calls go under a plan. */
typedef struct {
    double calls[ROW_STATES];
    uint32_t rows[ROW_STATES];
    double unknown_calls;
} CallsByState;

/* Finds the rows that a profile names. `axes` describes the spec's, for values that it dropped. */
Coverage *coverage_of_profile(const Spec *spec, const instgen_axis *axes, const Profile *profile);
/* Per row, whether it was called and its target is one of the fewest that take `share` of the calls
 * that could be served. A row that lacks an architecture of the build passes its calls on to
 * those that it falls back to. Call it before the selection. */
const bool *coverage_choose(const Coverage *coverage, const Plan *plan, double share);
/* What a call of a row comes to: its state, or ROW_SERVED if it falls back. */
RowState coverage_state(const Coverage *coverage, const Plan *plan, uint32_t row);
/* Sums the calls by the state of their rows. */
CallsByState coverage_by_state(const Coverage *coverage, const Plan *plan);

#endif
