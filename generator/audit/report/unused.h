/* What a profile of kernels says of the binaries: the bytes and the compile time that never ran. */
#ifndef INSTGEN_AUDIT_REPORT_UNUSED_H
#define INSTGEN_AUDIT_REPORT_UNUSED_H

#include "audit/report/document.h"

/* Adds "profile", after "builds" and "compiles", whose times it uses. Returns for each instance
 * whether it ran. Profiles that name no kernel are fatal. */
const bool *unused_report(json_t *report, const Inventory *inventory, Strings profiles);

#endif
