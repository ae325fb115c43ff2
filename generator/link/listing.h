/* Decides whether a unit's kernels can be linked one by one. LTO-IR cannot be read, but nvcc also
 * lists the device code as C, in NAME.cudafe1.gpu, after templates and before any optimization. */
#ifndef INSTGEN_LINK_LISTING_H
#define INSTGEN_LINK_LISTING_H

#include "base/map.h"

#define LISTING_WANTED "?"

/* What a unit's listings hold. Empty when zeroed. */
typedef struct {
    Map kernels, variables; /* by their symbols */
    bool is_fragment;       /* other units define what it only declares */
    Map entries;            /* of a skeleton: what its function instgen_skeleton names */
    /* Of a fragment: each function's symbol, a space, its fingerprint and its place; or, if it is
     * used and not defined, LISTING_WANTED and its symbol. */
    Strings definitions;
} DeviceCode;

/* Adds one architecture's listing. Returns why its kernels must stay in one program, or NULL. */
const char *listing_read(DeviceCode *code, const char *text);
/* A symbol without what nvcc adds to make it unique, which changes with the path and may change
 * with each compile. `module` is the unit's module ID. */
const char *listing_stable_name(const char *symbol, const char *module);

#endif
