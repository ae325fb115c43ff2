/* A skeleton has a proxy in place of each linked type, so an overload, a specialization or a test
 * for the real type would pass it by. nvcc's front end therefore lists the kernel both ways. */
#ifndef INSTGEN_FRAGMENTS_TWINS_H
#define INSTGEN_FRAGMENTS_TWINS_H

#include "fragments/compile.h"

/* Compares each skeleton with its twin for each value that it meets. A difference is fatal. */
void twins_check(const FragmentTools *tools, const Fragments *fragments,
                 const CompiledFragment *compiled);

#endif
