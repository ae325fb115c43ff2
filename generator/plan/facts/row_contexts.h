/* A setting is the headers and flags under which some rows' C++ has its meaning. Settings are
 * found before any row is decided, so that the compiler can be asked in each. */
#ifndef INSTGEN_PLAN_FACTS_ROW_CONTEXTS_H
#define INSTGEN_PLAN_FACTS_ROW_CONTEXTS_H

#include "plan/context.h"
#include "spec/expr.h"

/* The headers are parsed once in each. */
#define MAX_SETTINGS 4096

/* Which setting each row has. */
typedef struct {
    Variable layout;   /* of the axes that this depends on */
    uint32_t *of_cell; /* the setting's number */
} Partition;

/* Whether any row may have more than the headers without holes. */
bool settings_differ_from_base(const Spec *spec);
/* Whether some `include` or `flags` rule has a `when` that needs a fact. */
bool settings_need_facts(const Spec *spec);
/* Adds each row's setting to `settings`. Rules whose `when` needs a fact count only if
 * `environment` gives facts; those may depend on the axes in `fact_axes`. */
Partition settings_find(Environment environment, uint32_t fact_axes, Archs architectures,
                        Contexts *settings);
/* The number of a row's setting. */
uint32_t settings_of_row(const Partition *partition, const Row *row);

#endif
