/* A manifest as a plan again, as far as costs and layouts need one. */
#ifndef INSTGEN_DIFF_FROM_MANIFEST_H
#define INSTGEN_DIFF_FROM_MANIFEST_H

#include "formats/manifest.h"
#include "plan/plan.h"

/* A plan with the manifest's units and instances, in the same order, over a spec that has only
 * labels. It has no row states. A manifest that contradicts itself is fatal, at `at`. */
Plan *from_manifest_plan(const Manifest *manifest, Position at);

#endif
