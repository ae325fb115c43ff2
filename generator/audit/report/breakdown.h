/* Which values of a template's arguments, or of a spec's axes, make up its cost. */
#ifndef INSTGEN_AUDIT_REPORT_BREAKDOWN_H
#define INSTGEN_AUDIT_REPORT_BREAKDOWN_H

#include "audit/report/document.h"

/* An instance. */
typedef struct {
    Strings values; /* one for each position */
    Cost cost;
} Point;

typedef LIST(Point) Points;

/* For each position: its values, ranked by code, and its `factor`, which is how many times fewer
 * instances there would be if the position made no difference. A position whose value follows
 * from another's counts as one with it, and is `tied` to it. One that follows from several costs
 * nothing. */
json_t *breakdown(Points points, Strings positions);

#endif
