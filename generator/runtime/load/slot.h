/* What the object of a unit of device mode defines for each of its kernels. */
#ifndef INSTGEN_RUNTIME_LOAD_SLOT_H
#define INSTGEN_RUNTIME_LOAD_SLOT_H

#include <stdint.h>

#define INSTGEN_SLOT_FORMAT 1

/* The kernel's mangled name follows it. */
typedef struct {
    int64_t fatbin;  /* its distance from here, which needs no relocation at load time */
    uint64_t format; /* the INSTGEN_SLOT_FORMAT of the instgen that wrote it */
} instgen_slot;

#endif
