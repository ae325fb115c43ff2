// The exact search of float vectors, with a metric and a filter that may be the user's.
#pragma once
#include "knn_scan.cuh"

namespace ann {

// A metric with the signatures that are linked. A smaller score is nearer.
template <typename Metric> struct in_float {
    __device__ static float step(float sum, float x, float y, float p) {
        return Metric::step(sum, x, y, p);
    }
    __device__ static float finish(float sum, float) {
        return Metric::similarity ? -sum : sum;
    }
};

struct keep_set_bits {
    __device__ static bool keep(const void *bits, int64_t, uint32_t position) {
        return static_cast<const uint32_t *>(bits)[position / 32] >> position % 32 & 1;
    }
};

// Such a metric, as a tile takes it.
template <typename Linked> struct for_tile : metric {
    __device__ static float step(float sum, float x, float y, float p) {
        return Linked::step(sum, x, y, p);
    }
    __device__ static float finish(float sum, const ann_distance_args &args) {
        return Linked::finish(sum, float(args.p));
    }
};

// The loop is unrolled less than knn_scan's, since a user's step may be long.
template <typename Metric, typename Filter>
__global__ void __launch_bounds__(ANN_THREADS, 2)
    knn_filtered(const ann_distance_args args, const ann_knn_args knn, const void *filter_data) {
    knn_search<for_tile<Metric>, float, float, tile_shape<ANN_KNN_SIDE, 16, 4, 2>, 1, Filter>(
        args, knn, filter_data);
}

} // namespace ann
