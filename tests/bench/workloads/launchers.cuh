// A compile-time workload with the shape of a real library: each row is a host launcher, which
// chooses among eight heavy kernels when it runs. A kernel gives the N smallest scores of each
// thread's slice, kept in registers by an unrolled merging network.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdint>

enum class Score { square, absolute, product, ratio };

struct Slices {
    const void *items;
    float *smallest; // `wanted` for each slice
    float query;
    int slices, length, wanted;
    bool largest_first;
};

template <Score S> __device__ __forceinline__ float score(float item, float query) {
    if constexpr (S == Score::square)
        return (item - query) * (item - query);
    else if constexpr (S == Score::absolute)
        return fabsf(item - query);
    else if constexpr (S == Score::product)
        return -item * query;
    else
        return fabsf(item - query) / (fabsf(item) + fabsf(query) + 1);
}

__device__ __forceinline__ void order(float &low, float &high) {
    const float least = fminf(low, high);
    high = fmaxf(low, high);
    low = least;
}

// Sorts runs of `Run` values that first rise and then fall.
template <int N, int Run> __device__ __forceinline__ void merge(float (&values)[N]) {
#pragma unroll
    for (int stride = Run / 2; stride > 0; stride /= 2)
#pragma unroll
        for (int i = 0; i < N; i++)
            if (!(i & stride))
                Run < N && (i & Run) ? order(values[i + stride], values[i])
                                     : order(values[i], values[i + stride]);
}

template <int N, int Run = N> __device__ __forceinline__ void sort(float (&values)[N]) {
    if constexpr (Run > 2)
        sort<N, Run / 2>(values);
    merge<N, Run>(values);
}

template <class T, Score S, int Block, int N, bool LargestFirst>
__global__ void __launch_bounds__(Block) keep_smallest(Slices job) {
    const int slice = blockIdx.x * Block + threadIdx.x;
    if (slice >= job.slices)
        return;
    float best[N], next[N];
#pragma unroll
    for (int i = 0; i < N; i++)
        best[i] = INFINITY;
    for (int start = 0; start + N <= job.length; start += N) {
        const T *items = static_cast<const T *>(job.items) + size_t(start) * job.slices + slice;
#pragma unroll
        for (int i = 0; i < N; i++)
            next[i] = score<S>(float(items[size_t(i) * job.slices]), job.query);
        sort(next);
#pragma unroll
        for (int i = 0; i < N; i++)
            best[i] = fminf(best[i], next[N - 1 - i]);
        merge<N, N>(best);
    }
#pragma unroll
    for (int i = 0; i < N; i++)
        if (i < job.wanted)
            job.smallest[size_t(LargestFirst ? job.wanted - 1 - i : i) * job.slices + slice] =
                best[i];
}

template <class T, Score S, int Block, int N> void launch_for(const Slices &job) {
    const int blocks = (job.slices + Block - 1) / Block;
    if (job.largest_first)
        keep_smallest<T, S, Block, N, true><<<blocks, Block>>>(job);
    else
        keep_smallest<T, S, Block, N, false><<<blocks, Block>>>(job);
}

template <class T, Score S, int Block> void find_smallest(const Slices &job) {
    if (job.wanted <= 8)
        launch_for<T, S, Block, 8>(job);
    else if (job.wanted <= 16)
        launch_for<T, S, Block, 16>(job);
    else if (job.wanted <= 32)
        launch_for<T, S, Block, 32>(job);
    else
        launch_for<T, S, Block, 64>(job);
}
