/* What the last launch was given. launches.c stands in for cudaLaunchKernel. */
#ifndef INSTGEN_TESTS_RELEASE_LAUNCHES_H
#define INSTGEN_TESTS_RELEASE_LAUNCHES_H

#include <stddef.h>

/* Passed as dim3 is. */
typedef struct {
    unsigned x, y, z;
} Extent;

/* A launch of paint<float, N>. */
typedef struct {
    const void *kernel;
    Extent grid, block;
    size_t shared_bytes;
    void *stream;
    float *out;
    int count;
    float value;
} Launch;

extern Launch launched;

#endif
