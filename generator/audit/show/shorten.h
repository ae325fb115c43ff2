/* Shortens the names of one list where they agree, and keeps where they differ. */
#ifndef INSTGEN_AUDIT_SHOW_SHORTEN_H
#define INSTGEN_AUDIT_SHOW_SHORTEN_H

#include "base/arena.h"

/* A name longer than `width` loses its namespaces and casts, unless they tell it from another, and
 * then the parts that are furthest from where it differs. Only what tells names apart may pass the
 * width. */
Strings shorten_names(Strings names, size_t width);
/* The start of a text, with at most `limit` bytes and "..." in place of the rest. */
const char *shorten_text(const char *text, size_t limit);

#endif
