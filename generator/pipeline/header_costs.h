/* The stage behind `headers`: how much of a unit's fixed cost each #include causes. */
#ifndef INSTGEN_PIPELINE_HEADER_COSTS_H
#define INSTGEN_PIPELINE_HEADER_COSTS_H

#include "pipeline/pipeline.h"
#include "probe/weigh.h"

/* What it takes to parse a set of files. */
typedef struct {
    double seconds;
    size_t files;
} Weight;

typedef struct {
    const GraphFile *file;
    Weight saved;   /* what the unit would no longer read without it */
    Weight reached; /* all that it includes, but for the prelude */
} Include;

/* The headers of one context. */
typedef struct {
    const Context *context;
    size_t rows;
    Weight all;
    Weight prelude;         /* what the compiler reads before the unit */
    LIST(Include) includes; /* by falling `saved` */
} HeaderCosts;

typedef LIST(HeaderCosts) HeaderCostsList;

/* Measures each context that has an instance. The pipeline need only be decided. */
HeaderCostsList header_costs_measure(const Pipeline *pipeline);

#endif
