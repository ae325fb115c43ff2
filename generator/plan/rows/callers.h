/* What the compiler is asked for code that names the template itself, through NAME_extern.hpp:
 * which invalid and omitted rows can be declared, and whether a built row has the same name there.
 */
#ifndef INSTGEN_PLAN_ROWS_CALLERS_H
#define INSTGEN_PLAN_ROWS_CALLERS_H

#include "plan/plan.h"

typedef struct {
    Questions questions; /* for probe_ask */
    LIST(uint32_t) rows; /* per question */
} Callers;

/* Lists the questions, once the instances are known. Rows that need none go to Plan.unbuilt. */
Callers callers_prepare(Plan *plan);
/* Acts on the answers. */
void callers_apply(Plan *plan, const Callers *callers);
/* The question that shows whether a row can be declared; its text is NULL if it cannot be spelt. */
Question callers_question(const Spec *spec, const Context *context, uint32_t row);

#endif
