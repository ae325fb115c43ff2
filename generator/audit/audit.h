/* The audit: read/ takes binaries to an inventory, report/ and findings/ take that, manifests
 * and logs to one JSON document, and show/ takes the document to tables and a page. */
#ifndef INSTGEN_AUDIT_AUDIT_H
#define INSTGEN_AUDIT_AUDIT_H

#include "audit/report/budgets.h"

typedef struct {
    Inputs inputs;
    Strings architectures;  /* such as "90a"; none for all */
    const Source *baseline; /* or NULL */
    Budgets budgets;
    Strings profiles, headers;
    const char *filter; /* the first spec is for a template whose name contains this; or NULL */
} Audit;

/* The report, which instgen-formats(5) describes. */
json_t *audit_run(const Audit *audit);

#endif
