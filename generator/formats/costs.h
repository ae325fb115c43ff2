/* The cost file: what a spec's units and rows take to compile. instgen-formats(5) describes it. */
#ifndef INSTGEN_FORMATS_COSTS_H
#define INSTGEN_FORMATS_COSTS_H

#include "base/buffer.h"
#include "base/diag.h"
#include "formats/mode.h"

#include <stdint.h>

/* The tables that are not those of an architecture. */
#define COSTS_HOST "host"
#define COSTS_MEMORY "memory"

/* A number with a name. */
typedef struct {
    const char *name;
    double value;
} Figure;

typedef LIST(Figure) Figures;

/* How much dearer than the typical row each value of an axis makes a row. */
typedef struct {
    const char *axis;
    Figures labels;
} Factors;

/* The CPU seconds of one pass of the compiler with the machine otherwise idle, or its peak MiB. */
typedef struct {
    const char *name; /* COSTS_HOST, COSTS_MEMORY, or an architecture such as "sm_90" */
    Figures units;    /* a unit with no rows, by its headers and flags */
    double row;       /* what a typical row adds */
    LIST(Factors) factors;
    Figures rows; /* what a row adds, by its name, where that is known */
} CostTable;

/* How much longer each compile takes when several run at once. */
typedef struct {
    uint32_t jobs;
    double factor;
} Slowdown;

typedef LIST(Slowdown) Slowdowns;

typedef LIST(CostTable) CostTables;

/* A file as one mode sees it. Deferred mode has tables of its own, and the other modes share one
 * set. Either set may be empty. */
typedef struct {
    const char *name;        /* of the spec */
    const char *fingerprint; /* of the spec as it was measured, or NULL */
    Slowdowns slowdowns;     /* by rising jobs, which are above 1 */
    CostTables tables;       /* of the mode */
    CostTables others;       /* of the other modes */
    bool is_deferred;        /* whether that is the mode */
} Costs;

/* Reads a cost file for objects mode. Damage is fatal. */
const Costs *costs_parse(const Source *source);
/* Reads one from a path, for any mode. */
const Costs *costs_load(const char *path, Mode mode);
/* Appends the file's text, with each number rounded to three digits. */
void costs_write(const Costs *costs, Buffer *out);
/* The table with this name, or NULL. */
const CostTable *costs_table(const Costs *costs, const char *name);
/* The figure with this name, or NULL. */
const Figure *costs_figure(Figures figures, const char *name);
/* The factor for any number of jobs: linear between the known ones, and level after the last. */
double costs_slowdown(Slowdowns slowdowns, double jobs);

#endif
