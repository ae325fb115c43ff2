/* Phrases and JSON that several commands' reports share. */
#ifndef INSTGEN_REPORT_REPORT_H
#define INSTGEN_REPORT_REPORT_H

#include "base/buffer.h"
#include "plan/plan.h"

/* "480 rows: 120 invalid, 45 served, 315 built". */
const char *report_counts(const Plan *plan);
/* A time for people: "0.25 s", "12 s", "4.5 min". */
const char *report_time(double seconds);
/* Appends a row's members: "key", "state", and where they apply "rule", "target" and "reason". */
void report_row_json(const Plan *plan, uint32_t row, Buffer *out);

#endif
