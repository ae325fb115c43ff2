// The last step of an exact search.
#pragma once
#include <cuda_fp16.h>

#include <type_traits>

#include "kernel_args.h"
#include "sorted_list.cuh"

namespace ann {

// One warp merges a query's lists into its first one, and writes that out.
template <typename IdxT, typename AccT>
__global__ void __launch_bounds__(ANN_THREADS)
    knn_merge(const ann_knn_args knn, IdxT *neighbors, AccT *distances) {
    const int64_t query = int64_t(blockIdx.x) * ANN_WARPS + threadIdx.x / 32;
    if (query >= knn.queries)
        return;
    const uint64_t keys = uint64_t(knn.splits) * knn.k;
    uint64_t *const list = knn.lists + query * keys;
    uint64_t limit = list[knn.k - 1];
    __syncwarp();
    for (uint64_t i = knn.k + lane_id(); i - lane_id() < keys; i += 32)
        limit = list_offer(list, knn.k, limit, i < keys ? list[i] : no_key);

    for (uint32_t i = lane_id(); i < knn.k; i += 32) {
        const uint64_t key = list[i];
        AccT score = key_score<AccT>(key);
        if constexpr (!std::is_integral<AccT>::value)
            score = key == no_key ? infinity() : knn.root ? sqrtf(score) : score;
        neighbors[query * knn.k + i] = key == no_key ? IdxT(-1) : IdxT(uint32_t(key));
        distances[query * knn.k + i] = knn.negated ? -score : score;
    }
}

} // namespace ann
