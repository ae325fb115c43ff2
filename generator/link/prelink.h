/* Links the kernels of a profile while building, so that they cost nothing at run time. */
#ifndef INSTGEN_LINK_PRELINK_H
#define INSTGEN_LINK_PRELINK_H

#include "formats/deferred_unit.h"
#include "formats/profile.h"
#include "link/nvcc_steps.h"

/* The names of the fewest deferred kernels that take `share` of the calls that a profile has of
 * them. */
Map prelink_choose(const Profile *profile, double share);
/* Gives each chosen kernel of a unit the machine code that nvcc would have embedded. With `strip`
 * they get their PTX too, and the IR goes. It uses the toolkit of `steps`, and compresses as they
 * would. A kernel that does not link is fatal. Call it once in a process. */
void prelink_unit(instgen_unit *unit, const Map *chosen, bool strip, const NvccSteps *steps);

#endif
