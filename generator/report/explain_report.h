/* What `explain` prints. A request is matched by the code of the generated table itself. */
#ifndef INSTGEN_REPORT_EXPLAIN_REPORT_H
#define INSTGEN_REPORT_EXPLAIN_REPORT_H

#include "plan/plan.h"
#include "runtime/table/match.h"

/* Prints what becomes of a request, which has a value for each of `axes`. */
void explain_report(const Plan *plan, const instgen_axis *axes, const int64_t *request);
/* The same as JSON. */
void explain_report_json(const Plan *plan, const instgen_axis *axes, const int64_t *request);

#endif
