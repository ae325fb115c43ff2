/* Where the linker, which keeps one copy of each instance and inline function, would let one unit
 * run code that was compiled for another. */
#ifndef INSTGEN_PLAN_LINKAGE_H
#define INSTGEN_PLAN_LINKAGE_H

#include "plan/plan.h"
#include "toolchain/flags.h"

/* The words of a unit's command that -D and --target-flag give. */
Strings linkage_words(const Spec *spec, Strings definitions, Strings target_flags);
/* The words of those flags that can change what a function does, as they take effect. */
Strings linkage_code_flags(const Spec *spec, Strings words);
/* The row of a built instance whose class its header exports, or NONE. */
uint32_t linkage_exported_row(const Plan *plan);
/* Whether the units have host code that is not all compiled alike, or that a header exports. */
bool linkage_needs_isolation(const Plan *plan, bool is_exported);

/* Whether this is the macro with which convert gives a row its own unit. No code reads it. */
bool linkage_is_row_mark(const Flag *flag);

#endif
