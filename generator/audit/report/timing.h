/* Where a build's time went. */
#ifndef INSTGEN_AUDIT_REPORT_TIMING_H
#define INSTGEN_AUDIT_REPORT_TIMING_H

#include "audit/report/document.h"

/* Adds "builds", from each Ninja log, and "phases" and "compiles", from the files of nvcc --time.
 */
void timing_report(json_t *report, const Inputs *inputs);
/* The report's builds as a trace for chrome://tracing or Perfetto. */
json_t *timing_trace(const json_t *report);

#endif
