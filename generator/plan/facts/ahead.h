/* Foresees what a spec will ask the compiler, so that one parse of its headers answers both the
 * questions that decide its rows and those about the instances that are left. */
#ifndef INSTGEN_PLAN_FACTS_AHEAD_H
#define INSTGEN_PLAN_FACTS_AHEAD_H

#include "plan/facts/facts.h"

/* For probe_ask_ahead: the shared questions, and those about the rows that may become instances. */
Questions ahead_questions(const Facts *facts);

#endif
