/* The kernels of one cubin, and what else it holds. */
#ifndef INSTGEN_AUDIT_READ_KERNELS_H
#define INSTGEN_AUDIT_READ_KERNELS_H

#include "audit/read/variables.h"

typedef struct {
    const char *symbol;
    uint64_t size; /* of its .text section */
    uint64_t hash; /* of its code, data, shared memory, callees, parameters and bounds */
    bool is_stub;  /* it does next to nothing */
} Kernel;

typedef LIST(Kernel) Kernels;

typedef struct {
    Kernels kernels;
    DataTables data;
    uint64_t function_bytes; /* the code of device functions that lie outside the kernels */
    uint64_t hash;           /* of all those, with their names */
    const char *source;      /* if some symbol names it; or NULL */
} CubinContents;

/* Reads a cubin that was stored with this codec. Nothing points into it afterwards. */
CubinContents kernels_read(Region content, Codec codec, CubinMemory *memory);

#endif
