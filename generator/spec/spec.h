/* A spec, checked and resolved. Every value keeps its place in the file. */
#ifndef INSTGEN_SPEC_SPEC_H
#define INSTGEN_SPEC_SPEC_H

#include "base/diag.h"
#include "base/map.h"

#include <stdint.h>

#define MAX_SPEC_BYTES ((size_t)16 << 20)
#define MAX_AXES 32
#define MAX_ROWS (UINT32_C(1) << 24)
#define MAX_BUILT_ROWS (UINT32_C(1) << 17)

/* No index. */
#define NONE UINT32_MAX

/* One combination: the index of its value on each axis. */
typedef struct {
    uint32_t at[MAX_AXES];
} Row;

typedef enum {
    VALUE_TYPE,    /* from `types` */
    VALUE_INTEGER, /* from `values`, `range` or `cases` */
    VALUE_BOOLEAN,
    VALUE_TEXT, /* C++ text: a constant, a template, or in `cases` a type */
    VALUE_LABEL /* the name of a `cases` axis, which has only labels */
} ValueKind;

/* Something with a value on each row. It has one cell for each combination of the axes that it
 * depends on: its own, and those of the holes in its values. */
typedef struct {
    const char *name;
    ValueKind kind;
    uint32_t axis;              /* the axis that it belongs to; NONE for a fact */
    uint32_t axes;              /* a bit for each axis that it depends on */
    uint32_t strides[MAX_AXES]; /* of its cells, along those axes */
    uint32_t cell_count;
    int64_t *integers;      /* per cell, for integers and booleans */
    const char **spellings; /* per cell, for the other kinds */
    Position *places;       /* per value of its axis; NULL for a range */
    uint32_t index;         /* in Spec.variables */
} Variable;

typedef enum { HOLE_VALUE, HOLE_LABEL, HOLE_ALIAS } HoleForm;

/* How far a hole depends on the spelling of its value. */
typedef enum {
    FIT_WHOLE,     /* a whole template argument: not at all */
    FIT_QUALIFIED, /* as in `const @T@ *`: only if the spelling has a declarator, as `int *` has */
    FIT_TEXT       /* it may be pasted, quoted or be part of an expression */
} HoleFit;

/* Literal text, followed by a hole unless `variable` is NULL. */
typedef struct {
    const char *text;
    const Variable *variable;
    HoleForm form;
    HoleFit fit;
} Piece;

/* Text with holes. */
typedef struct {
    LIST(Piece) pieces; /* none for a pattern that the spec does not have */
    uint32_t axes;      /* a bit for each axis that its holes depend on */
    Position at;
} Pattern;

typedef LIST(Pattern) Patterns;

typedef enum { MATCH_EXACT, MATCH_AT_LEAST, MATCH_DIVIDES } Match;

typedef struct {
    const char *name;
    Position at;          /* of its name */
    uint32_t count;       /* of values */
    uint32_t stride;      /* between rows that are neighbours on this axis */
    Map labels;           /* in order; empty for a range */
    const Variable *self; /* what callers ask by: its only variable, its key, or its labels */
    bool is_cases;        /* whether it ties variables together */
    const Variable *key;  /* the tied variable that `key` names, or NULL */
    Match match;
    uint32_t otherwise; /* a value's index, or NONE */
    bool skip_invalid;
    bool fallback; /* a request whose row cannot run goes on to the next match */
    bool unused;   /* it may reach no hole */
} Axis;

typedef enum { FACT_INTEGER, FACT_TRAIT, FACT_DEFINED, FACT_MACRO } FactKind;

/* Something that an expression asks the compiler. */
typedef struct {
    FactKind kind;
    const Variable *question; /* per cell: a C++ expression, or a macro's name */
    const Variable *guard;    /* FACT_TRAIT: an expression that is true for a class type */
    const char *text;         /* as the spec wrote it */
    Position at;
} Fact;

typedef struct Expr Expr;

typedef enum { RULE_REQUIRE, RULE_USE, RULE_ARCHITECTURES, RULE_INCLUDE, RULE_FLAGS } RuleKind;

typedef struct {
    const char *name;
    const char *why;       /* or NULL */
    const char *condition; /* what it asks for, in one line for messages; or NULL */
    Position at;           /* of its name */
    RuleKind kind;
    const Expr *when;      /* or NULL */
    const Expr *require;   /* RULE_REQUIRE */
    uint32_t use_axes;     /* RULE_USE: a bit for each axis that it replaces */
    Row use;               /* and the replacements */
    Strings unused;        /* parameters whose pointee type may change */
    Position unused_at;    /* of that list */
    bool force;            /* whether the target need not suit the request */
    Strings architectures; /* RULE_ARCHITECTURES: as written */
    Patterns texts;        /* RULE_INCLUDE, RULE_FLAGS */
} Rule;

typedef enum { KIND_KERNEL, KIND_FUNCTION, KIND_CLASS, KIND_TEXT } Kind;

typedef struct {
    const char *name;
    const char *path; /* as given */
    Position at;      /* of the document */
    Strings files;    /* every file that was read, the spec first */
    bool is_cuda;     /* or plain C++ */
    Kind kind;
    Pattern instance;  /* the kernel, function, class or text */
    Pattern signature; /* optional: the function type that picks an overload */
    Pattern declare;   /* optional, for text */
    Pattern entry;     /* optional, for class and text */
    Patterns includes;
    bool prune_static_asserts;
    Axis axes[MAX_AXES];
    uint32_t axis_count;
    uint32_t row_count;
    LIST(Variable *) variables;
    Map variable_names; /* in the order of `variables` */
    LIST(Rule) rules;
    LIST(Fact) facts; /* of the rules, and of expressions parsed later */
} Spec;

/* Reads and checks a spec file. */
Spec *spec_load(const char *path);
/* As spec_load, for text in memory. Other files are looked for beside `source->name`. */
Spec *spec_parse(const Source *source);
/* The key that gives the spec its kind: "kernel", "function", "class" or "text". */
const char *spec_kind_name(Kind kind);
/* Whether some axis has `fallback`. */
bool spec_falls_back(const Spec *spec);
/* Whether some hole of the variable has this fit. */
bool spec_has_hole(const Spec *spec, const Variable *variable, HoleFit fit);
/* Every pattern that can reach generated code. */
Patterns spec_patterns(const Spec *spec);

#endif
