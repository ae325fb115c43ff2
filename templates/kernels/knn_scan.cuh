// Exact nearest neighbours: distances are selected from while they are still in registers.
#pragma once
#include "distance_tile.cuh"
#include "sorted_list.cuh"

namespace ann {

struct keep_all {
    __device__ static bool keep(const void *, int64_t, uint32_t) {
        return true;
    }
};

// One block takes a tile of queries (x) through one split of the base set (y), and leaves each
// query's k best in knn.lists. Neither k nor the caller's index type is a template parameter.
template <typename Metric, typename DataT, typename AccT, typename Shape, int Vec, typename Filter>
__device__ __forceinline__ void knn_search(const ann_distance_args &args, const ann_knn_args &knn,
                                           const void *filter_data) {
    using tile_type = distance_tile<Metric, DataT, AccT, int64_t, Shape, false, Vec>;
    constexpr int side = Shape::side, each = Shape::each;
    static_assert(side == ANN_KNN_SIDE, "the caller sizes the grid and the lists by ANN_KNN_SIDE");
    __shared__ typename tile_type::shared_memory shared;
    __shared__ uint64_t limits[side];               // each list's last key
    __shared__ AccT candidates[ANN_WARPS][2][side]; // the two rows that a warp is looking at

    // Blocks that read the same split are neighbours, and so share it in the L2 cache.
    const uint32_t query_tiles = gridDim.x / knn.splits, split = blockIdx.x / query_tiles;
    const int64_t first_query = int64_t(blockIdx.x % query_tiles) * side;
    const uint32_t tiles = uint32_t((args.n + side - 1) / side);
    const unsigned warp = threadIdx.x / 32;
    const auto score_of = [](AccT value) { return Metric::similarity ? -value : value; };
    const auto list_of = [&](int row) {
        return knn.lists + ((first_query + row) * knn.splits + split) * knn.k;
    };
#pragma unroll 1
    for (int owned = 0; owned < 2 * each; owned++) {
        const int row = tile_type::row(owned / 2, warp * 32 + owned % 2);
        if (first_query + row < args.m)
            list_clear(list_of(row), knn.k);
        if (lane_id() == 0)
            limits[row] = no_key;
    }

    tile_type tile;
#pragma unroll 1
    for (uint32_t number = split; number < tiles; number += knn.splits) {
        tile.compute(args, first_query, int64_t(number) * side, shared);

        // Positions only rise, so a tie with the limit loses. An unfilled list's limit is NaN.
        unsigned hits = 0;
#pragma unroll
        for (int i = 0; i < each; i++) {
            // Negate last: ptxas 13.0 drops signs from a chain of min(-a, -b) on sm_90 integers.
            AccT best = tile.values[i][0];
#pragma unroll
            for (int j = 1; j < each; j++)
                best = Metric::similarity ? max(best, tile.values[i][j])
                                          : min(best, tile.values[i][j]);
            const int row = tile.row(i);
            if (!(score_of(best) >= key_score<AccT>(limits[row])) && first_query + row < args.m)
                hits |= 1u << 2 * i;
        }
        hits <<= lane_id() % 2;
#pragma unroll
        for (unsigned stride = 16; stride > 0; stride /= 2)
            hits |= __shfl_xor_sync(all_lanes, hits, stride);

#pragma unroll 1
        for (; hits; hits &= hits - 1) { // after the first tiles, few rows get here
            const int owned = __ffs(hits) - 1;
            __syncwarp();
#pragma unroll
            for (int i = 0; i < each; i++) {
                // Not i == owned / 2, which the compiler turns into an index and a spill.
                if (!(1u << owned & 3u << 2 * i))
                    continue;
#pragma unroll
                for (int j = 0; j < each; j++)
                    candidates[warp][lane_id() % 2][tile.column(j)] = tile.values[i][j];
            }
            const int row = tile_type::row(owned / 2, warp * 32 + owned % 2);
            uint64_t limit = limits[row];
            __syncwarp();
#pragma unroll 1
            for (uint32_t column = lane_id(); column < side; column += 32) {
                const uint32_t position = number * side + column;
                const uint64_t key =
                    make_key(to_rank(score_of(candidates[warp][owned % 2][column])), position);
                const bool counts =
                    position < args.n && Filter::keep(filter_data, first_query + row, position);
                limit = list_offer(list_of(row), knn.k, limit, counts ? key : no_key);
            }
            if (lane_id() == 0)
                limits[row] = limit;
        }
    }
}

template <typename Metric, typename DataT, typename AccT, typename Shape, int Vec>
__global__ void __launch_bounds__(ANN_THREADS, Shape::blocks)
    knn_scan(const ann_distance_args args, const ann_knn_args knn) {
    knn_search<Metric, DataT, AccT, Shape, Vec, keep_all>(args, knn, nullptr);
}

} // namespace ann
