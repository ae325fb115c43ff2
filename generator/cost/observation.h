/* What calibration sees: units, and what they took to compile. */
#ifndef INSTGEN_COST_OBSERVATION_H
#define INSTGEN_COST_OBSERVATION_H

#include "formats/costs.h"
#include "plan/plan.h"

typedef LIST(uint32_t) RowList;

/* What a unit took of one table's measure. */
typedef struct {
    const char *table; /* a pass, or COSTS_MEMORY */
    double value;      /* CPU seconds as on an idle machine, or MiB */
    double *weights;   /* per row, its share of what the rows add, in any scale; NULL if unknown */
} Reading;

/* One compile of one unit. */
typedef struct {
    uint32_t context; /* in Plan.contexts */
    RowList rows;     /* none when the headers are measured alone */
    LIST(Reading) readings;
    double start, end; /* seconds on one clock */
} Observation;

typedef LIST(Observation) Observations;

/* When a command ran. */
typedef struct {
    double start, end;
} Span;

/* For each span, how fast its command went beside one on an idle machine: at most 1. Commands slow
 * each other down by `slowdowns`, and beyond `cores` they take turns. */
double *observation_speeds(const Span *spans, size_t count, Slowdowns slowdowns, size_t cores);
/* The seconds of all passes together. */
double observation_seconds(const Observation *observation);
/* Multiplies the seconds of each pass. */
void observation_scale(Observation *observation, double factor);

#endif
