/* The finders. Each is in the file of its name. */
#ifndef INSTGEN_AUDIT_FINDINGS_FINDERS_H
#define INSTGEN_AUDIT_FINDINGS_FINDERS_H

#include "audit/findings/findings.h"
#include "audit/report/match.h"

/* Unreadable entries, weak compression, and links that are near their limit. */
void storage_find(Findings *findings);
/* Architectures that repeat another's code, and PTX that no GPU would use. */
void architectures_find(Findings *findings);
/* Tables that several sources store. */
void repeated_tables_find(Findings *findings);
/* Kernels that several sources compile, by cause. Adds their count to the report's totals. */
void duplicates_find(Findings *findings, json_t *totals);
/* Kernels that do next to nothing. Returns for each instance whether all its copies are so. */
const bool *stubs_find(Findings *findings, Matches matches);
/* Different instances with the same machine code, other than stubs: for a spec's rows with the
 * `use` rule to consider, and for other kernels by template. That is a lead and no proof, since
 * other architectures, flags or releases of the compiler may tell them apart. */
void identical_find(Findings *findings, Matches matches, const bool *is_stub);
/* Instances that only the binaries or only the specs have. Adds to the report's notes. */
void mismatches_find(Findings *findings, Matches matches, json_t *report);

#endif
