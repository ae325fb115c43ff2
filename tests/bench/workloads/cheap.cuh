// A compile-time workload whose rows cost little beside the toolkit's headers. A kernel converts
// a few items for each thread from one number format to another, with a gain.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <typename From, typename To, int Items, bool Rectify>
__global__ void convert(const From *from, To *to, float gain, int count) {
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * Items;
#pragma unroll
    for (int i = 0; i < Items; i++) {
        if (first + i < count) {
            const float value = float(from[first + i]) * gain;
            to[first + i] = To(Rectify ? fmaxf(value, 0.0f) : value);
        }
    }
}
