/* Checks that no `use` rule changes how a row is called. */
#ifndef INSTGEN_PLAN_CALLS_H
#define INSTGEN_PLAN_CALLS_H

#include "plan/entities.h"

/* Compares the signature of each served subject with its target's; a difference that the rules do
 * not allow is fatal. Fills Plan.same_calls, so that the compiler checks again. */
void calls_check(Plan *plan, const Entities *entities);

#endif
