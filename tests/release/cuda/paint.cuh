// The kernel of the spec. NVRTC takes it only with the flag that JIT_FLAGS gives.
#pragma once

#if defined(__CUDACC_RTC__) && !defined(FROM_JIT_FLAGS)
#error "NVRTC lacks its flag"
#endif

static __device__ int painted;

template <class T, int N> __global__ void paint(T *out, int count, T value) {
    if (N * threadIdx.x < count)
        out[N * threadIdx.x] = value + T(atomicAdd(&painted, 1));
}
