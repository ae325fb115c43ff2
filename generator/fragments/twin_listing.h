/* Compares two kernels in nvcc's listing: a skeleton, and its twin, which has the real values in
 * place of the proxies. They must have the same code, but for names and the linked members. */
#ifndef INSTGEN_FRAGMENTS_TWIN_LISTING_H
#define INSTGEN_FRAGMENTS_TWIN_LISTING_H

#include "base/map.h"
#include "link/listing_tokens.h"

/* The functions, variables, types and enumerators of a listing. */
typedef struct {
    Map names;
    LIST(Item) items; /* by the numbers of `names`: the definition, if there is one */
    Buffer scratch;
} TwinListing;

TwinListing twin_listing_read(const char *text);
/* The two functions each name a kernel and then its linked members. Returns NULL if the kernels
 * agree, and otherwise the place of the twin's code that differs, as listing_place gives it. */
const char *twin_listing_compare(TwinListing *listing, const char *of_skeleton,
                                 const char *of_twin);

#endif
