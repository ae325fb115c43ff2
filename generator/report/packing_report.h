/* What the commands say of a packing: its units, and how long they will take to build. */
#ifndef INSTGEN_REPORT_PACKING_REPORT_H
#define INSTGEN_REPORT_PACKING_REPORT_H

#include "pipeline/packing.h"

/* Prints the units and the forecasts, for `plan`. */
void packing_report(const Packing *packing, const Plan *plan);
/* Prints the "units" and "prediction" members of `plan --json`, each after a comma. */
void packing_report_json(const Packing *packing, const Plan *plan);
/* Warns if measured costs show that the layout holds the build back. */
void packing_report_slow_layout(const Packing *packing);

#endif
