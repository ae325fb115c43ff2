/* What nvcc would do with a command, as `nvcc --dryrun` says. That settles what flags alone cannot:
 * the meaning of `native` and `all`, the toolkit's defaults, and which toolkit it is. */
#ifndef INSTGEN_LINK_NVCC_STEPS_H
#define INSTGEN_LINK_NVCC_STEPS_H

#include "base/map.h"

/* Code that nvcc would embed. */
typedef struct {
    const char *ir_name;   /* the virtual architecture that it is compiled from: "80" */
    const char *code_name; /* the architecture that it is for: "86" */
    bool real;             /* machine code, and not PTX */
} NvccImage;

typedef struct {
    const char *source;   /* a CUDA file that it compiles, or NULL if there is none */
    size_t source_count;  /* of all languages */
    const char *object;   /* what its last step writes */
    bool only_compiles;   /* that step is the host compiler's, and makes an object */
    bool is_relocatable;  /* the device code awaits a device link */
    bool static_stubs;    /* each unit has its own stubs of kernel templates */
    int major, minor;     /* the toolkit's version */
    const char *root;     /* the toolkit's folder */
    const char *include;  /* that of its headers */
    const char *programs; /* and that of its programs */
    Strings compression;  /* fatbinary's flags that ask for any */
    Map ir_names;         /* the virtual architectures */
    LIST(NvccImage) images;
} NvccSteps;

/* Reads what --dryrun printed. */
NvccSteps nvcc_steps_read(const char *text);

#endif
