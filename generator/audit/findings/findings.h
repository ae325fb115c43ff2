/* Findings: what to change, and what that saves. A finding claims shares of the inventory. The one
 * that saves the most gets its shares first, so no byte counts twice. */
#ifndef INSTGEN_AUDIT_FINDINGS_FINDINGS_H
#define INSTGEN_AUDIT_FINDINGS_FINDINGS_H

#include "audit/report/document.h"

typedef struct {
    size_t share;
    double part; /* of its bytes; 1 if the thing goes altogether */
} Claim;

typedef struct {
    const Inventory *inventory;
    json_t *entry; /* in the report; its finder sets the "message", and any members of its own */
    Map sources;
    LIST(Claim) claims;
} Finding;

typedef struct {
    const Inventory *inventory;
    LIST(Finding *) list;
} Findings;

/* Adds a finding. `name` is what it is about. */
Finding *findings_add(Findings *findings, const char *kind, const char *name);
/* Sets its message: the cause, and then the edit or the flag. */
void finding_say(Finding *finding, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds one of its particulars. */
void finding_add_item(Finding *finding, const char *item);
/* Names a unit among its sources. */
void finding_add_unit(Finding *finding, size_t unit);
/* Claims a kernel or a table of a cubin, and the same in its unit's PTX. */
void finding_claim_share(Finding *finding, size_t share);
/* Claims a copy, and names its source. */
void finding_claim_copy(Finding *finding, const Copy *copy);
/* Claims an instance's copies in the objects that are not left out; with NULL, in all. */
void finding_claim_instance(Finding *finding, size_t instance, const bool *is_left_out);
/* Claims a part of all that is in an image, and names its source. */
void finding_claim_image(Finding *finding, const Image *image, double part);
/* Adds "findings" in the order of their savings, and the sum of those to "totals". */
void findings_report(json_t *report, const Findings *findings);

#endif
