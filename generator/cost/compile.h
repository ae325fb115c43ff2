/* Compiles units in a scratch folder as a build would, and measures each. */
#ifndef INSTGEN_COST_COMPILE_H
#define INSTGEN_COST_COMPILE_H

#include "base/file.h"
#include "cost/observation.h"
#include "formats/mode.h"

typedef struct {
    const Plan *plan;
    Mode mode;
    Strings command; /* any launcher, the compiler, and the flags of every unit */
    /* Gives the text of each of `count` units. */
    Files (*emit)(const void *context, const Observation *units, size_t count);
    const void *context;                         /* for `emit` */
    Strings (*flags_of)(const Context *context); /* what a unit needs beyond `command` */
} SampleBuild;

/* Compiles `count` units, `width` at once, and fills in their readings and times. The seconds are
 * as measured, whatever else ran. A unit that does not compile is fatal. */
void compile_units(const SampleBuild *build, Observation *units, size_t count, size_t width);

#endif
