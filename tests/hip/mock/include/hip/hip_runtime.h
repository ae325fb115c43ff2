// What Clang needs of ROCm's headers to compile a kernel, with -nogpuinc.
#pragma once
#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

struct dim3 {
    unsigned x, y, z;
};
typedef struct ihipStream_t *hipStream_t;

extern "C" int hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, hipStream_t stream);
