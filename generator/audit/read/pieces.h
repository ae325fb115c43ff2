/* The pieces of device code in a binary, wherever they lie: in fatbin sections, in the records of
 * deferred units, or among other data. Nothing here decompresses. */
#ifndef INSTGEN_AUDIT_READ_PIECES_H
#define INSTGEN_AUDIT_READ_PIECES_H

#include "binary/fatbin.h"

typedef enum {
    ROLE_LOADED,      /* the CUDA runtime loads it */
    ROLE_RELOCATABLE, /* it waits for a device link */
    ROLE_DEFERRED,    /* a deferred unit's IR and list of kernels, for one architecture */
    ROLE_PRELINKED,   /* one kernel of that unit */
    ROLE_FRAGMENT,    /* the IR of a skeleton or a fragment, of a table with linked axes */
    ROLE_DATA         /* the program keeps it as data, and does with it what it will */
} Role;

/* A fatbin entry, or what stands for one. */
typedef struct {
    FatbinEntry entry; /* its `container` numbers the units of the whole binary */
    Role role;
    Strings kernels;     /* the symbols that a deferred or prelinked piece stands for */
    uint64_t list_bytes; /* of a deferred piece's stored bytes, those that are not IR */
    size_t linked_rows;  /* that its table can link; only on the first fragment of that table */
    bool is_real;        /* it is machine code, or an ordinary build would have that in its place */
} Piece;

/* A unit's pieces follow each other. */
typedef LIST(Piece) Pieces;

/* Adds those of a .fatbin file or a section of fatbins. */
void pieces_add_fatbins(Pieces *pieces, Region region, Role role);
/* Adds those of a file or a section of offload bundles. */
void pieces_add_bundles(Pieces *pieces, Region region);
/* Adds a section that -fgpu-rdc made for one architecture. All those of an object are one unit. */
void pieces_add_bundle_section(Pieces *pieces, const char *name, Region content);
/* Adds the cubin that starts the region. With ROLE_DATA, other bytes may follow it. */
void pieces_add_cubin(Pieces *pieces, Region region, Role role);
/* Adds those of the section of deferred units. Anything else in it is fatal. */
void pieces_add_deferred(Pieces *pieces, Region section);
/* Adds the records, fatbins and cubins that lie anywhere in other data. The cubins are ROLE_DATA,
 * and the fatbins get `role`. */
void pieces_search(Pieces *pieces, Region data, Role role);
/* Whether any piece has this role. */
bool pieces_have(Pieces pieces, Role role);

#endif
