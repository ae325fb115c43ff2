/* How the units are compiled. Code that treats modes differently switches over them without a
 * `default`, so that the compiler names every place that a new mode must reach. */
#ifndef INSTGEN_FORMATS_MODE_H
#define INSTGEN_FORMATS_MODE_H

#include "base/arena.h"

#include <stdbool.h>

typedef enum {
    MODE_OBJECTS, /* whole, to objects */
    MODE_DEVICE,  /* only their device code, to fatbins */
    MODE_DEFERRED /* whole, but the device code only to LTO-IR, through `instgen defer` */
} Mode;

/* The name by which --mode and the manifest know a mode. */
const char *mode_name(Mode mode);
/* Finds the mode of that name; false if there is none. */
bool mode_find(const char *name, Mode *mode);
/* Every name, for a message: "objects, device or deferred". */
const char *mode_choices(void);
/* Whether the host compiler compiles the units too. If not, they can hold only kernels. */
bool mode_compiles_host_code(Mode mode);

#endif
