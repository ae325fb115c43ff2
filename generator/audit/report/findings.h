/* Findings: what could be smaller, and by how much. */
#ifndef INSTGEN_AUDIT_REPORT_FINDINGS_H
#define INSTGEN_AUDIT_REPORT_FINDINGS_H

#include "audit/report/document.h"

/* Adds one to "findings". `name` is what it is about, and `items` are the particulars. */
json_t *finding_add(json_t *report, const char *kind, const char *name, Cost saving, Strings items,
                    const char *message);
/* Finds kernels that are in several objects, and adds their count to "totals". */
void findings_duplicates(json_t *report, const Inventory *inventory);
/* Finds kernels that do next to nothing. Returns for each instance whether all its copies are so.
 */
const bool *findings_stubs(json_t *report, const Inventory *inventory);
/* Finds unreadable entries, weak compression, and links that are near their limit. */
void findings_storage(json_t *report, const Inventory *inventory);

#endif
