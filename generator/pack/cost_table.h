/* Looks costs up in one table of a cost file, by a spec's rows and contexts. Also gives the names
 * that the file uses for contexts, passes and the spec itself. */
#ifndef INSTGEN_PACK_COST_TABLE_H
#define INSTGEN_PACK_COST_TABLE_H

#include "formats/costs.h"
#include "formats/mode.h"
#include "plan/context.h"

/* A row whose own cost is known. */
typedef struct {
    uint32_t row;
    double value;
} KnownRow;

typedef LIST(KnownRow) KnownRows;

/* A table whose names are resolved to the rows and values of a spec. */
typedef struct {
    const Spec *spec;
    const CostTable *table;
    double *factors[MAX_AXES]; /* per value; NULL where the table has none for the axis */
    KnownRows known;           /* in row order */
    const char *outdated;      /* an axis, value or row that the spec does not have; or NULL */
} BoundTable;

/* Binds a table. A value without a factor gets that of the nearest integer, or else 1. */
const BoundTable *cost_table_bind(const Spec *spec, const CostTable *table);
/* The cost of a unit with no rows; for headers that were not measured, the mean of the others. */
double cost_table_unit(const BoundTable *bound, const Context *context);
/* What a row adds by the factors alone. */
double cost_table_estimate(const BoundTable *bound, const Row *row);
/* The row's own figure, or NULL. */
const KnownRow *cost_table_known(const BoundTable *bound, uint32_t row);
/* What a row adds: its own figure, or else the estimate. */
double cost_table_row(const BoundTable *bound, uint32_t row);

/* The table without the axes, values and rows that the spec no longer has. */
CostTable cost_table_prune(const Spec *spec, const CostTable *table);
/* Sorts into row order. */
void cost_table_sort(KnownRows rows);

/* A context's name in CostTable.units: its headers and flags. */
const char *cost_table_unit_name(const Context *context);
/* The tables of the passes that compile a context: "host", "sm_90", "compute_100"... */
Strings cost_table_passes(const Context *context, Mode mode);
/* A short text that changes with the spec's template, headers, flags or values. */
const char *cost_table_fingerprint(const Spec *spec);

#endif
