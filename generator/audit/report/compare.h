/* Before and after. A baseline is an earlier report. */
#ifndef INSTGEN_AUDIT_REPORT_COMPARE_H
#define INSTGEN_AUDIT_REPORT_COMPARE_H

#include "audit/report/document.h"
#include "base/diag.h"

/* The part of a report that a comparison reads: no paths and no times. */
json_t *compare_baseline(const json_t *report);
/* Adds "changes": everything whose size differs from the baseline's, the largest growth first.
 * A baseline of release 0.1 has specs without their launches, and is compared with `own_specs`.
 * `wanted` is the architectures that were read; none for all. */
void compare_report(json_t *report, const Source *baseline, json_t *own_specs, Strings wanted);

#endif
