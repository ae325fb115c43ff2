/* Follows the addresses of device functions through a listing. Each deferred kernel is a program of
 * its own, so an address that one kernel stores means nothing to another. An address is harmless
 * while it only passes through local variables and parameters to a call. */
#ifndef INSTGEN_LINK_FUNCTION_POINTERS_H
#define INSTGEN_LINK_FUNCTION_POINTERS_H

#include "link/listing_symbols.h"

/* A function whose address may leave a kernel, or NOT_FOUND. Call listing_symbols_reach first. */
size_t function_pointers_find_escape(ListingSymbols *symbols);

#endif
