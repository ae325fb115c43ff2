/* What `check` prints: the failures by cause, each with a rule that would exclude its rows. */
#ifndef INSTGEN_REPORT_CHECK_REPORT_H
#define INSTGEN_REPORT_CHECK_REPORT_H

#include "pipeline/failures.h"

/* Prints them as text. Long lists of rows are cut unless `whole` is set. */
void check_report(const Pipeline *pipeline, const Failures *failures, bool whole);
/* Prints them as JSON. */
void check_report_json(const Pipeline *pipeline, const Failures *failures);

#endif
