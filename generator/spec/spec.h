/* A spec, checked and resolved. Every value keeps its place in the file. */
#ifndef INSTGEN_SPEC_SPEC_H
#define INSTGEN_SPEC_SPEC_H

#include "base/diag.h"
#include "base/map.h"

#include <stdint.h>

#define MAX_SPEC_BYTES ((size_t)16 << 20)
#define SPEC_LANGUAGES "cuda hip c++"
/* Comes before a HIP spec's own headers. nvcc includes its runtime's by itself, and hipcc does not.
 */
#define HIP_HEADER "<hip/hip_runtime.h>"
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

typedef struct Expr Expr;

/* Something with a value on each row. It has one cell for each combination of the axes that it
 * depends on: its own, and those of the holes in its values. */
typedef struct {
    const char *name;
    ValueKind kind;
    uint32_t axis;              /* the axis that it belongs to; NONE for a fact or a `let` */
    uint32_t axes;              /* a bit for each axis that it depends on */
    uint32_t strides[MAX_AXES]; /* of its cells, along those axes */
    uint32_t cell_count;
    int64_t *integers;      /* per cell, for integers and booleans */
    const char **spellings; /* per cell, for the other kinds */
    Position *places;       /* per value of its axis; NULL for a range */
    uint32_t index;         /* in Spec.variables; NONE for a `let` */
    const Expr *derivation; /* of a `let`; if it needs a fact, lets_settle fills the cells */
    bool *unknown;          /* of a `let`, per cell: it has no value, or none yet */
} Variable;

typedef enum { HOLE_VALUE, HOLE_LABEL, HOLE_WORD, HOLE_ALIAS } HoleForm;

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

typedef enum { MATCH_EXACT, MATCH_AT_LEAST, MATCH_DIVIDES, MATCH_AT_MOST } Match;

/* An integer or boolean variable that callers ask by. */
typedef struct {
    const Variable *variable;
    Match match;
} AxisKey;

/* A constant of the caller's that selects one of an axis's values. */
typedef struct {
    const char *text; /* as written */
    Position at;
    uint32_t value; /* the index of the value that it selects */
    bool is_value;  /* it is that value's own text */
    uint32_t fact;  /* in Spec.facts */
    int64_t number; /* once the compiler has answered */
} Enumerator;

typedef struct {
    const char *name;
    Position at;           /* of its name */
    uint32_t count;        /* of values */
    uint32_t stride;       /* between rows that are neighbours on this axis */
    Map labels;            /* in order; empty for a range */
    uint64_t step;         /* of a range */
    const Variable *self;  /* what its name stands for: its only variable, its key, or its labels */
    bool is_cases;         /* whether it ties variables together */
    LIST(AxisKey) keys;    /* none if callers ask by a constant or an enumerator */
    bool has_candidates;   /* several cases have the same keys */
    const char *enum_type; /* the caller's enum, or NULL */
    LIST(Enumerator) enumerators; /* in the order of the values; each has at least one */
    uint32_t otherwise;           /* a value's index, or NONE */
    bool skip_invalid;
    bool fallback;           /* a request whose row cannot run goes on to the next match */
    bool unused;             /* it may reach no hole */
    const struct Node *link; /* as written, or NULL */
} Axis;

/* A part of the kernel that an axis supplies, and that is linked at run time. */
typedef struct {
    uint32_t axis;
    Position at;
    Strings members;    /* static member functions of the axis's types; or none, and: */
    Pattern definition; /* of functions that the kernel declares */
    const Expr *when;   /* which rows have the part; NULL for all */
    Strings flags;      /* of its own */
} Link;

typedef enum { FACT_INTEGER, FACT_TRAIT, FACT_DEFINED, FACT_MACRO } FactKind;

/* Something that an expression asks the compiler. */
typedef struct {
    FactKind kind;
    const Variable *question; /* per cell: a C++ expression, or a macro's name */
    const Variable *guard;    /* FACT_TRAIT: an expression that is true for a class type */
    const char *text;         /* as the spec wrote it */
    Position at;
} Fact;

/* One of the products whose union is the valid rows. */
typedef struct {
    const char *name;
    bool *admits[MAX_AXES]; /* per axis and value; NULL for all of an axis's values */
    uint32_t ignored;       /* a bit for each axis that does not apply */
} Block;

/* What a `use` rule does to one axis. */
typedef struct {
    uint32_t axis;
    uint32_t value;      /* the new value's index, unless one of the next two is set */
    const uint32_t *map; /* per old value, the new one */
    const Expr *expr;    /* gives the new value, or its label */
} Replacement;

typedef enum { RULE_REQUIRE, RULE_USE, RULE_ARCHITECTURES, RULE_INCLUDE, RULE_FLAGS } RuleKind;

typedef struct {
    const char *name;
    const char *why;       /* or NULL */
    const char *condition; /* what it asks for, in one line for messages; or NULL */
    Position at;           /* of its name */
    RuleKind kind;
    bool may_be_idle;       /* it is no mistake if it never fires */
    const Expr *when;       /* or NULL */
    const Expr *require;    /* RULE_REQUIRE */
    LIST(Replacement) uses; /* RULE_USE */
    Strings unused;         /* parameters whose pointee type may change */
    Position unused_at;     /* of that list */
    bool force;             /* whether the target need not suit the request */
    Strings architectures;  /* RULE_ARCHITECTURES: those of the spec's vendor, as written */
    bool is_foreign;        /* it lists only the other vendor's, so it allows none */
    Patterns texts;         /* RULE_INCLUDE, RULE_FLAGS */
} Rule;

typedef enum { KIND_KERNEL, KIND_FUNCTION, KIND_CLASS, KIND_TEXT } Kind;

typedef struct {
    const char *name;
    const char *path;     /* as given */
    Position at;          /* of the document */
    Strings files;        /* every file that was read, the spec first */
    bool is_cuda, is_hip; /* neither for plain C++ */
    Kind kind;
    Pattern instance;  /* the kernel, function, class or text */
    Pattern signature; /* optional: the function type that picks an overload */
    Pattern declare;   /* optional, for text */
    Pattern entry;     /* optional, for class and text */
    Patterns includes;
    Strings declarations; /* the last of those, which callers include in place of all; or none */
    bool prune_static_asserts;
    Axis axes[MAX_AXES];
    uint32_t axis_count;
    uint32_t row_count;
    LIST(Variable *) variables;
    Map variable_names; /* in the order of `variables` */
    LIST(Variable *) lets;
    Map let_names; /* in the order of `lets` */
    LIST(Block) blocks;
    uint32_t ignored_axes; /* a bit for each axis that does not apply to some block */
    LIST(Rule) rules;
    LIST(Link) links;
    bool links_definitions; /* then a row is more than its instance, and cannot be built whole */
    LIST(Fact) facts;       /* of the rules, and of expressions parsed later */
} Spec;

/* Reads and checks a spec file. */
Spec *spec_load(const char *path);
/* As spec_load, for text in memory. Other files are looked for beside `source->name`. */
Spec *spec_parse(const Source *source);
/* As those two, with one of SPEC_LANGUAGES in place of the spec's own; NULL keeps that. */
Spec *spec_load_as(const char *path, const char *language);
Spec *spec_parse_as(const Source *source, const char *language);
/* One of SPEC_LANGUAGES. */
const char *spec_language(const Spec *spec);
/* The extension of a source in that language, without the dot. */
const char *spec_extension(const Spec *spec);
/* A member that is a string, or for C++ of any length also {"file": path}. */
Pattern spec_read_pattern(Spec *spec, const struct Node *member, bool may_be_file);
/* The key that gives the spec its kind: "kernel", "function", "class" or "text". */
const char *spec_kind_name(Kind kind);
/* How many values a request has: one for each axis, or for each of its keys. */
uint32_t spec_field_count(const Spec *spec);
/* Whether it gets a NAME_extern.hpp. */
bool spec_has_extern_header(const Spec *spec);
/* The place of an axis's first field, in a request. */
uint32_t spec_field_place(const Spec *spec, uint32_t axis);
/* Whether some axis has `fallback`. */
bool spec_falls_back(const Spec *spec);
/* Whether some hole of the variable has this fit. */
bool spec_has_hole(const Spec *spec, const Variable *variable, HoleFit fit);
/* Every pattern that can reach generated code. */
Patterns spec_patterns(const Spec *spec);

#endif
