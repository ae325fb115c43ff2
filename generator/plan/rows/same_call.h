/* Checks that no `use` rule changes how a row is called. */
#ifndef INSTGEN_PLAN_ROWS_SAME_CALL_H
#define INSTGEN_PLAN_ROWS_SAME_CALL_H

#include "plan/rows/entities.h"

/* Compares the signature of each served subject with its target's; a difference that the rules do
 * not allow is fatal. Fills Plan.same_calls, so that the compiler checks again. */
void same_call_check(Plan *plan, const Entities *entities);

#endif
