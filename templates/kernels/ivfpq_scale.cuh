// Keeps IVF-PQ scores inside the range of half and of 8-bit floats, whatever the data's magnitude.
#pragma once
#include "ivfpq_args.h"
#include "kernel_args.h"
#include "warp_topk.cuh"

namespace ann {

__device__ inline float warp_sum(float value) {
#pragma unroll
    for (unsigned stride = 16; stride > 0; stride /= 2)
        value += __shfl_xor_sync(all_lanes, value, stride);
    return value;
}

// The length of the longest vector that the codebooks can spell. The whole block calls.
__device__ inline float longest_residual(const ann_scan_args &args) {
    __shared__ float sums[ANN_SCALE_THREADS / 32];
    float sum = 0;
    for (uint32_t book = threadIdx.x / 32; book < args.pq_dim; book += ANN_SCALE_THREADS / 32) {
        float longest = 0;
        for (uint32_t word = lane_id(); word < 1u << args.pq_bits; word += 32) {
            float length = 0;
            for (uint32_t i = book * args.pq_len; i < (book + 1) * args.pq_len; i++) {
                const float value = args.codebooks[(i << args.pq_bits) + word];
                length += value * value;
            }
            longest = fmaxf(longest, length);
        }
        for (unsigned stride = 16; stride > 0; stride /= 2)
            longest = fmaxf(longest, __shfl_xor_sync(all_lanes, longest, stride));
        sum += longest;
    }
    if (lane_id() == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();
    return sqrtf(warp_sum(sums[lane_id()]));
}

// Gives each query the power of two that brings a bound on its scores just under 2^14.
// `coarse` holds its sorted squared distances to the probed centres, or its inner products.
template <bool InnerProduct>
__global__ void __launch_bounds__(ANN_SCALE_THREADS)
    ivfpq_scale(const ann_scan_args args, const float *coarse, float *scales) {
    const float reach = longest_residual(args);
    const uint32_t warps = ANN_SCALE_THREADS / 32, dim = args.pq_dim * args.pq_len;
    for (uint64_t query = blockIdx.x * warps + threadIdx.x / 32; query < args.n_queries;
         query += gridDim.x * warps) {
        const float *probed = coarse + query * args.n_probes;
        float bound = fmaxf(fabsf(probed[0]), fabsf(probed[args.n_probes - 1]));
        if constexpr (InnerProduct) {
            float length = 0;
            for (uint32_t i = lane_id(); i < dim; i += 32)
                length += args.queries[query * dim + i] * args.queries[query * dim + i];
            bound += sqrtf(warp_sum(length)) * reach;
        } else {
            bound = (sqrtf(bound) + reach) * (sqrtf(bound) + reach);
        }
        int exponent = 0;
        frexpf(bound, &exponent);
        if (lane_id() == 0)
            scales[query] = ldexpf(1.0f, min(14 - exponent, 126));
    }
}

} // namespace ann
