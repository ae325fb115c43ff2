/* Instantiates rows with libclang, and groups those that fail by cause: for `check` and pruning. */
#ifndef INSTGEN_PIPELINE_FAILURES_H
#define INSTGEN_PIPELINE_FAILURES_H

#include "pipeline/pipeline.h"
#include "probe/trial.h"

typedef LIST(uint32_t) RowNumbers;

/* A row that a cause hits. */
typedef struct {
    uint32_t row;
    const Context *context;
    const Fault *fault;
} Hit;

/* The rows that fail with one static_assert message, or with another error at one place. */
typedef LIST(Hit) Failure;

typedef struct {
    RowNumbers rows;
    Trials trials;      /* per row */
    LIST(Failure) list; /* in the order of their first rows */
    size_t failed;      /* how many rows have a fault */
} Failures;

/* Tries the rows. Headers that do not parse are fatal. `meanwhile` is as in Trials. */
Failures failures_find(const Pipeline *pipeline, RowNumbers rows,
                       void (*meanwhile)(const void *pipeline));
/* Whether a row has a type that is wrong in itself, so that instantiating it would tell nothing
 * new. */
bool failures_is_misspelt(const Plan *plan, uint32_t row);
/* "on sm_75" or "on the host side"; empty if the fault occurs on every architecture. */
const char *failures_where(const Context *context, const Fault *fault);

#endif
