/* One spec may be in several targets. Their folders tell its outputs, and their objects, apart. */
#ifndef INSTGEN_AUDIT_REPORT_TARGETS_H
#define INSTGEN_AUDIT_REPORT_TARGETS_H

#include "audit/report/match.h"

/* Loads the manifests and matches each, leaving out the objects that are another one's units. */
Matches targets_match(Strings paths, const Inventory *inventory);

#endif
