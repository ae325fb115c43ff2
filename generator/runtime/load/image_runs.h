/* Which GPUs can run the code that was compiled for an architecture. */
#ifndef INSTGEN_RUNTIME_LOAD_IMAGE_RUNS_H
#define INSTGEN_RUNTIME_LOAD_IMAGE_RUNS_H

#include "runtime/common.h"

/* One architecture that a unit was compiled for. */
typedef struct {
    int number;  /* 90 for sm_90a; 0 ends a list */
    char suffix; /* 'a', 'f' or 0 */
    bool real;   /* there is machine code */
    bool ptx;    /* there is PTX */
} instgen_image;

/* Machine code for a Tegra chip runs on no later GPU of its generation. */
INSTGEN_LOCAL bool instgen_is_tegra(int number) {
    return number == 53 || number == 62 || number == 72 || number == 87 || number == 88 ||
           number == 101;
}

/* An `a` target runs on its own GPU alone. Plain PTX runs on every later GPU. Machine code, and PTX
 * for an `f` target, run on later GPUs of the same major version. */
INSTGEN_LOCAL bool instgen_image_runs(const instgen_image *image, int capability) {
    int number = image->number;
    if (number == capability)
        return true;
    if (number > capability || image->suffix == 'a')
        return false;
    if (image->ptx && !image->suffix)
        return true;
    return number / 10 == capability / 10 && !instgen_is_tegra(number);
}

#endif
