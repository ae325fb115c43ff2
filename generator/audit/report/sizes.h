/* The report's totals, architectures and templates. */
#ifndef INSTGEN_AUDIT_REPORT_SIZES_H
#define INSTGEN_AUDIT_REPORT_SIZES_H

#include "audit/report/document.h"
#include "audit/report/parameters.h"

/* Adds "totals", "parts", "architectures", "templates" and "host_templates". */
void sizes_report(json_t *report, const Inventory *inventory, const Parameters *parameters);

#endif
