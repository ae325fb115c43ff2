/* The packing stage: its options, the files that it reads, and what `plan` says of it. */
#ifndef INSTGEN_PIPELINE_PACKING_H
#define INSTGEN_PIPELINE_PACKING_H

#include "base/file.h"
#include "cli/command.h"
#include "pack/pack.h"

extern const Option packing_options[];

typedef struct {
    PackOptions options;
    const char *layout_path;  /* or NULL */
    const char *costs_path;   /* or NULL, and then the prices are a guess */
    const Prices *prices;     /* of every instance */
    Forecast forecast;        /* the predicted clean build: wall and CPU seconds */
    Forecast rebalanced;      /* the same after --rebalance */
    uint32_t unit_memory_mib; /* what the largest unit needs to compile */
} Packing;

/* Packs the plan's instances as the arguments ask. */
Packing packing_run(const Arguments *arguments, Plan *plan, bool device_mode);
/* Adds the layout file, if there is one, to what `generate` writes. Warns if measured costs show
 * that it holds the build back. */
void packing_add_layout(const Packing *packing, const Plan *plan, Files *files);
/* Prints the units and the predictions, for `plan`. */
void packing_print(const Packing *packing, const Plan *plan);
/* Prints members of `plan --json`, each after a comma. */
void packing_print_json(const Packing *packing, const Plan *plan);
/* A time for people: "0.25 s", "12 s", "4.5 min". */
const char *packing_time(double seconds);

#endif
