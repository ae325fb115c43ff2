// What the `use` rules cost: times every valid key of pairwise and knn_scan in the library and in
// its unpruned twin. Exits with 1 if a key is more than 3% slower.
#include <cuda_fp16.h>

#include "variant.hpp"
#include "vector_set.hpp"

namespace {

constexpr int64_t dim = 128, side = 4096, queries = 1000, base = 100000, k = 10;

// Positive values in the dtype. One spare vector lets a set start at any offset.
std::vector<uint8_t> make_data(ann_dtype dtype) {
    random_numbers random(1);
    std::vector<uint8_t> bytes;
    const auto append = [&](auto value) {
        const uint8_t *first = reinterpret_cast<const uint8_t *>(&value);
        bytes.insert(bytes.end(), first, first + sizeof value);
    };
    for (float value : random.floats((queries + base + 1) * dim, 0, 1)) {
        dtype == ANN_F32   ? append(value)
        : dtype == ANN_F64 ? append(double(value))
        : dtype == ANN_F16 ? append(__half(value))
                           : append(int8_t(value * 127));
    }
    return bytes;
}

} // namespace

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "usage: %s libann_unpruned.so", argv[0]);
    skip_without_gpu();
    const auto other_pairwise = load_variant<decltype(ann_pairwise)>(argv[1], "ann_pairwise");
    const auto other_knn = load_variant<decltype(ann_knn)>(argv[1], "ann_knn");
    const device_array<double> out(side * side), workspace(1 << 20);
    const ann_neighbors found = {k, ANN_INDEX_I64, out.data(), out.data() + queries * k};

    double worst = 0;
    std::puts("kernel dtype metric Vec pruned_ms unpruned_ms ratio");
    for (ann_dtype dtype : all_dtypes) {
        const device_array<uint8_t> data(make_data(dtype));
        const size_t size = data.bytes() / ((queries + base + 1) * dim);
        for (int key = 0; key < 3 * metric_count * 3; key++) {
            static const char *const kernels[] = {"row_major", "column_major", "knn"};
            const int kernel = key / 3 / metric_count, width = 4 >> key % 3;
            const ann_metric metric = ann_metric(key / 3 % metric_count);
            const bool knn = kernel == 2;
            if (!is_defined(metric, dtype) || (knn && dtype == ANN_F64))
                continue;
            const uint8_t *first = data.data() + width % 4 * size;
            const ann_layout layout = kernel == 1 ? ANN_COLUMN_MAJOR : ANN_ROW_MAJOR;
            const ann_vectors x = {first, dtype, layout, knn ? queries : side, dim, 0};
            const ann_vectors y = {
                first + x.count * dim * size, dtype, layout, knn ? base : side, dim, 0};
            const auto [pruned, unpruned] =
                knn ? time_both(ann_knn, other_knn,
                                [&](auto *run) {
                                    REQUIRE_ANN(run(metric, minkowski_p, &x, &y, &found,
                                                    {workspace.data(), workspace.bytes()}, 0));
                                })
                    : time_both(ann_pairwise, other_pairwise, [&](auto *run) {
                          REQUIRE_ANN(run(metric, minkowski_p, &x, &y, out.data(), 0, 0));
                      });
            std::printf("%s %s %s %d %.4f %.4f %.3f\n", kernels[kernel], dtype_names[dtype],
                        metric_names[metric], width, pruned, unpruned, pruned / unpruned);
            worst = std::max(worst, pruned / unpruned);
        }
    }
    std::printf("pruning costs at most %.1f%%\n", 100 * (worst - 1));
    return worst > 1.03;
}
