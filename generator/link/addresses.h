/* Follows addresses through the local variables and parameters of a listing. Each deferred kernel
 * is a program of its own, with its own functions and its own copy of each constant. So a
 * function's address must reach nothing but calls, and a constant's must not be compared with
 * another. */
#ifndef INSTGEN_LINK_ADDRESSES_H
#define INSTGEN_LINK_ADDRESSES_H

#include "link/listing_symbols.h"

/* A function or constant that breaks that rule, or NOT_FOUND. Call listing_symbols_reach first. */
size_t addresses_find_fault(ListingSymbols *symbols);

#endif
