/* Local questions: shared ones that are asked again in each setting, because they can decide a row.
 * Those are the facts, and the values that name the same thing as another. */
#ifndef INSTGEN_PLAN_FACTS_ROW_FACTS_H
#define INSTGEN_PLAN_FACTS_ROW_FACTS_H

#include "plan/facts/facts.h"

/* Once the shared questions are answered, adds those of the settings that need no fact. */
void locals_open_early(Facts *facts);
/* Once those are answered, adds those of the settings that facts choose. */
void locals_open_late(Facts *facts);
/* Once all are answered, notes where the settings disagree. */
void locals_compare(Facts *facts);
/* The question that answers a fact's shared one for the rules, on a row. */
const Question *locals_answer(const Facts *facts, const Question *shared, const Row *row);
/* A shared question, which may be NULL, as the unit that compiles a row would answer it. */
const Question *locals_as_compiled(const Facts *facts, const Question *shared, const Row *row);
/* A bit for each axis by which that may differ for a variable's identity. */
uint32_t locals_axes(const Facts *facts, const Variable *variable);

#endif
