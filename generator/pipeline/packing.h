/* The packing stage: reads the cost file and the layout, and packs the plan by them. */
#ifndef INSTGEN_PIPELINE_PACKING_H
#define INSTGEN_PIPELINE_PACKING_H

#include "base/file.h"
#include "pack/together.h"
#include "pipeline/options.h"

typedef struct {
    PackOptions options;
    const char *layout_path; /* or NULL */
    const char *costs_path;  /* or NULL */
    const Prices *prices;    /* of every instance */
    Forecast forecast;       /* the predicted clean build */
    Forecast rebalanced;     /* the same after --rebalance */
    bool is_exact;           /* as PackingOptions has it */
} Packing;

/* A packing that is yet to run. A split by an axis that the spec lacks is fatal. */
Packing packing_new(const PipelineOptions *options, const Spec *spec);
/* Reads the files and fills in the prices. Returns the plan as together_pack takes it. */
Member packing_start(Packing *packing, const PipelineOptions *options, Plan *plan);
/* Takes the forecasts of that member, once it is packed. */
void packing_finish(Packing *packing, const Member *member);
/* Whether a fresh packing would save enough to be worth recompiling every unit. */
bool packing_should_rebalance(const Packing *packing);
/* The layout file that keeps this packing. There must be a `layout_path`. */
File packing_layout_file(const Packing *packing, const Plan *plan);

#endif
