/* The types with which a fragment calls or offers functions. A symbol holds no return type and no
 * layout, and with C linkage no parameters, so the linker joins fragments that disagree on them. */
#ifndef INSTGEN_FRAGMENTS_SIGNATURES_H
#define INSTGEN_FRAGMENTS_SIGNATURES_H

#include "base/arena.h"

#define SIGNATURE_MARK "="

/* For each such function of nvcc's listing: the mark, its symbol, a space, a digest of its type and
 * its place. For each struct that the type leads to: the same, with ":" and the struct's name after
 * the symbol. */
Strings signatures_read(const char *listing);

#endif
