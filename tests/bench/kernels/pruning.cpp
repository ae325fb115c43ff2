// What the `use` rules cost: times every valid key of pairwise and knn_scan in the library and in
// its unpruned twin. Exits with 1 if a key is more than 3% slower. Needs 18 GB of GPU memory.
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

// One way to call the library.
struct form {
    const char *name;
    bool knn;
    ann_layout layout;
    int64_t out_stride;
};

// Lines of results this far apart ask for 64-bit offsets.
constexpr int64_t far = (1 << 19) + side;
constexpr form forms[] = {{"rows_32", false, ANN_ROW_MAJOR, side},
                          {"rows_64", false, ANN_ROW_MAJOR, far},
                          {"columns_32", false, ANN_COLUMN_MAJOR, side},
                          {"columns_64", false, ANN_COLUMN_MAJOR, far},
                          {"knn", true, ANN_ROW_MAJOR, 0}};

// The times of the library and of its twin, on data that starts at `first`.
std::pair<double, double> time_key(const char *twin, const form &call, ann_metric metric,
                                   ann_dtype dtype, const uint8_t *first, size_t element_bytes,
                                   double *out) {
    const ann_vectors x = {first, dtype, call.layout, call.knn ? queries : side, dim, 0};
    const ann_vectors y = {
        first + x.count * dim * element_bytes, dtype, call.layout, call.knn ? base : side, dim, 0};
    if (!call.knn)
        return time_both(ann_pairwise, load_variant<decltype(ann_pairwise)>(twin, "ann_pairwise"),
                         [&](auto *run) {
                             REQUIRE_ANN(run(metric, minkowski_p, &x, &y, out, call.out_stride, 0));
                         });
    const ann_neighbors found = {k, ANN_INDEX_I64, out, out + queries * k};
    const ann_workspace workspace = {out + 2 * queries * k, 64 << 20};
    return time_both(ann_knn, load_variant<decltype(ann_knn)>(twin, "ann_knn"), [&](auto *run) {
        REQUIRE_ANN(run(metric, minkowski_p, &x, &y, &found, workspace, 0));
    });
}

} // namespace

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "usage: %s libann_unpruned.so", argv[0]);
    skip_without_gpu();
    const device_array<double> out(side * far);
    double worst = 0;
    std::puts("call dtype metric Vec pruned_ms unpruned_ms ratio");
    for (ann_dtype dtype : all_dtypes) {
        const device_array<uint8_t> data(make_data(dtype));
        const size_t size = data.bytes() / ((queries + base + 1) * dim);
        for (const form &call : forms) {
            for (int key = 0; key < metric_count * 3; key++) {
                const ann_metric metric = ann_metric(key / 3);
                const int width = 4 >> key % 3;
                if (!is_defined(metric, dtype) || (call.knn && dtype == ANN_F64))
                    continue;
                const auto [pruned, unpruned] = time_key(
                    argv[1], call, metric, dtype, data.data() + width % 4 * size, size, out.data());
                std::printf("%s %s %s %d %.4f %.4f %.3f\n", call.name, dtype_names[dtype],
                            metric_names[metric], width, pruned, unpruned, pruned / unpruned);
                worst = std::max(worst, pruned / unpruned);
            }
        }
    }
    std::printf("pruning costs at most %.1f%%\n", 100 * (worst - 1));
    return worst > 1.03;
}
