/* Everything that the binaries hold, named and counted once. Numbers are places in its lists. */
#ifndef INSTGEN_AUDIT_READ_INVENTORY_H
#define INSTGEN_AUDIT_READ_INVENTORY_H

#include "audit/read/inputs.h"
#include "audit/read/kernels.h"
#include "audit/read/names.h"
#include "audit/read/object.h"

/* What some kernels or host functions cost. */
typedef struct {
    uint64_t instances;                 /* distinct ones */
    uint64_t kernels;                   /* every copy, for every architecture */
    uint64_t code_bytes;                /* machine code */
    uint64_t stored_bytes;              /* in the file: an entry's bytes are shared out by code */
    uint64_t deferred, prelinked;       /* of the kernels; a prelinked one is deferred too */
    uint64_t ir_bytes, prelinked_bytes; /* the stored bytes of deferred kernels */
} Cost;

/* A piece that counts. */
typedef struct {
    const Piece *piece;
    const FatbinEntry *entry; /* the piece's */
    size_t object;
    bool is_unreadable;    /* its kind or its compression is unknown, and it may hold kernels */
    bool is_leftover;      /* relocatable code that a linked file keeps after its device link */
    uint64_t sample_bytes; /* how much of it was compressed to see what that gives */
    uint64_t packed_bytes; /* and the result */
    CubinContents cubin;   /* if it is one that counts */
    size_t unit;
    size_t first_share, share_count; /* one for each kernel, one for each table, and then others */
} Image;

/* The images that one compile made. */
typedef struct {
    size_t object;
    size_t first, count; /* of its images */
    const char *source;  /* the file's name; NULL if the binary does not tell */
    const char *name;    /* by which its owner can find it */
} AuditUnit;

/* What stored bytes are for. */
typedef enum {
    PART_KERNELS,
    PART_FUNCTIONS,
    PART_VARIABLES,
    PART_HEADERS,
    PART_RELOCATABLE,
    PART_PTX,
    PART_LTO,
    PART_TILE_IR,
    PART_DEFERRED,
    PART_FRAGMENTS,
    PART_UNREADABLE,
    PART_DATA,
    PART_HOST /* the code of host templates, which is no part of the device code's total */
} Part;

/* The bytes that would go with one kernel or table. Every stored byte is in exactly one share. */
typedef struct {
    Part part;
    bool is_kernel;
    uint64_t bytes, code_bytes;
    size_t in_ptx; /* the next share of the same thing, in its unit's PTX; or 0 */
} Share;

/* A kernel in one image, or a host function in one object. */
typedef struct {
    size_t instance;
    size_t object;
    const Image *image; /* NULL on the host */
    Cost cost;
    uint64_t hash;
    bool is_stub;
    size_t share;
    uint64_t place;         /* of a host function */
    uint64_t private_bytes; /* of its code, those that the linker keeps of every copy */
} Copy;

/* A kernel, or an instance of a host function template. */
typedef struct {
    Name name;
    size_t family;
    Cost cost; /* on the host, of what the linker keeps */
    LIST(size_t) copies;
} AuditInstance;

/* A template, or a kernel that is none. */
typedef struct {
    const char *name;
    bool is_host;
    Cost cost;
    LIST(size_t) instances;
} Family;

/* A linked file, an archive, or the objects of one target. */
typedef struct {
    const char *name;
    uint64_t loaded_bytes;
    Objects objects; /* copies of them */
} Link;

typedef struct {
    Objects objects;
    LIST(Link) links;
    LIST(Image) images;
    LIST(AuditUnit) units;
    LIST(Share) shares;
    LIST(Copy) copies;
    LIST(AuditInstance) instances;
    LIST(Family) families;
    Map keys;          /* of the instances; those of host functions begin with a space */
    size_t repeated;   /* entries left out because a folder has them at an earlier stage too */
    size_t unreadable; /* images */
    Strings wanted;    /* the architectures that were asked for, such as "90a"; none for all */
} Inventory;

/* Reads the binaries. Only the wanted architectures are decompressed. The units, shares,
 * copies, instances and families are left for units_collect, shares_divide and instances_collect.
 */
Inventory *inventory_take(const Inputs *inputs, Strings wanted);
/* An entry's architecture: "90a" or "gfx90a". */
const char *inventory_architecture(const FatbinEntry *entry);
/* "sm_90a" for such a name. AMD's stay as they are. */
const char *inventory_full_name(const char *architecture);
/* Whether an image is a cubin or PTX in a fatbin, uncompressed or in LZ4. */
bool inventory_is_weak(const Inventory *inventory, const Image *image);
/* Adds one cost to another. */
void cost_add(Cost *total, Cost more);
/* The bytes by which costs are ranked and shared: machine code, and the IR that stands for it. */
uint64_t cost_size(Cost cost);

#endif
