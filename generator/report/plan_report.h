/* What `plan` prints: what each rule takes from the product, the profile's calls, and the units. */
#ifndef INSTGEN_REPORT_PLAN_REPORT_H
#define INSTGEN_REPORT_PLAN_REPORT_H

#include "pipeline/pipeline.h"

/* Prints that as text, and with `with_rows` a line for every row. */
void plan_report(const Pipeline *pipeline, bool with_rows);
/* The same as JSON. It is printed as it is made, since there may be millions of rows. */
void plan_report_json(const Pipeline *pipeline, bool with_rows);

#endif
