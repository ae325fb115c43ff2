/* One table of a cost file, bound to a spec, and the names by which the file knows a spec's parts.
 */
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

typedef struct {
    const Spec *spec;
    const CostTable *table;
    double *factors[MAX_AXES]; /* per value; NULL where the table has none for the axis */
    KnownRows known;           /* in row order */
    const char *stranger;      /* an axis, value or row that the spec does not have; or NULL */
} Rates;

/* Binds a table. A value without a factor gets that of the nearest integer, or else 1. */
const Rates *rates_bind(const Spec *spec, const CostTable *table);
/* The cost of a unit with no rows; for headers that were not measured, the mean of the others. */
double rates_unit(const Rates *rates, const Context *context);
/* What a row adds by the factors alone. */
double rates_estimate(const Rates *rates, const Row *row);
/* The row's own figure, or NULL. */
const KnownRow *rates_known(const Rates *rates, uint32_t row);
/* What a row adds: its own figure, or else the estimate. */
double rates_row(const Rates *rates, uint32_t row);

/* The table without the axes, values and rows that the spec no longer has. */
CostTable rates_prune(const Spec *spec, const CostTable *table);
/* Sorts into row order. */
void rates_sort(KnownRows rows);

/* A context's name in CostTable.units: its headers and flags. */
const char *rates_unit_name(const Context *context);
/* The tables of the passes that compile a context: "host", "sm_90", "compute_100"... */
Strings rates_passes(const Context *context, Mode mode);
/* A short text that changes with the spec's template, headers, flags or values. */
const char *rates_fingerprint(const Spec *spec);

#endif
