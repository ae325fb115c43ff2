// Built with --use_fast_math, --maxrregcount and a default stream for each thread.
#include "report.hpp"

// Every step gives other bits without the flags.
static __global__ void inexact(int *cell, float tiny, float three) {
    *cell = __float_as_int(tiny * 0.25F) ^ __float_as_int(10.0F / (three + 4.0F)) ^
            __float_as_int(sqrtf(three * 7.77F)) ^ __float_as_int(sinf(three * 100));
}

template <int Value> __global__ void on_own_stream(int *cell) {
    *cell = Value;
}

void use_fast_math(int *cell) {
    inexact<<<1, 1>>>(cell, 2e-38F, 3.0F);
    report("fast math", cell);
    cudaLaunchConfig_t config = {1, 1};
    cudaLaunchKernelEx(&config, on_own_stream<41>, cell);
    report("per-thread stream, with a config", cell);
    void *arguments[] = {&cell};
    cudaLaunchCooperativeKernel(on_own_stream<42>, 1, 1, arguments);
    report("per-thread stream, cooperative", cell);
}
