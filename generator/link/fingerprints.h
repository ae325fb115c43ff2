/* Tells whether two listings define a function alike. */
#ifndef INSTGEN_LINK_FINGERPRINTS_H
#define INSTGEN_LINK_FINGERPRINTS_H

#include "link/listing_symbols.h"

/* Per symbol that is defined: a digest of its code, and of the static functions and variables that
 * it uses. The names that nvcc makes up for each unit do not count. */
const char **fingerprints_take(ListingSymbols *symbols, const char *listing);

#endif
