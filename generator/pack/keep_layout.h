/* Keeps rows in the units that a layout gives them, and finds room for new rows. */
#ifndef INSTGEN_PACK_KEEP_LAYOUT_H
#define INSTGEN_PACK_KEEP_LAYOUT_H

#include "formats/layout.h"
#include "pack/bins.h"

/* Call it after a fresh division, whose Group.units says how large units should be. New rows
 * disturb as few units as they can: a few join the lightest, and many get units of their own, up to
 * `most` in all if that is not 0. Changes nothing and returns no bins if the layout has none of the
 * rows.
 */
Bins keep_layout(Plan *plan, const Groups *groups, const Layout *layout, uint32_t most);

#endif
