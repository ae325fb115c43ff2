/* The stage behind `link`: compiles the fragments, tries them on nvJitLink, and gathers all that
 * the table needs to link its rows. */
#ifndef INSTGEN_FRAGMENTS_LINKING_H
#define INSTGEN_FRAGMENTS_LINKING_H

#include "bundle/bundling.h"
#include "formats/fragment_record.h"

/* With --jit the record has the headers too, for users' values, and `*bundled` gets their paths. */
FragmentRecord linking_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                           Strings *bundled);

#endif
