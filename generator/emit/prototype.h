/* The one C prototype through which every row of a spec is called. */
#ifndef INSTGEN_EMIT_PROTOTYPE_H
#define INSTGEN_EMIT_PROTOTYPE_H

#include "emit/signature.h"
#include "plan/plan.h"

/* How an argument gets from the caller to the row. */
typedef enum {
    PASS_DIRECT,    /* every row takes it as it is */
    PASS_SIGNED,    /* an int64_t, checked against the row's range */
    PASS_UNSIGNED,  /* a uint64_t, likewise */
    PASS_REAL,      /* a double, likewise */
    PASS_REFERENCE, /* a pointer that may not be NULL */
    PASS_BYTES      /* an instgen_bytes, checked against the row's size and kind */
} Passing;

/* The result, or a parameter. */
typedef struct {
    const char *name;     /* as the template calls it; may be empty */
    const char *type;     /* in C */
    const char *original; /* in C++, if all rows agree; else NULL */
    Passing passing;
} Place;

typedef struct {
    const char *obstacle; /* why there is no prototype; NULL if the fields below are set */
    bool is_kernel;
    LIST(Place) places;             /* the result, then the parameters */
    LIST(const Signature *) shapes; /* one for each way in which instances take them */
    uint32_t *shape_of;             /* per instance, in the table's order */
} Prototype;

/* The prototype of a spec with an entry point. */
Prototype prototype_of(const Plan *plan);
/* The C type for a value of this shape; NULL for an object. */
const char *prototype_c_type(instgen_parameter shape);

#endif
