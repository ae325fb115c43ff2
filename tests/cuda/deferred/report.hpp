// Each check prints one line, which must be the same in every build.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>

// Prints what a step left in `cell`, and the first error since the last report.
inline void report(const char *step, const int *cell) {
    const cudaError_t launch = cudaGetLastError(), run = cudaDeviceSynchronize();
    int value = 0;
    cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("%s: %d %s\n", step, value, cudaGetErrorName(launch ? launch : run));
}

void use_fast_math(int *cell);
void use_shared_state(int *cell);
void launch_from_host_code(const void *kernel, int *cell);
