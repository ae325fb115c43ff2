// A kernel with a parameter of each kind, which reports what it was given.
#pragma once
#include <cuda_fp16.h>
#include <stdint.h>

enum class direction : int8_t { down = -1, up = 1 };

template <class T> struct alignas(16) window {
    T scale;
    int32_t first, last;
};

// `scratch` is not touched when Bias is 0. Each block's last thread writes.
template <class T, class Index, class Scratch, int Bias>
__global__ void report(double *out, T value, Index count, window<T> range, direction way, bool on,
                       Scratch *scratch) {
    extern __shared__ int stage[];
    if (threadIdx.x + 1 != blockDim.x || blockIdx.x || blockIdx.y)
        return;
    stage[0] = int(gridDim.x * gridDim.y * gridDim.z * 1000 + blockDim.x * blockDim.y * blockDim.z);
    const double seen[] = {float(value),        double(count),      float(range.scale),
                           double(range.first), double(range.last), double(int(way)),
                           double(on),          double(Bias),       double(stage[0])};
    for (int i = 0; i < 9; i++)
        out[i] = seen[i];
    if (Bias)
        *scratch = Scratch(Bias);
}
