/* Reads which kernel each slot stands for from the names of the variables that
 * templates/emit/kernel_names.cu defines. */
#ifndef INSTGEN_BINARY_KERNEL_NAMES_H
#define INSTGEN_BINARY_KERNEL_NAMES_H

#include "base/map.h"

typedef struct {
    const char *symbol; /* as the table names it */
    const char *kernel; /* mangled */
} Slot;

typedef LIST(Slot) SlotList;

/* Whether a variable is one of those. */
bool kernel_names_is_carrier(const char *variable);
/* The slots that the `carriers` of one image name. `kernels` has the image's kernels; a slot may
 * name a function that is not among them. */
SlotList kernel_names_read(Strings carriers, const Map *kernels);

#endif
