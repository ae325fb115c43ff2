/* The types of run-time compilation. A release that changes them gives them a new guard. */
#ifndef INSTGEN_JIT_TYPES_V1
#define INSTGEN_JIT_TYPES_V1

#include <stdint.h>

/* What may be done for a row that was not built, from the most to the least. */
typedef enum {
    INSTGEN_JIT_ON = 0,    /* take it from the cache, or compile it */
    INSTGEN_JIT_CACHE = 1, /* take it from the cache; never open NVRTC */
    INSTGEN_JIT_OFF = 2    /* refuse it */
} instgen_jit_mode;

/* How often a step ran, and its time summed over all threads. */
typedef struct {
    uint64_t count, nanoseconds;
} instgen_jit_step;

/* What a table has done in this process. */
typedef struct {
    instgen_jit_step bundle;  /* unpacking a part of the bundle */
    instgen_jit_step search;  /* finding NVRTC, the toolkit's headers and the cache */
    instgen_jit_step hits;    /* reading a kernel from the cache */
    instgen_jit_step nvrtc;   /* opening NVRTC */
    instgen_jit_step compile; /* compiles that succeeded */
    instgen_jit_step failed;  /* compiles that did not */
    instgen_jit_step store;   /* writing a kernel to the cache */
    instgen_jit_step load;    /* giving a kernel to the CUDA runtime */
} instgen_jit_stats;

#endif
