/* Charges the rows of `function`, `class` and `text` specs for the kernels that they launch. */
#ifndef INSTGEN_AUDIT_REPORT_LAUNCHES_H
#define INSTGEN_AUDIT_REPORT_LAUNCHES_H

#include "audit/report/document.h"
#include "audit/report/match.h"

/* Adds to each Match.costs. A row launches the kernels whose stubs its host code leads to, and the
 * rows that launch one kernel share it evenly. Where the code cannot be followed, the rows of a
 * unit share its kernels, and the report gets a note. */
void launches_charge(Matches matches, const Inventory *inventory, json_t *report);

#endif
