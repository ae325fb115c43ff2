/* The rules that `check` suggests. */
#ifndef INSTGEN_REPORT_ADVICE_H
#define INSTGEN_REPORT_ADVICE_H

#include "pipeline/failures.h"

#include <jansson.h>

/* For each failure, a rule that excludes its rows and no passing row; or NULL. */
json_t **advice_rules(const Pipeline *pipeline, const Failures *failures);

#endif
