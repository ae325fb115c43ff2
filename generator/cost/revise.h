/* Makes a cost file from observations, and from the file before it. */
#ifndef INSTGEN_COST_REVISE_H
#define INSTGEN_COST_REVISE_H

#include "cost/observation.h"

/* The tables that `units` speak of are fitted anew, and the others stay as in `old`, which may be
 * NULL. So does a table that the new one agrees with, to within the noise of a measurement. Rows
 * that were not seen keep their own figures, unless `afresh` and they are built. */
Costs revise_costs(const Plan *plan, const Costs *old, Observations units, bool afresh);

#endif
