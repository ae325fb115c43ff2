/* What a unit of device mode says about itself: which kernel each slot points to, by nvcc's own
 * mangled name, and which variables its code holds. */
#ifndef INSTGEN_BINARY_SLOTS_H
#define INSTGEN_BINARY_SLOTS_H

#include "base/map.h"
#include "binary/region.h"

typedef struct {
    const char *symbol; /* as the table names it */
    const char *kernel; /* mangled */
} Slot;

typedef struct {
    LIST(Slot) slots; /* in the order of their symbols */
    Map variables; /* those that are managed or all zero, so that someone is meant to fill them */
} Slots;

/* Reads every image of a fatbin. It is fatal if they have no slots, or disagree about them. */
Slots slots_read(Region fatbin);

#endif
