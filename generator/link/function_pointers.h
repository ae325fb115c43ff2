/* Follows the addresses of device functions through a listing. Each deferred kernel is a program of
 * its own, so an address that one kernel stores means nothing to another. An address is harmless
 * while it only passes through local variables and parameters to a call. */
#ifndef INSTGEN_LINK_FUNCTION_POINTERS_H
#define INSTGEN_LINK_FUNCTION_POINTERS_H

#include "base/map.h"
#include "link/listing_tokens.h"

typedef struct {
    const char *definition; /* where it starts in the listing; NULL if there is none */
    size_t parameters;      /* the index of the bracket that opens them, in that item */
    const char *marker;     /* its line marker, or NULL */
    bool is_used;
} DeviceFunction;

/* A local variable or a parameter that may hold a function's address. */
typedef struct {
    size_t owner;     /* the function that has it */
    const char *name; /* NULL for a parameter */
    size_t position;  /* of that parameter, from 0 */
    size_t held;      /* one function whose address it may hold */
} Holder;

/* Empty when zeroed. */
typedef struct {
    Map names;
    LIST(DeviceFunction) functions; /* by the numbers of `names` */
    LIST(Holder) holders;
    Map holder_keys;
    Buffer scratch;
} FunctionPointers;

/* The number of a function, which is added if it is new. */
size_t function_pointers_declare(FunctionPointers *flow, const char *name);
/* Reads the tokens of an item from `first` on: the body of the function `owner`, or with NOT_FOUND
 * a variable's value. Returns a function whose address may escape, or NOT_FOUND. */
size_t function_pointers_scan(FunctionPointers *flow, const Item *item, size_t first, size_t owner);
/* After the last item, follows the holders. Returns the same. */
size_t function_pointers_follow(FunctionPointers *flow);

#endif
