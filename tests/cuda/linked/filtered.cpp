// ann_knn_filtered against a search on the host. Coordinates are small integers, so sums are exact.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "ann_filtered.h"

namespace {

constexpr int queries = 5, count = 700, dim = 20, k = 10;

void require(bool holds) {
    if (!holds) {
        std::fprintf(stderr, "a call failed: %s\n", ann_last_error());
        std::exit(1);
    }
}

template <class T> T *managed(size_t size) {
    void *data = nullptr;
    require(cudaMallocManaged(&data, size * sizeof(T)) == cudaSuccess);
    return static_cast<T *>(data);
}

// The first vectors of the base set are the queries. `sign` is -1 if larger is nearer.
template <class Term, class Keep>
void check(const char *title, const float *data, int32_t metric, ann_filter filter, float sign,
           Term term, Keep keep) {
    const ann_vectors x = {data, ANN_F32, ANN_ROW_MAJOR, queries, dim, 0};
    const ann_vectors y = {data, ANN_F32, ANN_ROW_MAJOR, count, dim, 0};
    auto *indices = managed<uint32_t>(size_t{queries} * k);
    auto *distances = managed<float>(size_t{queries} * k);
    const ann_neighbors out = {k, ANN_INDEX_U32, indices, distances};
    ann_workspace workspace = {};
    require(ann_knn_workspace(&x, &y, k, &workspace.bytes) == ANN_OK);
    workspace.data = managed<char>(workspace.bytes);
    require(ann_knn_filtered(metric, 3, filter, &x, &y, &out, workspace, nullptr) == ANN_OK);
    require(cudaDeviceSynchronize() == cudaSuccess);
    int right = 0;
    for (int q = 0; q < queries; q++) {
        std::vector<std::pair<float, uint32_t>> all;
        for (int v = 0; v < count; v++) {
            float sum = 0;
            for (int d = 0; d < dim; d++)
                sum += term(data[q * dim + d], data[v * dim + d]);
            if (keep(q, v))
                all.emplace_back(sign * sum, v);
        }
        std::sort(all.begin(), all.end());
        for (int i = 0; i < k; i++)
            right +=
                indices[q * k + i] == all[i].second && distances[q * k + i] == sign * all[i].first;
    }
    std::printf("%s: %d of %d\n", title, right, queries * k);
}

} // namespace

int main() {
    auto *data = managed<float>(size_t{count} * dim);
    auto *bits = managed<uint32_t>(count / 32 + 1);
    uint32_t state = 1;
    for (int i = 0; i < count * dim; i++)
        data[i] = float(((state = state * 1664525 + 1013904223) >> 28) + 1);
    for (int i = 0; i <= count / 32; i++)
        bits[i] = state = state * 1664525 + 1013904223;
    int32_t cubes = 0, others = 0;
    require(ann_define_metric("struct cubes { oops };", "cubes", &cubes) == ANN_BAD_ARGUMENT);
    require(
        ann_define_metric("struct cubes {\n"
                          "static __device__ float step(float s, float x, float y, float) {\n"
                          "    return s + fabsf(x - y) * (x - y) * (x - y); }\n"
                          "static __device__ float finish(float s, float p) { return s * p; } };",
                          "cubes", &cubes) == ANN_OK);
    require(
        ann_define_filter("struct others { static __device__ bool keep(const void *, int64_t q, "
                          "uint32_t v) { return v % 5 != q; } };",
                          "others", &others) == ANN_OK);
    check(
        "none", data, ANN_L2_SQUARED, {ANN_FILTER_NONE, nullptr}, 1,
        [](float x, float y) { return (x - y) * (x - y); }, [](int, int) { return true; });
    check(
        "bitset", data, ANN_INNER_PRODUCT, {ANN_FILTER_BITSET, bits}, -1,
        [](float x, float y) { return x * y; },
        [&](int, int v) { return (bits[v / 32] >> v % 32 & 1) != 0; });
    check(
        "user", data, cubes, {others, nullptr}, 1,
        [](float x, float y) { return 3 * std::fabs(x - y) * (x - y) * (x - y); },
        [](int q, int v) { return v % 5 != q; });
}
