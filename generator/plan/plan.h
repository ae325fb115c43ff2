/* What becomes of every row, and why. The steps of planning fill a Plan in turn; none does I/O. */
#ifndef INSTGEN_PLAN_PLAN_H
#define INSTGEN_PLAN_PLAN_H

#include "plan/context.h"
#include "plan/facts/facts.h"
#include "spec/expr.h"
#include "spec/instance.h"

typedef enum { ROW_INVALID, ROW_SERVED, ROW_OMITTED, ROW_JIT, ROW_BUILT, ROW_STATES } RowState;

typedef enum {
    CAUSE_NONE,
    CAUSE_RULE,          /* require, use or architectures */
    CAUSE_STATIC_ASSERT, /* the instance does not compile */
    CAUSE_IGNORED,       /* it differs only on axes that do not apply to its block */
    CAUSE_SAME_HOLES,    /* merged: each hole names the same thing */
    CAUSE_SAME_ENTITY,   /* merged: the whole instance is the same */
    CAUSE_SELECTION,     /* --only, or a profile */
    CAUSES
} Cause;

/* Why a row is not built. A row that several `use` rules changed has a chain of these. */
typedef struct {
    Cause cause;
    uint32_t rule;    /* CAUSE_RULE */
    const char *text; /* for messages */
    uint32_t earlier; /* the reason before this one, or 0 */
    uint32_t later;   /* the first reason that follows this one, or 0 */
    uint32_t sibling; /* the next reason with the same `earlier`, or 0 */
} Reason;

/* A row that is built, or compiled at run time. */
typedef struct {
    uint32_t row;
    uint32_t context;           /* in Plan.contexts */
    uint32_t unit;              /* in Plan.units; NONE if it is compiled at run time */
    const Spelling *spelling;   /* NULL until the compiler is asked about it */
    const char *identity;       /* clang's mangled name for it, or NULL if clang was not asked */
    const Signature *signature; /* of its entry point, or NULL if that is not known */
    bool passes_alias;          /* to GCC and nvcc it may be another instance, spelt otherwise */
    bool is_exported;           /* its entry is a member that its header makes visible */
    bool is_own_member;         /* and that an explicit instantiation can name */
} Instance;

typedef struct Plan Plan;

/* One spec's rows in a unit that several specs share. */
typedef struct {
    const Plan *plan;
    uint32_t unit; /* in its Plan.units */
} UnitPart;

typedef LIST(UnitPart) UnitParts;

/* A translation unit. */
typedef struct {
    uint32_t number;          /* in its file's name; stable under a layout */
    uint32_t context;         /* in Plan.contexts */
    LIST(uint32_t) instances; /* in row order */
    UnitParts
        parts;    /* none unless it is shared; the first is that of the spec that owns the file */
    double share; /* if it is shared: of the predicted time of all its rows */
} Unit;

/* A served row whose signature must equal its target's. Generated code asserts that. */
typedef struct {
    uint32_t row;   /* as requested */
    uint64_t loose; /* a bit for each parameter whose pointee type may differ */
} SameCall;

/* The signature of a row that is not compiled itself. */
typedef struct {
    uint32_t row;
    const Signature *signature;
    const char *identity; /* clang's mangled name for its entry point */
} RowCall;

/* How many rows are in each state, and what took the others. */
typedef struct {
    uint32_t states[ROW_STATES]; /* they add up to the product */
    uint32_t causes[CAUSES];     /* rows by the first thing that took them */
    uint32_t *rules;             /* CAUSE_RULE, by rule */
} Tally;

struct Plan {
    const Spec *spec;
    Facts *facts;
    Archs architectures; /* of --arch */

    /* Per row. A row is either a target, or points to a row that takes its place. */
    uint32_t *next;    /* itself if it is a target */
    uint8_t *states;   /* a RowState; ROW_SERVED for any row that is no target */
    uint32_t *reasons; /* in `reason_list`; 0 for none */

    LIST(Reason) reason_list;
    bool *fired;     /* per rule: whether it did anything */
    Tally *tally;    /* what plan_tally last found; `rules` is NULL if a row has changed since */
    bool *overruled; /* per rule: whether a warning has said that a merge ignores it */
    bool *lost;      /* per variable: whether one has said that a merge loses its value */
    Contexts contexts;
    LIST(Instance) instances; /* in row order */
    LIST(SameCall) same_calls;
    LIST(RowCall) other_calls; /* served rows, and a sample of the omitted ones; in row order */
    bool sampled;              /* only some instances were put to the compiler */
    uint32_t header_mib;       /* the most that an instance's context includes; 0 if unknown */
    LIST(uint32_t) unbuilt;    /* invalid and omitted rows that NAME_extern.hpp declares */
    bool has_more_unbuilt;     /* there were too many to declare them all */
    bool shares_instances;     /* with a spec that compiles them otherwise */
    LIST(Unit) units;
};

/* What a request for a row comes to. */
typedef struct {
    RowState state;
    uint32_t target; /* the row that serves it, which may be itself */
    uint32_t rule;   /* the rule that decided, or NONE */
} Outcome;

/* A plan in which every row is built. */
Plan *plan_new(const Spec *spec, Facts *facts, Archs architectures);
/* The reason that follows `earlier`, which may be 0. `text` is used unless a rule is the cause. */
uint32_t plan_reason(Plan *plan, uint32_t earlier, Cause cause, uint32_t rule, const char *text);
/* Gives a target another state. */
void plan_set_state(Plan *plan, uint32_t row, RowState state, uint32_t reason);
/* Lets `target` take the place of `row`. */
void plan_redirect(Plan *plan, uint32_t row, uint32_t target, uint32_t reason);
/* Whether an expression, which may be NULL for "always", is true on a row. */
bool plan_holds(const Plan *plan, const Expr *expr, const Row *row);
/* Follows a row to its target. */
Outcome plan_outcome(const Plan *plan, uint32_t row);
/* Every reason on the way from a row to its outcome, in one line. */
const char *plan_why(const Plan *plan, uint32_t row);
/* The instance of a target, or NULL. */
Instance *plan_instance(const Plan *plan, uint32_t row);
/* Counts the rows, unless none has changed since the last call. */
Tally plan_tally(const Plan *plan);
/* "invalid", "served", "omitted", "jit" or "built". */
const char *plan_state_name(RowState state);
/* The name of a unit's file, which has at most 64 bytes. */
const char *plan_unit_file(const Spec *spec, uint32_t number);
/* The same for a file that only asserts facts. */
const char *plan_check_file(const Spec *spec, uint32_t number);
/* The plan whose output has the file of one of this plan's units. */
const Plan *plan_unit_owner(const Plan *plan, const Unit *unit);

#endif
