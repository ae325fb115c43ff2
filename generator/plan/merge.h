/* Merges targets in which every hole names the same type or constant. */
#ifndef INSTGEN_PLAN_MERGE_H
#define INSTGEN_PLAN_MERGE_H

#include "plan/plan.h"

/* Points each such target to the first in row order, and warns of differences that this loses. */
void merge_rows(Plan *plan);

#endif
