/* The C++ that a row stands for. */
#ifndef INSTGEN_SPEC_INSTANCE_H
#define INSTGEN_SPEC_INSTANCE_H

#include "spec/spec.h"

/* A row's patterns with their holes filled. */
typedef struct {
    const char *text;      /* the template-id, or the user's own text */
    const char *name;      /* one line that spells the instance */
    const char *signature; /* the function type that picks an overload, or NULL */
    const char *address;   /* an expression for its entry point, or NULL if it has none */
    const char *declare;   /* the user's declaration, or NULL */
    Strings aliases;       /* the `using` declarations that all of these need */
} Spelling;

/* Fills the holes of a row. */
Spelling instance_spell(const Spec *spec, uint32_t row_number);
/* The explicit instantiation of a kernel, function or class, without `template` and `;`. */
const char *instance_declarator(const Spec *spec, const Spelling *spelling, const char *attributes);
/* A header as it follows #include: in angle brackets if the spec has them, else in quotes. */
const char *instance_header(const Pattern *pattern, const char *expanded);
/* An integer as C++, with no need of a header. */
const char *instance_integer(int64_t value);

#endif
