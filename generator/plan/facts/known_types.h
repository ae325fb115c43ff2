/* Facts without libclang: those of built-in and fixed-width types, as they are on this machine.
 * Units assert them like any others, so a target on which they differ fails to compile. */
#ifndef INSTGEN_PLAN_FACTS_KNOWN_TYPES_H
#define INSTGEN_PLAN_FACTS_KNOWN_TYPES_H

#include "probe/question.h"

/* Gives a question of the spec's facts its value, or an error that says why it needs libclang. */
void known_types_answer(Question *question);
/* The headers that declare the known types in these texts. No parse has shown that the spec's own
 * headers do so in every unit. */
Strings known_types_headers(Strings texts);

#endif
