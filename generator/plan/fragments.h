/* Splits the linked rows of a plan into fragments: the pieces of C++ that are compiled apart. */
#ifndef INSTGEN_PLAN_FRAGMENTS_H
#define INSTGEN_PLAN_FRAGMENTS_H

#include "plan/plan.h"

typedef struct {
    const char *label; /* for messages: "Metric=l2", or "the skeleton of Capacity=32" */
    const char *text;  /* what follows the headers */
    const Context *context;
    const Link *link; /* NULL for a skeleton */
} Fragment;

/* A row has a skeleton as its part 0, and a further part for each of the spec's links. */
typedef struct {
    LIST(Fragment) list;
    size_t skeleton_count;
    size_t width;                /* parts in a row */
    LIST(const Instance *) rows; /* in row order, the built ones last */
    LIST(uint32_t) parts;        /* per row and part: in `list`; NONE if the row lacks the part */
    Map user_texts;              /* of fragments, with INSTGEN_USER_MARK for a user's value */
    LIST(uint32_t) user_parts;   /* as `parts`: in `user_texts`, or NONE */
} Fragments;

/* Two device functions, which each name a row's kernel and then its linked members: one with the
 * proxies, and one with the values themselves. */
typedef struct {
    const char *of_skeleton, *of_twin; /* their names */
    const char *text;                  /* which follows the headers and the proxies */
} TwinText;

/* Those of the rows that are not built, and if users may add values, then of the others. None for a
 * spec with no `link`. */
Fragments fragments_split(const Plan *plan, bool has_users);
/* Appends the definitions of the proxies. */
void fragments_spell_proxies(const Spec *spec, Buffer *text);
TwinText fragments_spell_twins(const Spec *spec, uint32_t number);
/* Marks a few of `rows` that between them have each test. A row has at most one for each part. */
bool *fragments_sample(const Fragments *fragments, Strings (*tests_of)(const Fragments *, size_t));
/* "2 skeletons and 11 fragments". */
const char *fragments_count(const Fragments *fragments);
/* The labels of the parts of a row; none if it is not linked. */
Strings fragments_of_row(const Spec *spec, const Fragments *fragments, uint32_t number);

#endif
