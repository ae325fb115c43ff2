/* The last steps of deciding rows: architectures, then the selection, then what is built. */
#ifndef INSTGEN_PLAN_ROWS_SELECT_H
#define INSTGEN_PLAN_ROWS_SELECT_H

#include "plan/plan.h"
#include "toolchain/arch_patterns.h"

/* The rows that the user asks for. */
typedef struct {
    const Expr *only;      /* or NULL */
    const char *only_text; /* as it was given */
    const bool *profiled;  /* per row: whether a profile names it; or NULL */
    double share;          /* of the profile's calls, that those rows were chosen to cover */
    bool is_idle;          /* the profile has calls, but none of this spec */
    bool jit;              /* the other targets are compiled at run time */
} Selection;

/* Whether a row's rules leave it one of --arch, or there is no --arch. */
bool select_has_architecture(const Plan *plan, uint32_t number);
/* The patterns of the `architectures` rules that apply to a row. */
ArchRules select_architecture_rules(const Plan *plan, uint32_t number);
/* Whether a row, if it were built, would run on a GPU. */
bool select_runs_on(const Plan *plan, uint32_t number, int capability);
/* Omits the targets that are left with no architecture. */
void select_architectures(Plan *plan);
/* Keeps the targets of the selected rows. Selecting no valid row is fatal, unless the spec is idle,
 * or `jit` is set and `only` is absent or the word `false`. */
void select_rows(Plan *plan, const Selection *selection);
/* Lists the remaining targets in Plan.instances. */
void select_instances(Plan *plan);
/* What a row is, or would be, compiled with. */
Context select_own_context(const Plan *plan, uint32_t number);
/* The number of that in Plan.contexts, which gets it if it is new. */
uint32_t select_context(Plan *plan, uint32_t number);

#endif
