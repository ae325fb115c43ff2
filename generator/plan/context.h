/* The headers, flags and architectures that a row is compiled with. */
#ifndef INSTGEN_PLAN_CONTEXT_H
#define INSTGEN_PLAN_CONTEXT_H

#include "base/buffer.h"
#include "probe/question.h"
#include "spec/spec.h"

/* Distinct contexts; empty when zeroed. */
typedef struct {
    LIST(const Context *) list;
    Map texts;
} Contexts;

/* Tells cheaply which rows share a context, so that it is made once for all of them. Rows are of
 * one kind if the same rules apply, and they have the same values in the holes of headers and
 * flags. */
typedef struct {
    const Spec *spec;
    Variable holes; /* the layout of the axes that reach those holes */
    Map texts;
    Buffer text; /* scratch */
} ContextKinds;

/* The context of a row, under the `include` and `flags` rules for which `applies` is true. With
 * no row and no rules, just the headers that have no holes. */
Context context_of_row(const Spec *spec, const Row *row, const bool *applies, Archs architectures);
/* The context's number in the set; a new one gets the next. */
size_t context_intern(Contexts *contexts, Context context);
/* Whether `context` includes every header that `other` does. */
bool context_covers(const Context *context, const Context *other);
/* An empty set of kinds for a spec. */
ContextKinds context_kinds(const Spec *spec);
/* The number of a row's kind; a new one gets the next. */
size_t context_kind_of(ContextKinds *kinds, const Row *row, const bool *applies);

#endif
