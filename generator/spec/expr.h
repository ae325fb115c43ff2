/* The expressions of rules and of --only: C's, on signed 64-bit integers. */
#ifndef INSTGEN_SPEC_EXPR_H
#define INSTGEN_SPEC_EXPR_H

#include "spec/spec.h"

typedef enum {
    OP_NUMBER,   /* `number` */
    OP_VARIABLE, /* `variable` */
    OP_TEXT,     /* `text` in quotes; as a result, `pattern` */
    OP_FACT,     /* Spec.facts[number] */
    OP_LOOKUP,   /* truth[cell of `variable`]: a comparison with text, decided in advance */
    OP_SAME,     /* whether two variables have the same spelling */
    OP_IN,       /* whether the first operand equals any other */
    OP_ANY,      /* whether any operand is true */
    OP_IN_BLOCK, /* whether a block has the row; `number` has a bit for each axis that they name */
    OP_MIN,
    OP_MAX,
    OP_CHOOSE,
    OP_NOT,
    OP_NEGATE,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_ADD,
    OP_SUBTRACT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_AND,
    OP_OR
} Op;

struct Expr {
    Op op;
    Position at;              /* of its operator, or its only token */
    LIST(Expr *) operands;    /* left to right */
    int64_t number;           /* see Op */
    const char *text;         /* see Op */
    const Variable *variable; /* see Op */
    const bool *truth;        /* see Op */
    const Pattern *pattern;   /* see Op */
    unsigned fact_kinds;      /* a bit for each FactKind that it needs */
    bool is_boolean;          /* it is a condition, and not a count */
    uint32_t cost;            /* the most nodes that an evaluation visits */
    bool bracketed;           /* it was written in brackets */
    bool compares;            /* it was written as a comparison */
    int height;               /* of its tree */
};

/* What an expression is evaluated on. */
typedef struct {
    const Spec *spec;
    const Row *row;
    /* The value of Spec.facts[fact] on the row. It ends the command if there is none. */
    int64_t (*fact)(void *context, uint32_t fact, const Row *row);
    void *context; /* for `fact` */
} Environment;

/* Parses and checks `text`, which starts at `at`. The facts that it needs join Spec.facts. */
const Expr *expr_parse(Spec *spec, const char *text, Position at);
/* As expr_parse, but the result may be text: a text variable, text in quotes, or a choice of them.
 */
const Expr *expr_parse_value(Spec *spec, const char *text, Position at);
/* Whether its result is text. */
bool expr_is_text(const Expr *expr);
/* That text on a row. */
const char *expr_evaluate_text(const Expr *expr, const Environment *environment);
/* The value on a row. Overflow, a bad shift and division by zero are fatal, and name the row. */
int64_t expr_evaluate(const Expr *expr, const Environment *environment);
/* A bit for each axis that it names, in its facts too. */
uint32_t expr_axes(const Spec *spec, const Expr *expr);
/* Whether it asks the compiler anything. */
bool expr_needs_fact(const Expr *expr);
/* Whether it asks about a macro. */
bool expr_needs_macro(const Expr *expr);

#endif
