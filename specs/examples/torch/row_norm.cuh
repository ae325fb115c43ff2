// The Euclidean norm of each row of a matrix. A block takes one row.
#pragma once

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// PyTorch's flags turn off the implicit conversions of the 16-bit types.
__device__ inline float widen(__half x) {
    return __half2float(x);
}
__device__ inline float widen(__nv_bfloat16 x) {
    return __bfloat162float(x);
}
template <class T> __device__ T widen(T x) {
    return x;
}

__device__ inline void store(__half *to, float x) {
    *to = __float2half(x);
}
__device__ inline void store(__nv_bfloat16 *to, float x) {
    *to = __float2bfloat16(x);
}
template <class T> __device__ void store(T *to, T x) {
    *to = x;
}

template <class T, int Threads>
__global__ void row_norm(const T *matrix, T *norms, int64_t columns) {
    using Sum = decltype(widen(*matrix));
    __shared__ Sum sums[Threads];
    const T *row = matrix + blockIdx.x * columns;
    Sum sum = 0;
    for (int64_t column = threadIdx.x; column < columns; column += Threads)
        sum += widen(row[column]) * widen(row[column]);
    sums[threadIdx.x] = sum;
    for (int step = Threads / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step)
            sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    if (threadIdx.x == 0)
        store(&norms[blockIdx.x], sqrt(sums[0]));
}
