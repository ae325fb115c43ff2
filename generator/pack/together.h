/* Packs several plans for one build: they share its jobs, and units where those compile alike. */
#ifndef INSTGEN_PACK_TOGETHER_H
#define INSTGEN_PACK_TOGETHER_H

#include "pack/pack.h"

/* One of the plans. */
typedef struct {
    Plan *plan;
    const Prices *prices;
    const PackOptions *options;
    /* A text that is equal for plans whose rows could be in one unit if their contexts were equal;
     * NULL for a plan whose rows never can. */
    const char *command;
    Forecast packed, fresh; /* results: the build of its units, and that without its layout */
} Member;

/* Does what pack_units does, for each. Plans share the jobs if they ask for the same, with no limit
 * of units and no split, and if their prices are all measured or all guessed. */
void together_pack(Member *members, size_t count);

#endif
