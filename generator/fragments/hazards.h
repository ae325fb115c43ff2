/* What would link with no message, and give another kernel than the row built whole. */
#ifndef INSTGEN_FRAGMENTS_HAZARDS_H
#define INSTGEN_FRAGMENTS_HAZARDS_H

#include "fragments/compile.h"

/* Each hazard is fatal, but for a link that nothing calls. */
void hazards_check(const FragmentTools *tools, const Fragments *fragments,
                   const CompiledFragment *compiled);

#endif
