/* What `plan` and `profile` say of a profile: where its calls go. */
#ifndef INSTGEN_REPORT_PROFILE_REPORT_H
#define INSTGEN_REPORT_PROFILE_REPORT_H

#include "plan/rows/coverage.h"

/* Prints the calls by the state of their rows. Nothing if `coverage` is NULL. */
void profile_report(const Coverage *coverage, const Plan *plan);
/* Prints the "profile" member of `plan --json`, after a comma. Nothing if `coverage` is NULL. */
void profile_report_json(const Coverage *coverage, const Plan *plan);
/* Prints each spec's rows, by falling calls. */
void profile_report_rows(const Profile *profile);

#endif
