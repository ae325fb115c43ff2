/* Facts are what the compiler says of a spec's values: sizeof(T), a trait, a macro, or which type a
 * spelling names. This module lists the questions, and gives their answers to the rules.
 *
 * Each distinct text is asked once, with the headers that all rows include. If it does not compile
 * there, it is asked again with headers that only some rows include. This is its shared question.
 * Since a row's own headers and flags can change an answer, row_facts.h then repeats the questions
 * that matter in each row context. */
#ifndef INSTGEN_PLAN_FACTS_FACTS_H
#define INSTGEN_PLAN_FACTS_FACTS_H

#include "plan/facts/row_contexts.h"

/* What is known of a question, beside its answer. */
typedef struct {
    uint32_t row;    /* the first row that has it */
    uint32_t repeat; /* its index in Facts.repeated + 1; 0 if it is not repeated */
    bool consulted;  /* an expression used its answer */
    bool varies;     /* some row context answers it otherwise */
    bool retry;      /* if it fails, more headers may help */
} Origin;

typedef struct {
    const Spec *spec;
    bool have_clang; /* if not, known_types.h answers the questions */
    Context base;    /* the headers that every unit includes */
    /* For probe_ask: the shared questions, and then each row context's copies of `repeated`. */
    Questions questions;
    size_t shared_count;     /* how many of those are shared */
    LIST(Origin) origins;    /* per question */
    Map question_texts;      /* numbers the shared questions */
    uint32_t **of_variable;  /* per variable and cell, the question of its identity; or NULL */
    uint32_t **of_fact;      /* per fact and cell, its question */
    uint32_t **of_guard;     /* per fact and cell, the question of its guard; or NULL */
    size_t retries;          /* how many rounds facts_retry has tried */
    LIST(uint32_t) repeated; /* the shared questions that are asked again in each row context */
    Contexts row_contexts;
    /* An `include` or `flags` rule may have a `when` that needs a fact, so each row has two. */
    Partition early; /* its context without such rules, in which those facts are asked */
    Partition late;  /* its context with them, in which it is compiled */
} Facts;

/* Lists the shared questions. */
Facts *facts_prepare(const Spec *spec, Archs architectures, bool have_clang);
/* If so, the other headers need not parse on their own: such a header may declare what they use. */
bool facts_has_headers_with_holes(const Spec *spec);
/* Call it after each probe_ask, until it returns false. Its first rounds reopen failed questions
 * with more headers, and its last add those of the early and the late row contexts. Headers that
 * every row includes and that do not parse are fatal. */
bool facts_retry(Facts *facts);
/* The value of a fact on a row, as Environment.fact wants it. `context` is the Facts. */
int64_t facts_value(void *context, uint32_t index, const Row *row);
/* The shared question of a fact on a row. */
const Question *facts_shared(const Facts *facts, uint32_t index, const Row *row);
/* The shared question of a variable's identity on a row, or NULL if there is none. */
const Question *facts_identity(const Facts *facts, const Variable *variable, const Row *row);
/* Looks among a row's values on `axes` for the cause of a failure: a type that the compiler does
 * not know, or other C++ text that gave the same `error`, which may be NULL. If it finds one, it
 * ends the command with a message that points at that value. */
void facts_blame_value(const Facts *facts, const Row *row, uint32_t axes, const char *error);
/* Warns of types that the compiler does not know. */
void facts_warn_of_unknown_types(const Facts *facts);
/* Warns of macros that decided host code, though only the device side defines them. */
void facts_warn_of_device_macros(const Facts *facts);
/* Ends the command if the headers of a question did not parse. */
void facts_check_headers(const Spec *spec, const Question *question);

#endif
