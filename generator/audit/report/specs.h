/* The report's view of each manifest. */
#ifndef INSTGEN_AUDIT_REPORT_SPECS_H
#define INSTGEN_AUDIT_REPORT_SPECS_H

#include "audit/report/document.h"
#include "audit/report/match.h"

/* The list of "specs", with or without the kernels that their rows launch. */
json_t *specs_list(Matches matches, bool with_launches);

#endif
