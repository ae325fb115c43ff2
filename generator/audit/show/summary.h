/* The sentences that open a report. */
#ifndef INSTGEN_AUDIT_SHOW_SUMMARY_H
#define INSTGEN_AUDIT_SHOW_SUMMARY_H

#include "audit/report/document.h"

/* One for each line. */
Strings summary_lines(const json_t *report);

#endif
