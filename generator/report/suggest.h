/* Finds a simple rule that tells failing rows from passing ones. */
#ifndef INSTGEN_REPORT_SUGGEST_H
#define INSTGEN_REPORT_SUGGEST_H

#include "spec/spec.h"

/* A number that a rule can name: an integer variable, or the size of a type. */
typedef struct {
    const char *text;         /* in a rule: N, or sizeof(T) */
    const Variable *variable; /* whose cells it has */
    const int64_t *values;    /* per cell */
} Term;

typedef LIST(Term) Terms;

/* Rows that a rule must exclude and rows that it must keep. It may do either with the rest. */
typedef struct {
    const Spec *spec;
    Terms sizes;
    LIST(Row) failing, passing;
} Evidence;

/* Expressions in the language of rules. */
typedef struct {
    const char *failing; /* true on every failing row, and on no passing one */
    const char *when;    /* or NULL */
    const char *require; /* with `when`, excludes those same rows */
} Suggestion;

/* The simplest such rule; all NULL if none is simple. */
Suggestion suggest_rule(const Evidence *evidence);

#endif
