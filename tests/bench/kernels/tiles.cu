// Times the distance kernels with the tile shape in DEPTH, UNROLL and BLOCKS, to choose
// tuned_shape.
#include "knn_scan.cuh"
#include "pairwise.cuh"
#include "support.hpp"

namespace {

using namespace ann;
constexpr int64_t dim = 128, side = 8192, queries = 1000, base = 1000000;

template <typename T> using shape = tile_shape<sizeof(T) == 8 ? 64 : 128, DEPTH, UNROLL, BLOCKS>;

template <typename Metric, int Vec, typename T> double time_pairwise(const T *data, void *out) {
    const ann_distance_args args = {data, data + side * dim, side, side, dim, dim, 0, dim, 1};
    const unsigned tiles = side / shape<T>::side * (side / shape<T>::side);
    return median_ms(15, [&] {
        pairwise<Metric, T, T, shape<T>, int64_t, false, Vec>
            <<<tiles, ANN_THREADS>>>(args, static_cast<T *>(out), side);
        REQUIRE_CUDA(cudaGetLastError());
    });
}

double time_knn(const float *data, void *lists) {
    int processors = 0;
    REQUIRE_CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    const ann_distance_args args = {data, data + queries * dim, queries, base, dim, dim, 0, dim, 0};
    const unsigned tiles = (queries + shape<float>::side - 1) / shape<float>::side;
    const unsigned splits = std::max(1u, processors * BLOCKS / tiles);
    const ann_knn_args knn = {static_cast<uint64_t *>(lists), queries, splits, 10, 0, 0};
    return median_ms(5, [&] {
        knn_scan<l2, float, float, shape<float>, 4><<<tiles * splits, ANN_THREADS>>>(args, knn);
        REQUIRE_CUDA(cudaGetLastError());
    });
}

} // namespace

int main() {
    skip_without_gpu();
    const std::vector<float> values = random_numbers(1).floats((queries + base) * dim, -1, 1);
    const device_array<float> floats(values);
    const device_array<double> doubles(std::vector<double>(&values[0], &values[2 * side * dim]));
    const device_array<double> out(side * side);
    std::printf("depth %2d, unroll %2d, %d blocks (ms): l2 %.3f; l1 %.3f; "
                "linf %.3f; double l2 %.3f; knn %.2f\n",
                DEPTH, UNROLL, BLOCKS, time_pairwise<l2, 4>(floats.data(), out.data()),

                time_pairwise<l1, 4>(floats.data(), out.data()),
                time_pairwise<linf, 4>(floats.data(), out.data()),
                time_pairwise<l2, 2>(doubles.data(), out.data()),
                time_knn(floats.data(), out.data()));
    return 0;
}
