/* Merges targets in which every hole names the same type or constant. */
#ifndef INSTGEN_PLAN_ROWS_MERGE_H
#define INSTGEN_PLAN_ROWS_MERGE_H

#include "plan/plan.h"

/* Points each such target to the first in row order, and warns of differences that this loses. */
void merge_rows(Plan *plan);
/* Gives those warnings for a row that has just been pointed to its twin. */
void merge_warn(Plan *plan, uint32_t twin, const Row *row);

#endif
