/* Different instances with the same machine code. That is a lead and no proof: other
 * architectures, flags or releases of the compiler may tell them apart. */
#ifndef INSTGEN_AUDIT_REPORT_IDENTICAL_H
#define INSTGEN_AUDIT_REPORT_IDENTICAL_H

#include "audit/report/document.h"
#include "audit/report/match.h"

/* Adds the findings: for a spec's rows with the `use` rule to consider, and for other kernels by
 * template. Stubs are left out. */
void identical_report(json_t *report, const Inventory *inventory, Matches matches,
                      const bool *is_stub);

#endif
