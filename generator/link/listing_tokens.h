/* Reads the C in which nvcc lists a unit's device code, one declaration or definition at a time. */
#ifndef INSTGEN_LINK_LISTING_TOKENS_H
#define INSTGEN_LINK_LISTING_TOKENS_H

#include "base/buffer.h"

#include <stdbool.h>

typedef struct {
    const char *start;
    size_t length;
} Token;

/* One declaration or definition at file scope. Zeroed, it is ready for listing_next_item. */
typedef struct {
    LIST(Token) tokens;
    size_t body;        /* the index of a function's opening brace; otherwise the count of tokens */
    const char *marker; /* the last line marker before its first token, or NULL */
} Item;

/* Reads the item at `*at`, and steps over it. False at the end of the text. */
bool listing_next_item(const char **at, Item *item);
/* The token at `index`; an empty one if there is none. */
Token listing_token(const Item *item, size_t index);
/* Whether the token at `index` is `text`. */
bool listing_is(const Item *item, size_t index, const char *text);
/* Whether it is one character out of `characters`. */
bool listing_is_one_of(const Item *item, size_t index, const char *characters);
/* Whether it is an identifier. */
bool listing_is_word(const Item *item, size_t index);
/* Its text, terminated, until the next call with that buffer. */
const char *listing_text(const Item *item, size_t index, Buffer *scratch);
/* The index of the bracket that closes the one at `open`. */
size_t listing_closing(const Item *item, size_t open);
/* Whether the token at `index` begins __attribute__(...), __launch_bounds__(...) or their kin. */
bool listing_is_attribute(const Item *item, size_t index);
/* The index of the name that the declaration at `first` declares: the last word before a parameter
 * list, a bound, a value or the end. SIZE_MAX if there is none. */
size_t listing_declared_name(const Item *item, size_t first);
/* Whether a name is of something static or in an unnamed namespace, and so of one unit only. */
bool listing_has_module_id(const char *name);
/* " (scan.cu:12)" for the line of the source that an item comes from; empty if that is not known.
 */
const char *listing_place(const char *marker);

#endif
