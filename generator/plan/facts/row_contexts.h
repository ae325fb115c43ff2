/* A row context is the headers that a row includes, and those of its flags that can change what the
 * headers mean. Row contexts are found before any row is decided, so that facts can be asked in
 * each. */
#ifndef INSTGEN_PLAN_FACTS_ROW_CONTEXTS_H
#define INSTGEN_PLAN_FACTS_ROW_CONTEXTS_H

#include "plan/context.h"
#include "spec/expr.h"

/* There is a limit because the headers are parsed once in each. */
#define MAX_ROW_CONTEXTS 4096

/* Which row context each row has. */
typedef struct {
    Variable layout;   /* of the axes that this depends on */
    uint32_t *of_cell; /* the row context's number */
} Partition;

/* Whether the row is invalid before any fact is asked, so that its context is never needed. */
bool row_contexts_is_removed(const Spec *spec, const Row *row);
/* Whether some row may have flags, or headers that other rows lack. */
bool row_contexts_differ_from_base(const Spec *spec);
/* Whether some `include` or `flags` rule has a `when` that needs a fact. */
bool row_contexts_need_facts(const Spec *spec);
/* Adds each row's context to `contexts`. Rules whose `when` needs a fact count only if
 * `environment` gives facts; those may depend on the axes in `fact_axes`. */
Partition row_contexts_find(Environment environment, uint32_t fact_axes, Archs architectures,
                            Contexts *contexts);
/* The number of a row's context. */
uint32_t row_contexts_number(const Partition *partition, const Row *row);

#endif
