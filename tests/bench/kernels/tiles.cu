// Times the distance kernels with several tile shapes, to choose tuned_shape for a GPU.
#include "knn_scan.cuh"
#include "pairwise.cuh"
#include "support.hpp"

namespace {

using namespace ann;
constexpr int64_t dim = 128, side = 8192, queries = 1000, base = 1000000;

template <typename Metric, typename T, typename Shape, int Vec>
double time_pairwise(const T *data, void *out) {
    const ann_distance_args args = {data, data + side * dim, side, side, dim, dim, 0, dim, 1};
    const unsigned tiles = side / Shape::side * (side / Shape::side);
    return median_ms(9, [&] {
        pairwise<Metric, T, T, Shape, int64_t, false, Vec>
            <<<tiles, ANN_THREADS>>>(args, static_cast<T *>(out), side);
        REQUIRE_CUDA(cudaGetLastError());
    });
}

template <typename Shape> double time_knn(const float *data, void *lists) {
    int processors = 0;
    REQUIRE_CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    const ann_distance_args args = {data, data + queries * dim, queries, base, dim, dim, 0, dim, 0};
    const unsigned tiles = (queries + Shape::side - 1) / Shape::side;
    const unsigned splits = std::max(1u, processors * Shape::blocks / tiles);
    const ann_knn_args knn = {static_cast<uint64_t *>(lists), queries, splits, 10, 0, 0};
    return median_ms(5, [&] {
        knn_scan<l2, float, float, Shape, 4><<<tiles * splits, ANN_THREADS>>>(args, knn);
        REQUIRE_CUDA(cudaGetLastError());
    });
}

template <int Side, int Depth, int Blocks> void time_floats(const float *data, void *out) {
    using shape = tile_shape<Side, Depth, Blocks>;
    std::printf("float  %3d %2d %d  l2 %.3f (Vec 1: %.3f)  l1 %.3f  linf %.3f  knn %.2f\n", Side,
                Depth, Blocks, time_pairwise<l2, float, shape, 4>(data, out),
                time_pairwise<l2, float, shape, 1>(data, out),
                time_pairwise<l1, float, shape, 4>(data, out),
                time_pairwise<linf, float, shape, 4>(data, out), time_knn<shape>(data, out));
}

template <int Side, int Depth, int Blocks> void time_doubles(const double *data, void *out) {
    using shape = tile_shape<Side, Depth, Blocks>;
    std::printf("double %3d %2d %d  l2 %.3f  l1 %.3f\n", Side, Depth, Blocks,
                time_pairwise<l2, double, shape, 2>(data, out),
                time_pairwise<l1, double, shape, 2>(data, out));
}

} // namespace

int main() {
    skip_without_gpu();
    const std::vector<float> values = random_numbers(1).floats((queries + base) * dim, -1, 1);
    const device_array<float> floats(values);
    const device_array<double> doubles(std::vector<double>(&values[0], &values[2 * side * dim]));
    const device_array<double> out(side * side);
    std::puts("type, side, depth, blocks on an SM; times in ms");
    time_floats<128, 16, 2>(floats.data(), out.data());
    time_floats<128, 8, 2>(floats.data(), out.data());
    time_floats<128, 16, 1>(floats.data(), out.data());
    time_floats<64, 16, 4>(floats.data(), out.data());
    time_doubles<64, 16, 2>(doubles.data(), out.data());
    time_doubles<64, 8, 3>(doubles.data(), out.data());
    time_doubles<128, 8, 1>(doubles.data(), out.data());
    return 0;
}
