/* What `headers` prints. */
#ifndef INSTGEN_REPORT_HEADERS_REPORT_H
#define INSTGEN_REPORT_HEADERS_REPORT_H

#include "pipeline/header_costs.h"

/* Prints a table for each context, with at most `most` includes. */
void headers_report(const Spec *spec, HeaderCostsList list, size_t most);
/* The same as JSON. */
void headers_report_json(const Spec *spec, HeaderCostsList list, size_t most);

#endif
