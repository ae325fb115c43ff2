// A small matrix-vector product at every point of a grid. One body serves the GPU and the CPU.
#pragma once
#include <stdint.h>

#include "kernel_args.h"

#ifdef __CUDACC__
#define ANN_BOTH_SIDES __host__ __device__
#define ANN_UNROLL _Pragma("unroll")
#else
#define ANN_BOTH_SIDES
#define ANN_UNROLL _Pragma("GCC unroll 16")
#endif

namespace ann {

// Computes Rows results of one point, from row `first`. Size 0 takes the size from the arguments.
// Planar arrays hold one plane of points for each entry; otherwise a point's entries are together.
template <typename T, int Size, bool Planar, int Rows>
ANN_BOTH_SIDES inline void matvec_rows(const ann_matvec_args &args, int64_t point, int first) {
    const int64_t size = Size ? Size : args.size, step = Planar ? args.points : 1;
    const T *const a = static_cast<const T *>(args.a) + (Planar ? point : point * size * size);
    const T *const x = static_cast<const T *>(args.x) + (Planar ? point : point * size);
    T *const y = static_cast<T *>(args.y) + (Planar ? point : point * size);
    T sums[Rows] = {};
    ANN_UNROLL
    for (int i = 0; i < Rows; i++) {
        ANN_UNROLL
        for (int j = 0; j < int(size); j++)
            sums[i] += a[((first + i) * size + j) * step] * x[j * step];
    }
    ANN_UNROLL
    for (int i = 0; i < Rows; i++)
        y[(first + i) * step] = sums[i];
}

template <typename T, int Size, bool Planar> void matvec_host(const ann_matvec_args *args) {
    const ann_matvec_args copy = *args;
    for (int64_t point = 0; point < copy.points; point++) {
        for (int row = 0; row < copy.size; row++)
            matvec_rows<T, Size, Planar, 1>(copy, point, row);
    }
}

#ifdef __CUDACC__
// Neighbouring threads read neighbouring memory: a thread takes a point if the arrays are planar,
// and otherwise one row of a point.
template <typename T, int Size, bool Planar>
__global__ void __launch_bounds__(ANN_THREADS) matvec(const ann_matvec_args args) {
    const int64_t thread = int64_t(blockIdx.x) * ANN_THREADS + threadIdx.x;
    const int size = Size ? Size : args.size;
    if (thread >= (Planar ? args.points : args.points * size))
        return;
    if constexpr (Planar) {
        for (int row = 0; row < size; row += Size ? Size : 1)
            matvec_rows<T, Size, Planar, Size ? Size : 1>(args, thread, row);
    } else {
        matvec_rows<T, Size, Planar, 1>(args, thread / size, int(thread % size));
    }
}
#endif

} // namespace ann
