/* Follows a request through a plan, with the code that the table uses. */
#ifndef INSTGEN_PLAN_ROWS_REACH_H
#define INSTGEN_PLAN_ROWS_REACH_H

#include "plan/plan.h"
#include "runtime/table/match.h"

/* Where a request leads, on a GPU that can run every row that was built. */
instgen_reach reach_request(const Plan *plan, const instgen_axis *axes, const int64_t *request);
/* The row that takes a request for exactly a valid row's values, on a GPU with this compute
 * capability, or with 0 on any. */
uint32_t reach_row(const Plan *plan, const instgen_axis *axes, uint32_t row, int capability);
/* Where the request that has a row's keys leads, on a GPU that runs all of the build. */
instgen_reach reach_keys_of(const Plan *plan, const instgen_axis *axes, uint32_t row);

#endif
