/* What each unit asserts, so that a header edit which overturns the plan fails the build. */
#ifndef INSTGEN_EMIT_ASSERTIONS_H
#define INSTGEN_EMIT_ASSERTIONS_H

#include "base/template.h"
#include "plan/plan.h"

/* Those of one unit. */
typedef struct {
    Map facts;                     /* C++ conditions */
    LIST(const Question *) macros; /* each once */
    LIST(const SameCall *) calls;
    Map aliases; /* the `using` declarations that these need */
    bool needs_identity;
    Strings signatures; /* conditions that need signature.hpp */
} Assertions;

/* One for each of the plan's units. `*has_gaps` says whether an edit could overturn a fact that no
 * unit sees, since none has the headers and flags that it came from. */
Assertions *assertions_collect(const Plan *plan, bool *has_gaps);
/* Sets what assertions.hpp asserts. */
void assertions_fill_scope(const Plan *plan, const Assertions *assertions, Scope *scope);

#endif
