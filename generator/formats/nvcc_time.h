/* The file that `nvcc --time FILE` appends to: the elapsed time of each phase of a compile. */
#ifndef INSTGEN_FORMATS_NVCC_TIME_H
#define INSTGEN_FORMATS_NVCC_TIME_H

#include "base/diag.h"

/* How the file begins. */
#define NVCC_TIME_HEADER "source file name"

typedef struct {
    const char *name;         /* "cicc", "ptxas", "gcc (compiling)"... */
    const char *architecture; /* "compute_90", "sm_90" or "" */
    double milliseconds;
} NvccPhase;

typedef struct {
    const char *source;
    LIST(NvccPhase) phases;
} NvccCompile;

typedef LIST(NvccCompile) NvccCompiles;

/* The last compile of each source. A last line that was cut short is dropped, and any other damage
 * is fatal. */
NvccCompiles nvcc_time_parse(const Source *source);

#endif
