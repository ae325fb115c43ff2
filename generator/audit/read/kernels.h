/* The kernels of one cubin. */
#ifndef INSTGEN_AUDIT_READ_KERNELS_H
#define INSTGEN_AUDIT_READ_KERNELS_H

#include "binary/region.h"

typedef struct {
    const char *symbol;
    uint64_t size; /* of its .text section */
    uint64_t hash; /* of its code, data, shared memory, callees, parameters and bounds */
    bool is_stub;  /* it does next to nothing */
} Kernel;

typedef LIST(Kernel) Kernels;

/* Lists the entry points. The names are copies. Thread-safe. */
Kernels kernels_read(Region content);

#endif
