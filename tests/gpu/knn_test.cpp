// ann_knn against float64, for every key of specs/knn_scan.json and specs/knn_merge.json.
// --small leaves out the long searches, for compute-sanitizer.
#include <cmath>

#include "vector_set.hpp"

namespace {

void check_query(ann_metric metric, const vector_set &queries, int64_t query,
                 const vector_set &base, const std::vector<int64_t> &indices,
                 const std::vector<double> &distances) {
    const double sign = metric == ANN_INNER_PRODUCT ? -1 : 1;
    const int64_t k = indices.size(), n = base.view.count;
    char where[128];
    std::snprintf(where, sizeof where, "%s, %s, %ld x %ld x %ld, k %ld, query %ld",
                  metric_names[metric], dtype_names[base.view.dtype], queries.view.count, n,
                  base.view.dim, k, query);
    std::vector<bool> seen(n);
    double last = -INFINITY;
    for (int64_t i = 0; i < k; i++) {
        const int64_t index = indices[i];
        const double score = sign * distances[i];
        if (i >= n) {
            REQUIRE(index == -1 && score == (base.view.dtype == ANN_I8 ? 2147483647.0 : HUGE_VAL),
                    "%s: result %ld is not padding", where, i);
            continue;
        }
        REQUIRE(index >= 0 && index < n && !seen[index], "%s: bad index %ld", where, index);
        const reference_distance want = distance_between(metric, queries, query, base, index);
        REQUIRE(std::fabs(distances[i] - want.value) <= want.tolerance, "%s: %.10g, not %.10g",
                where, distances[i], want.value);
        // Two squares can share a root.
        REQUIRE(score > last || (score == last && (metric == ANN_L2 || index > indices[i - 1])),
                "%s: result %ld is out of order", where, i);
        seen[index] = true;
        last = score;
    }
    for (int64_t index = 0; index < n; index++) {
        const reference_distance other = distance_between(metric, queries, query, base, index);
        const double score = sign * other.value + other.tolerance;
        REQUIRE(seen[index] || score > last || (score == last && index > indices[k - 1]),
                "%s: vector %ld was missed", where, index);
    }
}

// Searches, and checks the last query and every `step`-th before it.
void check_search(case_counter &cases, ann_metric metric, const vector_set &queries,
                  const vector_set &base, int64_t k, ann_index_type type, int step = 1) {
    size_t bytes = 0;
    REQUIRE_ANN(ann_knn_workspace(&queries.view, &base.view, k, &bytes));
    const size_t results = queries.view.count * k;
    const device_array<uint8_t> workspace(bytes), distances(results * 4);
    const device_array<uint8_t> indices(results * (type == ANN_INDEX_I64 ? 8 : 4));
    const ann_neighbors out = {k, type, indices.data(), distances.data()};
    const auto search = [&](size_t size) {
        return ann_knn(metric, minkowski_p, &queries.view, &base.view, &out,
                       {workspace.data(), size}, 0);
    };
    if (bytes > 0) {
        const ann_status status = search(bytes - 1);
        REQUIRE(status == ANN_SMALL_WORKSPACE || status == ANN_NOT_BUILT, "status %d", status);
        REQUIRE(workspace.read(0, 1)[0] == 0xfe && indices.read(0, 1)[0] == 0xfe, "a kernel ran");
    }
    if (!cases.ran(search(bytes)))
        return;
    const std::vector<uint8_t> raw_indices = indices.read(), raw_distances = distances.read();
    for (int64_t query = queries.view.count - 1; query >= 0 && k > 0; query -= step) {
        std::vector<int64_t> found;
        std::vector<double> scores;
        for (int64_t i = query * k; i < (query + 1) * k; i++) {
            found.push_back(index_at(type, raw_indices, i));
            scores.push_back(result_at(base.view.dtype, raw_distances, i));
        }
        check_query(metric, queries, query, base, found, scores);
    }
}

void check_shapes(case_counter &cases, ann_metric metric, ann_dtype dtype) {
    struct shape {
        int m, n, dim, k, offset, padding;
    };
    // The first three allow loads of 4, 2 and 1 elements; the fourth only for its address.
    static const shape shapes[] = {{131, 517, 20, 10, 0, 4}, {3, 1201, 18, 100, 2, 0},
                                   {17, 300, 21, 33, 0, 1},  {2, 5, 4, 7, 1, 0},
                                   {2, 0, 4, 3, 0, 0},       {0, 5, 4, 3, 0, 0},
                                   {2, 5, 4, 0, 0, 0},       {2, 140, 0, 1, 0, 0}};
    int number = 0;
    for (const shape &s : shapes) {
        const vector_set queries(make_coordinates(metric, dtype, s.m, s.dim, 1), dtype,
                                 ANN_ROW_MAJOR, s.m, s.dim, 0, s.padding);
        const vector_set base(make_coordinates(metric, dtype, s.n, s.dim, 2), dtype, ANN_ROW_MAJOR,
                              s.n, s.dim, s.offset, s.padding);
        check_search(cases, metric, queries, base, s.k, ann_index_type(number++ % 2));
    }
}

// Many tiles to a block. Far from the origin every pair cancels, and L2 must still be right.
void check_long_base(case_counter &cases, int64_t n, float centre, int64_t k) {
    const int m = 700, dim = 24;
    random_numbers random(3);
    const vector_set queries(random.floats(m * dim, centre - 1, centre + 1), ANN_F32, ANN_ROW_MAJOR,
                             m, dim);
    const vector_set base(random.floats(n * dim, centre - 1, centre + 1), ANN_F32, ANN_ROW_MAJOR, n,
                          dim);
    check_search(cases, ANN_L2, queries, base, k, ANN_INDEX_I64, 23);
}

// A large k leaves one split, whose block meets tiles that cancel and tiles that do not.
void check_crowded(case_counter &cases) {
    const int m = 3, n = 1100, dim = 24;
    random_numbers random(4);
    std::vector<float> values = random.floats(n * dim, 9, 11);
    const vector_set queries(values, ANN_F32, ANN_ROW_MAJOR, m, dim);
    for (int i = 128 * dim; i < 384 * dim; i++)
        values[i] -= 10;
    check_search(cases, ANN_L2, queries, vector_set(values, ANN_F32, ANN_ROW_MAJOR, n, dim), 900,
                 ANN_INDEX_U32);
}

// A vector with a NaN comes after every other, and before the padding.
void check_nan(case_counter &cases, ann_metric metric) {
    const int n = 3, dim = 20, k = 4;
    std::vector<float> values = make_coordinates(metric, ANN_F32, n, dim, 5);
    const vector_set query(values, ANN_F32, ANN_ROW_MAJOR, 1, dim);
    values[3] = NAN;
    const vector_set base(values, ANN_F32, ANN_ROW_MAJOR, n, dim);
    const device_array<int64_t> indices(k), workspace(k);
    const device_array<float> distances(k);
    const ann_neighbors out = {k, ANN_INDEX_I64, indices.data(), distances.data()};
    if (!cases.ran(ann_knn(metric, 0, &query.view, &base.view, &out,
                           {workspace.data(), workspace.bytes()}, 0)))
        return;
    REQUIRE(indices.read()[2] == 0 && indices.read()[3] == -1 && std::isnan(distances.read()[2]),
            "%s: the NaN is not last", metric_names[metric]);
}

} // namespace

int main(int argc, char **argv) {
    skip_without_gpu();
    case_counter cases(argc, argv);
    for (int metric = 0; metric < metric_count; metric++) {
        for (ann_dtype dtype : {ANN_F32, ANN_F16, ANN_I8}) {
            if (is_defined(ann_metric(metric), dtype) && cases.takes())
                check_shapes(cases, ann_metric(metric), dtype);
        }
    }
    if (cases.takes())
        check_crowded(cases);
    for (ann_metric metric : {ANN_L2, ANN_INNER_PRODUCT}) {
        if (cases.takes())
            check_nan(cases, metric);
    }
    if (!has_flag(argc, argv, "--small")) {
        check_long_base(cases, 30011, 1000, 10);
        for (int64_t k : {1, 10, 64, 1000})
            check_long_base(cases, 100003, 0, k);
    }
    cases.report("knn");
    return 0;
}
