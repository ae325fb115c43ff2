/* The rules that `check` suggests. */
#ifndef INSTGEN_REPORT_ADVICE_H
#define INSTGEN_REPORT_ADVICE_H

#include "pipeline/failures.h"

/* For each failure, a rule as JSON that excludes its rows and no passing row; or NULL. */
Strings advice_rules(const Pipeline *pipeline, const Failures *failures);

#endif
