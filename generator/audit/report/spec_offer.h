/* A first spec for a kernel template, from its instances in the binaries. */
#ifndef INSTGEN_AUDIT_REPORT_SPEC_OFFER_H
#define INSTGEN_AUDIT_REPORT_SPEC_OFFER_H

#include "audit/report/document.h"
#include "audit/report/match.h"
#include "audit/report/parameters.h"

typedef struct {
    const Inventory *inventory;
    Matches matches;
    const Parameters *parameters;
    const bool *has_run; /* for each instance; NULL without a profile */
    const char *filter;  /* the template's name must contain this; or NULL */
} SpecOffer;

/* Adds "first_spec" for the dearest template that has no spec and several instances that can be
 * spelled, if there is one. With a profile, that is the one with the most that never ran. */
void spec_offer_report(json_t *report, const SpecOffer *offer);

#endif
