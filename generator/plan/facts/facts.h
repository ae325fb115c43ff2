/* What the compiler is asked about a spec's values, and what its answers mean for rows. Each text
 * has a shared question, asked with the headers that all rows have, or with the first others that
 * give it a meaning. locals.h asks some again for each row's own. */
#ifndef INSTGEN_PLAN_FACTS_FACTS_H
#define INSTGEN_PLAN_FACTS_FACTS_H

#include "plan/facts/row_contexts.h"

/* Where a question came from. */
typedef struct {
    uint32_t row;   /* the first row that has it */
    uint32_t local; /* its place in Facts.locals + 1, or 0 */
    bool consulted; /* whether an expression used its answer */
    bool varies;    /* whether two settings give it different answers */
    bool retry;     /* whether it is worth asking again with more headers */
} Origin;

typedef struct {
    const Spec *spec;
    bool have_clang;      /* if not, there are no questions */
    Context base;         /* the headers that every unit includes */
    Questions questions;  /* for probe_ask */
    LIST(Origin) origins; /* per question */
    Map question_keys;
    uint32_t **of_variable; /* per variable and cell, the question of its identity; or NULL */
    uint32_t **of_fact;     /* per fact and cell, its question */
    uint32_t **of_guard;    /* per fact and cell, the question of its guard; or NULL */
    size_t retries;         /* how many rounds facts_retry has tried */
    LIST(uint32_t) locals;  /* the shared questions that are asked in each setting */
    size_t shared_count;    /* after this many questions come those, setting by setting */
    Contexts settings;
    Partition early; /* without the rules whose `when` needs a fact */
    Partition late;  /* with them: as the row is compiled */
} Facts;

/* Lists the questions. Without clang, a spec that needs a fact is an error. */
Facts *facts_prepare(const Spec *spec, Archs architectures, bool have_clang);
/* Reopens the questions that failed, with headers that only some rows include, and then adds those
 * of each setting. Returns false when nothing is left to ask. Fatal if the headers do not parse. */
bool facts_retry(Facts *facts);
/* The value of a fact on a row, as Environment.fact wants it. `context` is the Facts. */
int64_t facts_value(void *context, uint32_t index, const Row *row);
/* The shared question of a fact on a row. */
const Question *facts_shared(const Facts *facts, uint32_t index, const Row *row);
/* The shared question of a variable's identity on a row, or NULL if there is none. */
const Question *facts_identity(const Facts *facts, const Variable *variable, const Row *row);
/* Ends the command, at the value's own place, if a row has a type that the compiler does not know,
 * or other C++ text that failed with `error`, which may be NULL. Looks only at these axes. */
void facts_blame_value(const Facts *facts, const Row *row, uint32_t axes, const char *error);
/* Warns of types that the compiler does not know. */
void facts_warn_of_unknown_types(const Facts *facts);
/* Ends the command if the headers of a question did not parse. */
void facts_check_headers(const Spec *spec, const Question *question);

#endif
