/* What the compiler is asked about whole instances: that they exist, which are one entity, and
 * that a served row is called as its target is. */
#ifndef INSTGEN_PLAN_ROWS_ENTITIES_H
#define INSTGEN_PLAN_ROWS_ENTITIES_H

#include "plan/plan.h"

/* A row that is put to the compiler. Its questions are indices, or NONE. */
typedef struct {
    uint32_t row;
    uint32_t context;  /* in Plan.contexts */
    uint32_t identity; /* which entity it is */
    uint32_t entry;    /* its entry point and signature */
    bool omitted;      /* only its signature is wanted, and it need not exist */
} Subject;

typedef struct {
    Questions questions;    /* for probe_ask; none without clang */
    LIST(Subject) subjects; /* in row order */
} Entities;

/* Lists the questions for the plan's instances and the rows that they serve. If those are more
 * than `limit`, takes a sample that has each value and each reason. */
Entities entities_prepare(Plan *plan, size_t limit);
/* Acts on the answers. An instance that does not exist is fatal. */
void entities_apply(Plan *plan, const Entities *entities);
/* A row's question about its entry point, or NULL. */
const Question *entities_entry(const Entities *entities, uint32_t row);

#endif
