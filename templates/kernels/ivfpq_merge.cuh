// The last step of an IVF-PQ search.
#pragma once
#include <cuda_fp16.h>

#include "fp8.cuh"
#include "ivfpq_args.h"
#include "kernel_args.h"
#include "sorted_list.cuh"

namespace ann {

// One warp selects a query's k best from the scan's output for all its probes, and names them.
template <typename IdxT, typename OutT>
__global__ void __launch_bounds__(ANN_THREADS)
    ivfpq_merge(const ann_scan_args scan, const ann_merge_args merge) {
    const uint64_t query = blockIdx.x * ANN_WARPS + threadIdx.x / 32;
    if (query >= scan.n_queries)
        return;
    const uint32_t count = scan.n_probes * scan.width;
    const OutT *const scores = static_cast<const OutT *>(merge.scores) + query * count;
    uint64_t *const list = merge.lists + query * merge.k;
    list_clear(list, merge.k);
    uint64_t limit = no_key;
    for (uint32_t i = lane_id(); i - lane_id() < count; i += 32) {
        const float score = i < count ? float(scores[i]) : infinity();
        limit = list_offer(list, merge.k, limit,
                           score == infinity() ? no_key : make_key(to_rank(score), i));
    }

    const float scale = scan.scales ? scan.scales[query] : 1.0f;
    for (uint32_t i = lane_id(); i < merge.k; i += 32) {
        const uint32_t position = uint32_t(list[i]);
        IdxT id = IdxT(-1);
        float score = infinity();
        if (list[i] != no_key) {
            const uint32_t probed = scan.probes[query * scan.n_probes + position / scan.width];
            id = merge.slots ? static_cast<const IdxT *>(merge.slots)[query * count + position]
                             : IdxT(scan.list_offsets[probed] + position % scan.width);
            if (merge.ids)
                id = static_cast<const IdxT *>(merge.ids)[id];
            score = key_score<float>(list[i]) / scale;
        }
        static_cast<IdxT *>(merge.neighbors)[query * merge.k + i] = id;
        merge.distances[query * merge.k + i] = scan.inner_product ? -score
                                               : merge.root       ? sqrtf(score)
                                                                  : score;
    }
}

} // namespace ann
