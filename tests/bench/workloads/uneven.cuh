// A compile-time workload whose rows differ more than fifty-fold, and not as a product of their
// axes: many stages are dear only with a transcendental step, and double only with the logarithm.
#pragma once

enum class Step { add, multiply, logarithm, power };

template <Step S, typename T> __device__ T apply(T x, T y) {
    if constexpr (S == Step::add)
        return x + y;
    else if constexpr (S == Step::multiply)
        return x * y + T(1);
    else if constexpr (S == Step::logarithm)
        return log(x * x + y * y + T(1));
    else
        return pow(x * x + T(1), y);
}

template <typename T, Step S, int Stages, int Stride>
__global__ void chain(const T *in, T *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    T value = in[i];
#pragma unroll
    for (int stage = 0; stage < Stages; stage++)
        value = apply<S>(value, in[i + stage * Stride]);
    out[i] = value;
}
