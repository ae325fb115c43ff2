/* Keeps rows in the units that a layout gives them, and finds room for new rows. */
#ifndef INSTGEN_PACK_KEEP_LAYOUT_H
#define INSTGEN_PACK_KEEP_LAYOUT_H

#include "formats/layout.h"
#include "pack/bins.h"

/* Per instance, the number of its unit in the layout; NONE if it has none, or is not built. */
uint32_t *keep_layout_numbers(const Plan *plan, const Layout *layout);
/* Call it after a fresh division, whose Group.units says how large units should be. New rows
 * disturb as few units as they can: a few join the lightest, and many get units of their own, up to
 * `most` in all if that is not 0. Changes nothing and returns no bins if no row has a number. */
Bins keep_layout(Plan *plan, const Groups *groups, const uint32_t *numbers, uint32_t most);

#endif
