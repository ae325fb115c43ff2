/* What `plan` says of a profile: where its calls go. */
#ifndef INSTGEN_REPORT_PROFILE_REPORT_H
#define INSTGEN_REPORT_PROFILE_REPORT_H

#include "plan/rows/coverage.h"

/* Prints the calls by the state of their rows. Nothing if `usage` is NULL. */
void profile_report(const Usage *usage, const Plan *plan);
/* Prints the "profile" member of `plan --json`, after a comma. Nothing if `usage` is NULL. */
void profile_report_json(const Usage *usage, const Plan *plan);

#endif
