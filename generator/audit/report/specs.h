/* The report's view of each manifest. */
#ifndef INSTGEN_AUDIT_REPORT_SPECS_H
#define INSTGEN_AUDIT_REPORT_SPECS_H

#include "audit/report/document.h"
#include "audit/report/match.h"

/* Adds "specs", and the findings of instances that only the binaries or only the specs have. */
void specs_report(json_t *report, const Inventory *inventory, Matches matches);

#endif
