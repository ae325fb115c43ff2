/* The numbers of the enumerators that callers ask by. */
#ifndef INSTGEN_PLAN_ROWS_ENUMS_H
#define INSTGEN_PLAN_ROWS_ENUMS_H

#include "plan/plan.h"

/* Sets Enumerator.number from the facts, which the units then assert. It is fatal if an enumerator
 * has no number, or one number would select two values. */
void enums_read(const Plan *plan);
/* The question that gave an enumerator's number. */
const Question *enums_question(const Plan *plan, const Enumerator *enumerator);

#endif
