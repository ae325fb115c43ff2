#pragma once
#include "width.hpp"

// Writes a number that tells the instances apart, by way of the last word of its shared memory.
template <typename T, int N> static __global__ void mark(int *out, int words) {
    extern __shared__ int shared[];
    shared[words - 1] = static_cast<int>(sizeof(T)) * 100 + N;
    *out = shared[words - 1];
}
