// The matrix of distances between two sets of vectors.
#pragma once
#include "distance_tile.cuh"

namespace ann {

// Writes out[m][n], one tile to a block. IdxT holds every offset into x, y and out. Vec divides the
// addresses, the strides and the contiguous extents of x and y.
template <typename Metric, typename DataT, typename AccT, typename Shape, typename IdxT,
          bool ColMajor, int Vec>
__global__ void __launch_bounds__(ANN_THREADS, Shape::blocks)
    pairwise(const ann_distance_args args, AccT *out, int64_t out_stride) {
    using tile_type = distance_tile<Metric, DataT, AccT, IdxT, Shape, ColMajor, Vec>;
    __shared__ typename tile_type::shared_memory shared;
    const uint32_t across = uint32_t((args.n + Shape::side - 1) / Shape::side);
    const IdxT first_x = IdxT(blockIdx.x / across) * Shape::side;
    const IdxT first_y = IdxT(blockIdx.x % across) * Shape::side;
    tile_type tile;
    tile.compute(args, first_x, first_y, shared);

    const bool aligned = (reinterpret_cast<uintptr_t>(out) | out_stride * sizeof(AccT)) % 16 == 0;
    const bool whole = aligned && first_y + Shape::side <= IdxT(args.n);
#pragma unroll
    for (int i = 0; i < Shape::each; i++) {
        const IdxT row = first_x + tile.row(i);
        if (row >= IdxT(args.m))
            break;
#pragma unroll
        for (int j = 0; j < Shape::each; j += 4) {
            packet<AccT, 4> quad;
#pragma unroll
            for (int v = 0; v < 4; v++) {
                quad.values[v] = tile.values[i][j + v];
                if constexpr (std::is_same<Metric, l2>::value && !std::is_integral<AccT>::value)
                    quad.values[v] = args.root ? root(quad.values[v]) : quad.values[v];
            }
            const IdxT column = first_y + tile.column(j);
            AccT *to = out + (row * IdxT(out_stride) + column);
            if (whole) {
                *reinterpret_cast<packet<AccT, 4> *>(to) = quad;
                continue;
            }
#pragma unroll
            for (int v = 0; v < 4; v++) {
                if (column + v < IdxT(args.n))
                    to[v] = quad.values[v];
            }
        }
    }
}

} // namespace ann
