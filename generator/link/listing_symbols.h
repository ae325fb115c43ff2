/* The functions and variables of a listing, and which of them its kernels can reach. A listing also
 * holds what only the host uses, such as the virtual tables of exceptions. */
#ifndef INSTGEN_LINK_LISTING_SYMBOLS_H
#define INSTGEN_LINK_LISTING_SYMBOLS_H

#include "base/map.h"
#include "link/listing_tokens.h"

typedef struct {
    bool is_function, is_kernel;
    bool is_constant, is_array; /* of a variable; one in shared memory is no constant */
    bool is_builtin;            /* the toolkit supplies it */
    bool names_address;     /* its definition may take the address of a function or a constant */
    bool is_reached;        /* by a kernel; set by listing_symbols_reach */
    const char *definition; /* where it starts in the listing; NULL if there is none */
    size_t name_index;      /* of its name, among the tokens of that item */
    const char *marker;     /* its line marker, or NULL */
    const char *fault;      /* why no kernel that reaches it can be linked alone; or NULL */
    LIST(size_t) uses;      /* the symbols that its definition names */
    size_t last_user;       /* the number + 1 of the last symbol that was seen to use it */
} ListingSymbol;

/* Empty when zeroed. */
typedef struct {
    Map names;
    LIST(ListingSymbol) list; /* by the numbers of `names` */
    Buffer scratch;
} ListingSymbols;

/* The number of the symbol that a token declares, which is added if it is new. */
size_t listing_symbols_declare(ListingSymbols *symbols, const Item *item, size_t index);
/* The number of the symbol that a token names, or NOT_FOUND. */
size_t listing_symbols_find(ListingSymbols *symbols, const Item *item, size_t index);
/* Notes what the definition of the symbol `user` names, from the token `first` on. */
void listing_symbols_scan(ListingSymbols *symbols, size_t user, const Item *item, size_t first);
/* Marks the kernels, and all that they use. */
void listing_symbols_reach(ListingSymbols *symbols);

#endif
