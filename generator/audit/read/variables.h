/* The variables of one cubin that have initial values, and so take room in the file. */
#ifndef INSTGEN_AUDIT_READ_VARIABLES_H
#define INSTGEN_AUDIT_READ_VARIABLES_H

#include "audit/read/globals.h"
#include "base/map.h"
#include "binary/fatbin.h"

/* A variable that is large enough to be named. */
typedef struct {
    const char *name;
    uint64_t size;
    uint64_t packed_size; /* with the codec of its entry */
    uint64_t hash;        /* of its name and values */
    bool is_read;         /* by any code of the cubin */
    bool is_blank;        /* all zeros: room that the program fills */
    bool is_local;        /* a device link would keep every copy */
} DataTable;

typedef struct {
    LIST(DataTable) tables;
    uint64_t other_bytes; /* of small variables and literals */
} DataTables;

/* What one thread remembers from cubin to cubin. Empty when zeroed. */
typedef struct {
    Map symbols; /* so that all the architectures share one copy of each */
    Map tables;  /* by codec and hash */
    LIST(DataTable) measured;
    Buffer scratch;
} CubinMemory;

/* Call it after the code has been hashed, which notes what that reads. */
DataTables variables_read(const Globals *globals, Codec codec, CubinMemory *memory);

#endif
