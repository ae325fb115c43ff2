// The k smallest keys so far, for any k, kept in memory by one warp.
// Entry i belongs to lane i % 32, so the lanes need no barrier.
#pragma once
#include "warp_topk.cuh"

namespace ann {

__device__ inline void list_clear(uint64_t *list, uint32_t k) {
#pragma unroll 1
    for (uint32_t i = lane_id(); i < k; i += 32)
        list[i] = no_key;
}

// Inserts one key, the same in every lane. Returns the list's last key.
__device__ inline uint64_t list_insert(uint64_t *list, uint32_t k, uint64_t key) {
    uint64_t kept = no_key;
#pragma unroll 1
    for (uint32_t i = lane_id(); i - lane_id() < k; i += 32) {
        kept = i < k ? list[i] : no_key;
        const uint64_t before = __shfl_up_sync(all_lanes, kept, 1);
        const uint64_t last = __shfl_sync(all_lanes, kept, 31);
        if (key < kept && i < k)
            list[i] = kept = lane_id() > 0 && key < before ? before : key;
        key = key < last ? last : key;
    }
    return __shfl_sync(all_lanes, kept, (k - 1) % 32);
}

// Merges in one key from each lane. Returns the list's last key.
__device__ inline uint64_t list_merge(uint64_t *list, uint32_t k, uint64_t key) {
    uint64_t kept = no_key;
    key = sort_descending(key);
#pragma unroll 1
    for (uint32_t i = lane_id(); i - lane_id() < k; i += 32) {
        kept = i < k ? list[i] : no_key;
        if (!__any_sync(all_lanes, key < kept))
            continue;
        const uint64_t displaced = key < kept ? kept : key;
        kept = sort_bitonic(lower_key(key, kept));
        if (i < k)
            list[i] = kept;
        if (i - lane_id() + 32 < k)
            key = sort_bitonic(displaced, false);
    }
    return __shfl_sync(all_lanes, kept, (k - 1) % 32);
}

// Offers one key from each lane to a list whose last key is `limit`. Returns the new last key.
__device__ inline uint64_t list_offer(uint64_t *list, uint32_t k, uint64_t limit, uint64_t key) {
    unsigned takers = __ballot_sync(all_lanes, key < limit);
    if (__popc(takers) > 3)
        return list_merge(list, k, key);
#pragma unroll 1
    for (; takers; takers &= takers - 1)
        limit = list_insert(list, k, __shfl_sync(all_lanes, key, __ffs(takers) - 1));
    return limit;
}

} // namespace ann
