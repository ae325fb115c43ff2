// Bad arguments get a status and a reason. This needs no GPU: the pointers are to host memory, so a
// launch would be a CUDA error here, and a fault that the last check sees on a machine with one.
#include <cmath>

#include "vector_set.hpp"

namespace {

alignas(16) float memory[256];
char *const bytes = reinterpret_cast<char *>(memory);

// The arguments of a good call of each function.
struct arguments {
    ann_metric metric = ANN_L2;
    double p = 2;
    ann_vectors x = {memory, ANN_F32, ANN_ROW_MAJOR, 4, 8, 0}, y = x;
    void *out = memory;
    int64_t out_stride = 0, n_queries = 2;
    ann_neighbors neighbors = {3, ANN_INDEX_I64, memory, memory};
    ann_ivfpq_index index = {memory,
                             memory,
                             memory,
                             reinterpret_cast<int64_t *>(memory),
                             reinterpret_cast<uint32_t *>(memory),
                             nullptr,
                             2,
                             64,
                             32,
                             4,
                             2,
                             8};
    ann_ivfpq_options options = {ANN_L2, ANN_LEVEL_FAST, 2};
    ann_matvec_batch batch = {memory, memory + 64, memory + 128, ANN_F32, 0, 4, 4};

    ann_status pairwise() const {
        return ann_pairwise(metric, p, &x, &y, out, out_stride, 0);
    }
    ann_status knn() const {
        return ann_knn(metric, p, &x, &y, &neighbors, {memory, 1 << 30}, 0);
    }
    ann_status ivfpq() const {
        return ann_ivfpq_search(&index, &options, memory, n_queries, &neighbors, {memory, 1 << 30},
                                0);
    }
    ann_status knn_workspace() const {
        size_t size = 0;
        return ann_knn_workspace(&x, &y, neighbors.k, &size);
    }
    ann_status ivfpq_workspace() const {
        size_t size = 0;
        return ann_ivfpq_workspace(&index, &options, n_queries, &neighbors, &size);
    }
    ann_status matvec() const {
        return ann_matvec(&batch, 0);
    }
};

// Stores a number that is none of the enum's, as a C caller can.
template <typename Enum> void spoil(Enum &field) {
    const int unknown = 99;
    std::memcpy(&field, &unknown, sizeof field);
}

void expect(ann_status got, ann_status want, const char *reason, const char *change) {
    REQUIRE(got == want && std::strstr(ann_last_error(), reason), "%s: status %d, \"%s\"", change,
            int(got), ann_last_error());
}

#define REFUSED_AS(status, function, change, reason)                                               \
    do {                                                                                           \
        arguments a;                                                                               \
        change;                                                                                    \
        expect(a.function(), status, reason, #change);                                             \
    } while (0)
#define REFUSED(function, change, reason) REFUSED_AS(ANN_BAD_ARGUMENT, function, change, reason)

void check_pairwise() {
    REFUSED(pairwise, a.x.data = nullptr, "first set is null");
    REFUSED(pairwise, a.y.data = bytes + 2, "not aligned to 4");
    REFUSED(pairwise, a.x.count = -1, "negative");
    REFUSED(pairwise, a.x.dim = a.y.dim = -1, "negative");
    REFUSED(pairwise, a.x.count = INT64_MAX, "too large");
    REFUSED(pairwise, a.x.count = a.y.count = int64_t(1) << 40, "out is too large");
    REFUSED(pairwise, a.y.dim = 7, "8 and 7 coordinates");
    REFUSED(pairwise, a.y.stride = 7, "stride of 7");
    REFUSED(pairwise, a.y.dtype = ANN_F16, "differ");
    REFUSED(pairwise, a.y.layout = ANN_COLUMN_MAJOR, "differ");
    REFUSED(pairwise, spoil(a.x.dtype), "unknown dtype");
    REFUSED(pairwise, spoil(a.x.layout), "unknown layout");
    REFUSED(pairwise, spoil(a.metric), "metric 99");
    REFUSED(pairwise, a.out = nullptr, "out is null");
    REFUSED(pairwise, a.out_stride = 3, "stride of 3");
    REFUSED(pairwise, (a.metric = ANN_MINKOWSKI, a.p = 0), "positive");
    REFUSED(pairwise, (a.metric = ANN_MINKOWSKI, a.p = NAN), "positive");
    REFUSED(pairwise, (a.metric = ANN_MINKOWSKI, a.p = 1e39), "range");
    REFUSED(pairwise, (a.metric = ANN_MINKOWSKI, a.p = 1e-46), "range");
    REFUSED(pairwise, (a.x.dtype = a.y.dtype = ANN_I8, a.x.dim = a.y.dim = 40000), "32768");
    REFUSED_AS(ANN_UNSUPPORTED, pairwise, a.x.dtype = a.y.dtype = ANN_I8, "integer-results");
    expect(ann_pairwise(ANN_L1, 0, nullptr, nullptr, memory, 0, 0), ANN_BAD_ARGUMENT, "null",
           "sets");
}

void check_searches() {
    REFUSED(knn, a.neighbors.k = -1, "k must be from 0 to 2^24, not -1");
    REFUSED(knn, a.x.count = int64_t(1) << 31, "queries, not 2147483648");
    REFUSED(knn, spoil(a.metric), "metric 99");
    REFUSED(knn, a.neighbors.k = int64_t(1) << 32, "2^24");
    REFUSED(knn, a.neighbors.indices = bytes + 4, "not aligned to 8");
    REFUSED(knn, a.neighbors.distances = nullptr, "distances is null");
    REFUSED(knn, spoil(a.neighbors.index_type), "index type 99");
    // Also where the row is not built.
    REFUSED(knn, (a.y.count = int64_t(1) << 32, a.metric = ANN_CANBERRA), "2^32");
    REFUSED(knn, a.x.layout = a.y.layout = ANN_COLUMN_MAJOR, "row-major");
    REFUSED_AS(ANN_UNSUPPORTED, knn, a.x.dtype = a.y.dtype = ANN_F64, "score-fits-key");

    REFUSED(ivfpq, a.options.metric = ANN_L1, "inner product");
    REFUSED(ivfpq, spoil(a.options.level), "level");
    REFUSED(ivfpq, a.options.probes = 0, "positive");
    REFUSED(ivfpq, a.n_queries = -1, "queries, not -1");
    REFUSED(ivfpq, a.options.probes = a.index.lists = 1 << 25, "2^24 lists");
    REFUSED(ivfpq, spoil(a.neighbors.index_type), "index type 99");
    REFUSED(ivfpq, a.index.pq_bits = 9, "4 to 8");
    REFUSED(ivfpq, a.index.pq_len = 0, "positive");
    REFUSED(ivfpq, a.index.slots = 33, "multiple of 32");
    REFUSED(ivfpq, a.index.longest_list = 65, "longest_list");
    REFUSED(ivfpq, a.index.codes = bytes + 8, "codes is not aligned to 16");
    REFUSED(ivfpq, a.index.list_sizes = nullptr, "list_sizes is null");
    REFUSED(ivfpq, (a.index.slots = int64_t(1) << 32, a.neighbors.index_type = ANN_INDEX_U32),
            "ANN_INDEX_I64");
}

void check_workspaces() {
    REFUSED(knn_workspace, a.neighbors.k = -1, "k must");
    REFUSED(knn_workspace, a.x.count = -1, "queries, not -1");
    REFUSED(knn_workspace, a.y.count = -1, "vectors, not -1");
    REFUSED(ivfpq_workspace, a.neighbors.k = 1 << 25, "k must");
    REFUSED(ivfpq_workspace, a.n_queries = INT64_MAX, "queries");
    REFUSED(ivfpq_workspace, a.index.pq_dim = -1, "pq_dim");
    REFUSED(ivfpq_workspace, spoil(a.neighbors.index_type), "index type 99");
}

void check_matvec() {
    REFUSED(matvec, a.batch.dtype = ANN_F16, "dtype");
    REFUSED(matvec, a.batch.size = -1, "size");
    REFUSED(matvec, a.batch.points = -1, "negative");
    REFUSED(matvec, a.batch.a = nullptr, "a is null");
    REFUSED(matvec, a.batch.y = memory + 79, "overlaps");
    REFUSED(matvec, a.batch.y = memory + 20, "overlaps");
    expect(ann_matvec_host(nullptr), ANN_BAD_ARGUMENT, "null", "batch");
}

} // namespace

int main() {
    check_pairwise();
    check_searches();
    check_workspaces();
    check_matvec();
    if (have_gpu())
        REQUIRE_CUDA(cudaDeviceSynchronize());
    std::puts("arguments: every bad call was refused");
    return 0;
}
