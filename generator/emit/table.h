/* How the table numbers its instances. */
#ifndef INSTGEN_EMIT_TABLE_H
#define INSTGEN_EMIT_TABLE_H

#include "plan/plan.h"

/* The plan's instances in the table's order: the built ones, then the others, each by row. */
const Instance **table_instances(const Plan *plan);

#endif
