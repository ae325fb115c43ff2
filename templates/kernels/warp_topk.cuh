// Selection by one warp. A candidate is one 64-bit key, so ties go to the lower position.
#pragma once
#include <stdint.h>

namespace ann {

constexpr unsigned all_lanes = 0xffffffffu;
constexpr uint64_t no_key = ~uint64_t(0); // sorts after every candidate

// Maps a score to bits that order as it does, with NaN last.
__device__ inline uint32_t to_rank(float score) {
    const uint32_t bits = __float_as_uint(score + 0.0f); // one zero and one NaN
    return bits ^ (uint32_t(int32_t(bits) >> 31) | 0x80000000u);
}

__device__ inline uint32_t to_rank(int32_t score) {
    return uint32_t(score) ^ 0x80000000u;
}

__device__ inline uint64_t make_key(uint32_t rank, uint32_t position) {
    return uint64_t(rank) << 32 | position;
}

// The score that a key was made from. For no_key it is NaN, or the largest integer.
template <typename T> __device__ T key_score(uint64_t key);

template <> __device__ inline float key_score<float>(uint64_t key) {
    const uint32_t rank = uint32_t(key >> 32);
    return __uint_as_float(rank ^ (uint32_t(int32_t(~rank) >> 31) | 0x80000000u));
}

template <> __device__ inline int32_t key_score<int32_t>(uint64_t key) {
    return int32_t(uint32_t(key >> 32) ^ 0x80000000u);
}

__device__ inline float infinity() {
    return __uint_as_float(0x7f800000u);
}

__device__ inline unsigned lane_id() {
    return threadIdx.x % 32;
}

__device__ inline uint64_t lower_key(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// One step of a bitonic network.
__device__ inline uint64_t exchange(uint64_t key, unsigned stride, bool keep_lower) {
    const uint64_t other = __shfl_xor_sync(all_lanes, key, stride);
    return (other < key) == keep_lower ? other : key;
}

// Sorts the lanes' keys, largest in lane 0.
__device__ inline uint64_t sort_descending(uint64_t key) {
#pragma unroll
    for (unsigned run = 2; run <= 32; run *= 2) {
#pragma unroll
        for (unsigned stride = run / 2; stride > 0; stride /= 2)
            key = exchange(key, stride, !(lane_id() & run) != !(lane_id() & stride));
    }
    return key;
}

// Sorts a bitonic sequence of keys, smallest in lane 0 or in lane 31.
__device__ inline uint64_t sort_bitonic(uint64_t key, bool ascending = true) {
#pragma unroll
    for (unsigned stride = 16; stride > 0; stride /= 2)
        key = exchange(key, stride, !(lane_id() & stride) == ascending);
    return key;
}

// The Capacity smallest keys so far, in registers. Every lane makes every call.
template <int Capacity> struct warp_topk {
    static_assert(Capacity >= 32 && (Capacity & (Capacity - 1)) == 0,
                  "the capacity is a power of two, at least 32");
    static constexpr int rows = Capacity / 32;

    uint64_t keys[rows]; // ascending; number i is in row i / 32 of lane i % 32

    __device__ warp_topk() {
#pragma unroll
        for (int r = 0; r < rows; r++)
            keys[r] = no_key;
    }

    // Takes one key from each lane.
    __device__ void push(uint64_t key) {
        keys[rows - 1] = lower_key(keys[rows - 1], sort_descending(key));
        restore();
    }

    // Key number `i`, in every lane.
    __device__ uint64_t at(unsigned i) const {
        uint64_t key = keys[rows - 1];
#pragma unroll
        for (int r = 0; r < rows - 1; r++)
            key = lower_key(key, i < 32u * (r + 1) && i >= 32u * r ? keys[r] : no_key);
        return __shfl_sync(all_lanes, key, i % 32);
    }

    // Leaves the block's smallest keys with warp 0. `scratch` holds Capacity keys for every second
    // warp, and may be memory that other warps are still reading.
    __device__ void merge_block(uint64_t *scratch) {
        const unsigned warp = threadIdx.x / 32;
#pragma unroll 1
        for (unsigned half = blockDim.x / 64; half > 0; half /= 2) {
            __syncthreads();
            if (warp >= half && warp < 2 * half) {
#pragma unroll
                for (int r = 0; r < rows; r++)
                    scratch[(warp - half) * Capacity + r * 32 + lane_id()] = keys[r];
            }
            __syncthreads();
            if (warp < half) {
                const uint64_t *last = scratch + (warp + 1) * Capacity - 1;
#pragma unroll
                for (int r = 0; r < rows; r++)
                    keys[r] = lower_key(keys[r], *(last - r * 32 - lane_id()));
                restore();
            }
        }
    }

  private:
    // Sorts the keys, which are bitonic.
    __device__ void restore() {
#pragma unroll
        for (int stride = rows / 2; stride > 0; stride /= 2) {
#pragma unroll
            for (int r = 0; r < rows; r++) {
                if (!(r & stride) && keys[r | stride] < keys[r]) {
                    const uint64_t larger = keys[r];
                    keys[r] = keys[r | stride];
                    keys[r | stride] = larger;
                }
            }
        }
#pragma unroll
        for (int r = 0; r < rows; r++)
            keys[r] = sort_bitonic(keys[r]);
    }
};

} // namespace ann
