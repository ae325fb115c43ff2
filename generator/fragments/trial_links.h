/* Links a sample of the rows, so that a missing or doubly defined function stops the build. */
#ifndef INSTGEN_FRAGMENTS_TRIAL_LINKS_H
#define INSTGEN_FRAGMENTS_TRIAL_LINKS_H

#include "fragments/compile.h"

/* The sample has each fragment with each set of optional parts that it meets. A failure is fatal.
 */
void trial_links_run(const FragmentTools *tools, const Fragments *fragments,
                     const CompiledFragment *compiled);

#endif
