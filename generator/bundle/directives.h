/* The places where a C++ text names a header, in every branch that NVRTC could take. */
#ifndef INSTGEN_BUNDLE_DIRECTIVES_H
#define INSTGEN_BUNDLE_DIRECTIVES_H

#include "base/arena.h"

#include <stdbool.h>

/* An #include, or a __has_include. */
typedef struct {
    size_t start, end; /* from the first letter of its word to the end of the header's name */
    unsigned line;     /* where it starts, from 1 */
    const char *name;  /* NULL if a macro gives it */
    bool is_angled;    /* <name> */
    bool is_next;      /* include_next */
    bool is_test;      /* __has_include */
    bool is_wrapped;   /* a test through a macro, HAS(<name>); `start` is that of its argument */
} Directive;

typedef LIST(Directive) Directives;

/* In order. Leaves out the branches that are dead under NVRTC whatever else is defined. */
Directives directives_find(const char *text);

#endif
