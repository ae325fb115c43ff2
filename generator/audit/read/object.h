/* What one binary holds: a file, or a member of an archive. */
#ifndef INSTGEN_AUDIT_READ_OBJECT_H
#define INSTGEN_AUDIT_READ_OBJECT_H

#include "audit/read/pieces.h"

/* In the order in which a build passes code on, so that in a folder each may repeat those before.
 */
typedef enum { STAGE_FATBIN, STAGE_OBJECT, STAGE_ARCHIVE, STAGE_LINKED, STAGE_CUBIN } Stage;

/* A host function that may be a template instance. */
typedef struct {
    const char *symbol;
    uint64_t size;
    uint64_t place;  /* equal for aliases in one object */
    uint64_t hash;   /* of its code and of what the code refers to */
    bool is_private; /* local to an object that is not linked yet, and in no group that may be
                        dropped */
} HostFunction;

typedef struct {
    const char *name; /* "a.o" or "lib.a(a.o)" */
    Stage stage;
    Region host_file;    /* if it is a host's ELF file; it stays mapped only if there are pieces */
    bool is_for_arm;     /* and so perhaps for a Tegra chip */
    bool is_device_link; /* made by nvcc -dlink */
    bool is_stripped;    /* linked, with only its exported symbols */
    uint64_t loaded_bytes; /* the sections that a link must keep within reach of each other */
    Pieces pieces;
    LIST(HostFunction) functions;
    /* The mangled names by which those functions' file registers kernels with the CUDA runtime.
     * They are there even if no cubin is. */
    Strings registered;
} Object;

typedef LIST(Object) Objects;

/* Whether the bytes begin as those of a file that object_read takes. */
bool object_is(Region file);
/* Adds the file, or each member of an archive. Decompresses nothing. Thread-safe. */
void object_read(Region file, Objects *objects);

#endif
