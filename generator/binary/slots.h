/* What a unit of device mode says about itself: which kernel each slot stands for, by nvcc's own
 * mangled name, and which variables its code holds. */
#ifndef INSTGEN_BINARY_SLOTS_H
#define INSTGEN_BINARY_SLOTS_H

#include "binary/kernel_names.h"
#include "binary/region.h"

typedef struct {
    SlotList slots; /* in the order of their symbols */
    Map variables;  /* those that host code could name */
} Slots;

/* Reads every image of a fatbin. It is fatal if they have no slots, or disagree about them. */
Slots slots_read(Region fatbin);

#endif
