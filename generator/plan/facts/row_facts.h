/* Repeats shared questions in each row context, because a row's own headers or flags can change the
 * answer: a rule's -DWIDE may change sizeof(index_t). Only questions that can decide a row are
 * repeated: the facts of the rules, and the identities of values that would make rows merge. */
#ifndef INSTGEN_PLAN_FACTS_ROW_FACTS_H
#define INSTGEN_PLAN_FACTS_ROW_FACTS_H

#include "plan/facts/facts.h"

/* Whether C++ text has only words whose meaning no header or flag of a rule changes. */
bool row_facts_has_fixed_words(const char *text);
/* Once the shared questions are answered, picks those to repeat, and adds them for each early row
 * context. */
void row_facts_ask_early(Facts *facts);
/* Once those are answered, finds the late row contexts, and adds the questions for the new ones. */
void row_facts_ask_late(Facts *facts);
/* Once all are answered, sets Origin.varies. */
void row_facts_compare(Facts *facts);
/* The question whose answer the rules see on a row, in place of a shared one. */
const Question *row_facts_for_rules(const Facts *facts, const Question *shared, const Row *row);
/* The same in the context that the row is compiled in. NULL if `shared` is. */
const Question *row_facts_as_compiled(const Facts *facts, const Question *shared, const Row *row);
/* A bit for each axis along which the row context may change what a variable's value names. */
uint32_t row_facts_axes(const Facts *facts, const Variable *variable);

#endif
