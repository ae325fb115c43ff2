/* Finds the table that best explains what some units took: a factor for each value of each axis,
 * and a figure of its own for each row that the factors get wrong. */
#ifndef INSTGEN_COST_FIT_H
#define INSTGEN_COST_FIT_H

#include "cost/observation.h"
#include "pack/cost_table.h"

/* What the rows of one unit added to its fixed cost. */
typedef struct {
    RowList rows;
    double fixed, added;
    const double *weights; /* the rows' shares, or NULL */
} Evidence;

typedef LIST(Evidence) Evidences;

/* Sets the table's `row` and `factors`, and returns the rows that need their own figures. No row
 * may be in two units. */
KnownRows fit_table(const Spec *spec, Evidences evidences, CostTable *table);

#endif
