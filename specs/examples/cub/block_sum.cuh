// The least kernel around cub::BlockReduce, which is a __device__ class.
#pragma once
#include <cstdint>

#include <cub/block/block_reduce.cuh>

// Block b sums row b, which has `width` <= Threads values.
template <typename T, int Threads, cub::BlockReduceAlgorithm Algorithm>
__global__ void __launch_bounds__(Threads) sum_rows(const T *rows, int width, T *sums) {
    using reduce = cub::BlockReduce<T, Threads, Algorithm>;
    __shared__ typename reduce::TempStorage storage;
    const int column = threadIdx.x;
    const T sum = reduce(storage).Sum(column < width ? rows[blockIdx.x * width + column] : T(0));
    if (column == 0)
        sums[blockIdx.x] = sum;
}
