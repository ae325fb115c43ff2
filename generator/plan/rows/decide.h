/* The first two steps of planning: blocks and `require`, then `use`. */
#ifndef INSTGEN_PLAN_ROWS_DECIDE_H
#define INSTGEN_PLAN_ROWS_DECIDE_H

#include "plan/plan.h"

/* Makes rows invalid, and points others to their targets. An unsafe `use` is fatal. */
void decide_rows(Plan *plan);
/* Ends the command if no row is valid. */
void decide_check_some_row_is_left(const Plan *plan);
/* Warns of each rule that did nothing. Call it after the last step that applies rules. */
void decide_warn_of_idle_rules(const Plan *plan);

#endif
