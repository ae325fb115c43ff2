/* A plan as NAME.hpp sees it: the choices of types, each with the rows that have them. */
#ifndef INSTGEN_EMIT_COMBINATIONS_H
#define INSTGEN_EMIT_COMBINATIONS_H

#include "plan/plan.h"

/* With more of these, NAME.hpp would be too slow to compile. */
#define MAX_COMBINATIONS 16384
/* With more rows, it does not list them. */
#define MAX_LISTED_ROWS 65536

/* A row whose signature stands for that of others. */
typedef struct {
    uint32_t row;
    const Signature *signature; /* or NULL */
    bool has_flags;             /* it is compiled with flags that a caller does not have */
} Form;

/* One value on each of the axes that are template arguments. */
typedef struct {
    uint32_t row;     /* the first that has them */
    Strings types;    /* per template parameter */
    RowState best;    /* ROW_BUILT if one of its rows can run, else ROW_OMITTED or ROW_INVALID */
    uint32_t refusal; /* why it does not compile, in Combinations.refusals; or 0 */
    LIST(Form) forms;
} Combination;

typedef struct {
    uint32_t axes;                     /* a bit for each axis that template arguments choose */
    LIST(const Variable *) parameters; /* the template parameters */
    LIST(Combination) list;            /* best first; none if there are too many */
    int32_t *row_codes; /* per row: its form, or minus its refusal; NULL if there are too many */
    Map refusals;       /* messages; the first is empty */
    Map headers;        /* those that declare the types and the templates */
} Combinations;

/* Groups the plan's rows. Forms are found only if `with_forms`. */
Combinations combinations_of(const Plan *plan, bool with_forms);
/* The number of the message "instgen: the spec NAME <fault>. To add <remedy>...". */
uint32_t combinations_refusal(Combinations *all, const Spec *spec, const char *fault,
                              const char *remedy);

#endif
