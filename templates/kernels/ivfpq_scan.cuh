// The IVF-PQ list scan. For each (query, probe) a block builds the table of the query's distances
// to every codeword, then scores each slot of the list as a sum of table entries.
#pragma once
#include <cuda_fp16.h>
#include <stdint.h>

#include "fp8.cuh"
#include "ivfpq_args.h"
#include "warp_topk.cuh"

namespace ann {
namespace scan {

// One (query, probe) pair.
struct pair {
    const float *query;  // its coordinates
    const float *center; // those of the list's centre
    const uint4 *codes;  // this lane's first chunk in the list
    int64_t first_slot;  // where the list starts
    uint64_t output;     // where its results start
    uint32_t size;       // slots in the list
    uint32_t chunks;     // chunks in a slot
    float scale;         // the factor on scores
};

template <typename LutT> struct alignas(4 * sizeof(LutT)) four { LutT entries[4]; };

// Coordinate `i` of the vector that codewords are compared with.
__device__ inline float residual(const ann_scan_args &args, const pair &p, uint32_t i) {
    return args.inner_product ? p.query[i] : p.query[i] - p.center[i];
}

// The part of a score that all slots of a list share.
__device__ inline float shared_score(const ann_scan_args &args, const pair &p) {
    if (!args.inner_product)
        return 0.0f;
    float sum = 0.0f;
#pragma unroll 1
    for (uint32_t i = lane_id(); i < args.pq_dim * args.pq_len; i += 32)
        sum -= p.query[i] * p.center[i];
#pragma unroll
    for (unsigned stride = 16; stride > 0; stride /= 2)
        sum += __shfl_xor_sync(all_lanes, sum, stride);
    return sum * p.scale;
}

// Fills table[pq_dim][1 << bits], four entries a thread. With Precomp the residual is computed
// once, into `residuals`, and not again for each codeword.
template <bool Precomp, typename LutT>
__device__ void build_table(const ann_scan_args &args, const pair &p, uint32_t bits,
                            float *residuals, LutT *table) {
    if constexpr (Precomp) {
#pragma unroll 1
        for (uint32_t i = threadIdx.x; i < args.pq_dim * args.pq_len; i += blockDim.x)
            residuals[i] = residual(args, p, i);
        __syncthreads();
    }
    const uint32_t quads = 1u << (bits - 2);
    const float4 *books = reinterpret_cast<const float4 *>(args.codebooks);
#pragma unroll 1
    for (uint32_t quad = threadIdx.x; quad < args.pq_dim * quads; quad += blockDim.x) {
        const uint32_t first = (quad >> (bits - 2)) * args.pq_len;
        float sums[4] = {};
#pragma unroll 2
        for (uint32_t i = first; i < first + args.pq_len; i++) {
            const float4 loaded = __ldg(books + (i * quads + (quad & (quads - 1))));
            const float words[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
            const float r = Precomp ? residuals[i] : residual(args, p, i);
#pragma unroll
            for (int c = 0; c < 4; c++) {
                const float gap = r - words[c];
                sums[c] += args.inner_product ? -r * words[c] : gap * gap;
            }
        }
        four<LutT> out;
#pragma unroll
        for (int c = 0; c < 4; c++)
            out.entries[c] = LutT(sums[c] * p.scale);
        reinterpret_cast<four<LutT> *>(table)[quad] = out;
    }
    __syncthreads();
}

// A score, and the table entries of one chunk that are being added to it.
template <typename LutT> struct chunk_sum {
    float score;

    __device__ void add(LutT a, LutT b) {
        score = score + float(a) + float(b);
    }
    __device__ void add(LutT a) {
        score += float(a);
    }
    __device__ float total() const {
        return score;
    }
};

// Two such entries are the upper bytes of two halves, so adding both takes two instructions, not
// six. A chunk has at most 32 codes, and its sums lose far less than the entries already have.
template <> struct chunk_sum<fp8<5, true>> {
    float score;
    __half2 sums = __float2half2_rn(0.0f);

    __device__ void add(fp8<5, true> a, fp8<5, true> b = {}) {
        const uint32_t both = __byte_perm(a.bits, b.bits, 0x4101);
        __half2 halves;
        memcpy(static_cast<void *>(&halves), &both, sizeof both);
        sums = __hadd2(sums, halves);
    }
    __device__ float total() const {
        return score + __low2float(sums) + __high2float(sums);
    }
};

// table[first + code]. The empty asm keeps NVRTC from merging a constant `first` into the code,
// which takes an instruction, where the load would add it for nothing.
template <typename LutT> __device__ LutT look_up(const LutT *table, uint32_t first, uint32_t code) {
    uint32_t offset = code * uint32_t(sizeof(LutT));
    asm("" : "+r"(offset));
    return reinterpret_cast<const LutT *>(reinterpret_cast<const char *>(table) + offset)[first];
}

// Adds the entries of a full chunk. Every shift and table offset is a constant.
template <int PqBits, typename LutT>
__device__ float add_chunk(float score, uint4 chunk, const LutT *table) {
    const uint32_t words[5] = {chunk.x, chunk.y, chunk.z, chunk.w, 0};
    const auto entry = [&](int j) {
        const int word = j * PqBits / 32, bit = j * PqBits % 32;
        const uint32_t low = bit + PqBits <= 32
                                 ? words[word] >> bit
                                 : __funnelshift_r(words[word], words[word + 1], bit);
        return look_up(table, j << PqBits, low & ((1u << PqBits) - 1));
    };
    constexpr int count = 128 / PqBits;
    chunk_sum<LutT> sum = {score};
#pragma unroll
    for (int j = 0; j + 1 < count; j += 2)
        sum.add(entry(j), entry(j + 1));
    if constexpr (count % 2)
        sum.add(entry(count - 1));
    return sum.total();
}

// Adds the entries of a chunk's first `count` codes, of any width, in the same order.
template <typename LutT>
__device__ float add_codes(float score, uint4 chunk, const LutT *table, uint32_t bits,
                           uint32_t count) {
    const auto entry = [&](uint32_t j) {
        return look_up(table, j << bits, chunk.x >> j * bits & ((1u << bits) - 1));
    };
    chunk_sum<LutT> sum = {score};
#pragma unroll 1
    for (; count >= 4; count -= 4, table += 4u << bits) {
        sum.add(entry(0), entry(1));
        sum.add(entry(2), entry(3));
        chunk.x = __funnelshift_rc(chunk.x, chunk.y, 4 * bits);
        chunk.y = __funnelshift_rc(chunk.y, chunk.z, 4 * bits);
        chunk.z = __funnelshift_rc(chunk.z, chunk.w, 4 * bits);
        chunk.w = __funnelshift_rc(chunk.w, 0, 4 * bits);
    }
    if (count >= 2)
        sum.add(entry(0), entry(1));
    if (count % 2)
        sum.add(entry(count - 1));
    return sum.total();
}

// Scores this lane's slot of the group at `first`, rounded as OutT. Gives up, with a partial sum,
// once the whole warp is past `cutoff`.
template <typename OutT, int PqBits, typename LutT>
__device__ float score_slot(const ann_scan_args &args, const pair &p, uint32_t first, float score,
                            const LutT *table, float cutoff) {
    const uint32_t bits = PqBits ? PqBits : args.pq_bits, per_chunk = 128 / bits;
    const uint4 *next = p.codes + uint64_t(first) * p.chunks;
    uint4 ahead = __ldg(next);
#pragma unroll 1
    for (uint32_t left = args.pq_dim;; left -= per_chunk, table += per_chunk << bits) {
        const uint4 chunk = ahead;
        if (left > per_chunk)
            ahead = __ldg(next += ANN_GROUP_SLOTS);
        if (PqBits && left >= per_chunk)
            score = add_chunk<(PqBits ? PqBits : 8)>(score, chunk, table);
        else
            score = add_codes(score, chunk, table, bits, left < per_chunk ? left : per_chunk);
        const float rounded = float(OutT(score));
        if (left <= per_chunk || __all_sync(all_lanes, rounded > cutoff))
            return rounded;
    }
}

// Writes every slot's score, then infinity up to the output's width.
template <int PqBits, typename OutT, typename LutT>
__device__ void write_all(const ann_scan_args &args, const pair &p, const LutT *table,
                          OutT *scores) {
    const float start = shared_score(args, p);
#pragma unroll 1
    for (uint32_t first = threadIdx.x - lane_id(); first < args.width; first += blockDim.x) {
        const uint32_t i = first + lane_id();
        float score = infinity();
        if (first < p.size)
            score = score_slot<OutT, PqBits>(args, p, first, start, table, infinity());
        if (i < args.width)
            scores[p.output + i] = OutT(i < p.size ? score : infinity());
    }
}

// Writes the best `width` slots in order; missing ones have an infinite score and all-ones index.
// `bound` is null, or the rank of a score that the query's k-th best is known not to exceed.
template <int PqBits, int Capacity, typename IdxT, typename OutT, typename LutT>
__device__ void write_best(const ann_scan_args &args, const pair &p, const LutT *table,
                           uint32_t *bound, uint64_t *scratch, OutT *scores, IdxT *indices) {
    const float start = shared_score(args, p);
    uint64_t limit = make_key(__shfl_sync(all_lanes, bound ? __ldcg(bound) : ~0u, 0), ~0u);
    warp_topk<Capacity> best;
#pragma unroll 1
    for (uint32_t first = threadIdx.x - lane_id(); first < p.size; first += blockDim.x) {
        const uint32_t i = first + lane_id();
        // Only an L2 score never falls as entries are added.
        const float cutoff = args.inner_product ? infinity() : key_score<float>(limit);
        const float score = score_slot<OutT, PqBits>(args, p, first, start, table, cutoff);
        const uint64_t key = i < p.size ? make_key(to_rank(score), i) : no_key;
        if (__any_sync(all_lanes, key < limit)) {
            best.push(key < limit ? key : no_key);
            limit = lower_key(limit, best.at(args.width - 1));
        }
    }
    if (__syncthreads_or(best.keys[0] != no_key))
        best.merge_block(scratch);
    if (threadIdx.x >= 32)
        return;
#pragma unroll
    for (int r = 0; r < best.rows; r++) {
        const uint32_t i = r * 32 + lane_id();
        const uint64_t key = best.keys[r];
        if (i < args.width) {
            scores[p.output + i] = OutT(key == no_key ? infinity() : key_score<float>(key));
            indices[p.output + i] = key == no_key ? IdxT(-1) : IdxT(p.first_slot + uint32_t(key));
        }
        if (bound && i == args.width - 1)
            atomicMin(bound, uint32_t(key >> 32));
    }
}

} // namespace scan

// Fills scores[n_queries][n_probes][width] and, if Capacity > 0, as many slot numbers in `indices`.
// Any grid will do. PqBits 0 takes the width of a code from the arguments.
template <typename IdxT, typename OutT, typename LutT, int PqBits, int Capacity, bool Precomp,
          bool SmemLut>
__global__ void __launch_bounds__(1024)
    ivfpq_scan(const ann_scan_args args, OutT *scores, IdxT *indices) {
    static_assert(PqBits == 0 || (PqBits >= 4 && PqBits <= 8), "a code has 4 to 8 bits");
    extern __shared__ uint4 scan_memory[];
    const uint32_t bits = PqBits ? PqBits : args.pq_bits;
    const uint32_t entries = args.pq_dim << bits, dim = args.pq_dim * args.pq_len;
    LutT *const shared_table = reinterpret_cast<LutT *>(scan_memory);
    LutT *const table =
        SmemLut ? shared_table : static_cast<LutT *>(args.tables) + uint64_t(blockIdx.x) * entries;
    float *const residuals = reinterpret_cast<float *>(shared_table + (SmemLut ? entries : 0));

    // Every query's nearest list comes first, so that its bound prunes the others.
#pragma unroll 1
    for (uint32_t job = blockIdx.x; job < args.n_queries * args.n_probes; job += gridDim.x) {
        const uint32_t query = job % args.n_queries;
        const uint32_t probe = query * args.n_probes + job / args.n_queries;
        const uint32_t list = args.probes[probe];
        scan::pair p;
        p.query = args.queries + uint64_t(query) * dim;
        p.center = args.centers + uint64_t(list) * dim;
        p.first_slot = args.list_offsets[list];
        p.output = uint64_t(probe) * args.width;
        p.size = args.list_sizes[list];
        p.chunks = (args.pq_dim + 128 / bits - 1) / (128 / bits);
        p.codes = static_cast<const uint4 *>(args.codes) + p.first_slot * p.chunks + lane_id();
        p.scale = args.scales ? args.scales[query] : 1.0f;

        scan::build_table<Precomp>(args, p, bits, residuals, table);
        if constexpr (Capacity == 0)
            scan::write_all<PqBits>(args, p, table, scores);
        else
            scan::write_best<PqBits, Capacity>(
                args, p, table, args.bounds ? args.bounds + query : nullptr,
                reinterpret_cast<uint64_t *>(scan_memory), scores, indices);
        __syncthreads();
    }
}

} // namespace ann
