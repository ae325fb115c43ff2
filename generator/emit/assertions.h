/* What each unit asserts, so that a header edit which overturns the plan fails the build. */
#ifndef INSTGEN_EMIT_ASSERTIONS_H
#define INSTGEN_EMIT_ASSERTIONS_H

#include "base/template.h"
#include "plan/plan.h"

/* Those of one file. */
typedef struct {
    const Context *context;
    Map facts;                     /* C++ conditions */
    LIST(const Question *) macros; /* each once */
    LIST(const SameCall *) calls;
    Map aliases; /* the `using` declarations that these need */
    bool needs_identity;
    Strings signatures; /* conditions that need signature.hpp */
} Assertions;

/* Conditions under which rows have merged. */
typedef struct {
    Questions questions;
    LIST(uint32_t) twins; /* per question, the first row that needs it */
} Merges;

/* One for each of the plan's units; then one for each context with facts that no unit can assert;
 * then one with no context. `*has_gaps` says whether an edit could overturn a fact unseen, since
 * no file has just the headers and flags that it came from. */
Assertions *assertions_collect(const Plan *plan, bool *has_gaps);
/* The merges of rows that are compiled at run time, where there are several architectures. */
Merges assertions_of_jit_merges(const Plan *plan);
/* Sets what assertions.hpp asserts. */
void assertions_fill_scope(const Plan *plan, const Assertions *assertions, Scope *scope);

#endif
