/* Names what is behind a budget that is exceeded. */
#ifndef INSTGEN_AUDIT_REPORT_BLAME_H
#define INSTGEN_AUDIT_REPORT_BLAME_H

#include "audit/report/document.h"

/* A sentence on the axis values, or else the arguments or templates, that explain most of the
 * growth; without a baseline, on the largest. NULL if there are none. */
const char *blame_sizes(const json_t *report);

#endif
