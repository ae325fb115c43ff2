/* A plan as a manifest. */
#ifndef INSTGEN_EMIT_MANIFEST_H
#define INSTGEN_EMIT_MANIFEST_H

#include "formats/manifest.h"
#include "plan/plan.h"

/* The manifest of a packed plan. */
Manifest manifest_of_plan(const Plan *plan, Mode mode);

#endif
