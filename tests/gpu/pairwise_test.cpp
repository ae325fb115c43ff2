// ann_pairwise against float64, for every key of specs/pairwise.json.
// --small leaves out the longest vectors and the result of 9 GB, for compute-sanitizer.
#include <cmath>
#include <utility>

#include "vector_set.hpp"

namespace {

void check_value(ann_metric metric, const vector_set &x, int64_t i, const vector_set &y, int64_t j,
                 double got) {
    const reference_distance want = distance_between(metric, x, i, y, j);
    REQUIRE(std::fabs(got - want.value) <= want.tolerance,
            "%s, %s, layout %d, %ld x %ld x %ld, at (%ld, %ld): %.10g, not %.10g",
            metric_names[metric], dtype_names[x.view.dtype], int(x.view.layout), x.view.count,
            y.view.count, x.view.dim, i, j, got, want.value);
}

// Checks every result, and that nothing else was written. The results start `offset` elements into
// their allocation, and their lines are `padding` apart.
void check_sets(case_counter &cases, ann_metric metric, const vector_set &x, const vector_set &y,
                int offset = 0, int64_t padding = 0) {
    const ann_dtype dtype = x.view.dtype;
    const bool by_rows = x.view.layout == ANN_ROW_MAJOR;
    const int64_t lines = (by_rows ? x : y).view.count, length = (by_rows ? y : x).view.count;
    const int64_t stride = length + padding, used = lines ? lines * stride - padding : 0;
    const size_t size = result_bytes(dtype);
    const device_array<uint8_t> out((offset + used) * size);
    if (!cases.ran(ann_pairwise(metric, minkowski_p, &x.view, &y.view, out.data() + offset * size,
                                padding ? stride : 0, 0)))
        return;
    const std::vector<uint8_t> bytes = out.read();
    for (int64_t at = -offset; at < used; at++) {
        if (at < 0 || at % stride >= length)
            REQUIRE(element<uint32_t>(bytes, (at + offset) * size / 4) == 0xfefefefe,
                    "padding at %ld was written", at);
        else
            check_value(metric, x, by_rows ? at / stride : at % stride, y,
                        by_rows ? at % stride : at / stride, result_at(dtype, bytes, at + offset));
    }
}

void check_shapes(case_counter &cases, ann_metric metric, ann_dtype dtype, ann_layout layout) {
    struct shape {
        int m, n, dim, offset, padding;
    };
    // The first three allow loads of 4, 2 and 1 elements; the fourth only for its address.
    static const shape shapes[] = {{132, 136, 36, 0, 4}, {70, 130, 18, 2, 0}, {129, 67, 21, 0, 2},
                                   {8, 132, 20, 1, 0},   {1, 1, 1, 3, 0},     {0, 5, 3, 0, 0},
                                   {5, 0, 3, 0, 0},      {3, 5, 0, 0, 0}};
    for (const shape &s : shapes) {
        const vector_set x(make_coordinates(metric, dtype, s.m, s.dim, 1), dtype, layout, s.m,
                           s.dim, s.offset, s.padding);
        const vector_set y(make_coordinates(metric, dtype, s.n, s.dim, 2), dtype, layout, s.n,
                           s.dim, 0, s.padding);
        check_sets(cases, metric, x, y, s.offset, s.padding);
    }
    // Lines of results so far apart that they ask for 64-bit offsets.
    for (int count : {4, 2, 3}) {
        const vector_set x(make_coordinates(metric, dtype, count, 20 + count, 3), dtype, layout,
                           count, 20 + count);
        const int64_t stride = int64_t(1) << 23, size = result_bytes(dtype);
        static const device_array<uint8_t> out(4 * stride * 8);
        REQUIRE_CUDA(cudaMemset2D(out.data(), stride * size, 0xfe, count * size, count));
        if (!cases.ran(ann_pairwise(metric, minkowski_p, &x.view, &x.view, out.data(), stride, 0)))
            continue;
        for (int i = 0; i < count; i++) {
            const std::vector<uint8_t> line = out.read(i * stride * size, count * size);
            for (int j = 0; j < count; j++)
                check_value(metric, x, i, x, j, result_at(dtype, line, j));
        }
    }
}

// Points that are close beside their distance from the origin, where |x|^2 + |y|^2 - 2 x.y fails.
void check_near_duplicates(case_counter &cases, ann_dtype dtype) {
    const int count = 150, dim = 128;
    for (float gap : {0.0f, 1e-6f, 1e-4f, 1e-2f, 0.15f, 0.2f, 0.3f}) {
        random_numbers random(4);
        std::vector<float> values = random.floats(count * dim, -1, 1);
        const vector_set x(values, dtype, ANN_ROW_MAJOR, count, dim);
        for (float &value : values)
            value += random.uniform(-gap, gap);
        check_sets(cases, ANN_L2, x, vector_set(values, dtype, ANN_ROW_MAJOR, count, dim));
    }
}

// A NaN reaches the results of its own vector, and no others.
void check_nan(case_counter &cases, ann_metric metric) {
    std::vector<float> values = make_coordinates(metric, ANN_F32, 2, 20, 5);
    values[3] = NAN;
    const vector_set x(values, ANN_F32, ANN_ROW_MAJOR, 2, 20);
    const device_array<float> out(4);
    if (!cases.ran(ann_pairwise(metric, minkowski_p, &x.view, &x.view, out.data(), 0, 0)))
        return;
    const std::vector<float> got = out.read();
    REQUIRE(std::isnan(got[1]) && std::isnan(got[2]), "%s hid a NaN", metric_names[metric]);
    check_value(metric, x, 1, x, 1, got[3]);
}

// The longest int8 vectors, at opposite extremes, still have exact results.
void check_int8_extremes(case_counter &cases, ann_metric metric) {
    const int dim = 32768;
    std::vector<float> values(2 * dim, -128);
    std::fill_n(values.begin(), dim, 127);
    const vector_set x(values, ANN_I8, ANN_ROW_MAJOR, 2, dim);
    check_sets(cases, metric, x, x);
}

// Reads the starts of the rows of a square matrix as vectors, so that input offsets pass 2^31 too.
void check_far_inputs(case_counter &cases, const device_array<float> &matrix, int64_t count) {
    const int64_t dim = 4;
    const vector_set first(matrix.read(0, dim), ANN_F32, ANN_ROW_MAJOR, 1, dim);
    const vector_set last(matrix.read((count - 1) * count, dim), ANN_F32, ANN_ROW_MAJOR, 1, dim);
    const ann_vectors all = {matrix.data(), ANN_F32, ANN_ROW_MAJOR, count, dim, count};
    const device_array<float> out(count);
    for (const auto &[x, y] : {std::pair(&all, &first.view), std::pair(&first.view, &all)}) {
        out.fill(0xfe);
        if (cases.ran(ann_pairwise(ANN_L1, 0, x, y, out.data(), 0, 0)))
            check_value(ANN_L1, first, 0, last, 0, out.read().back());
    }
    const device_array<int64_t> index(1);
    const device_array<uint8_t> workspace(1 << 20);
    const ann_neighbors nearest = {1, ANN_INDEX_I64, index.data(), out.data()};
    if (cases.ran(ann_knn(ANN_L2, 0, &last.view, &all, &nearest,
                          {workspace.data(), workspace.bytes()}, 0)))
        REQUIRE(index.read()[0] == count - 1, "the last vector's nearest is %ld", index.read()[0]);
}

void check_past_two_to_the_31(case_counter &cases) {
    const int64_t count = 47001, dim = 4;
    size_t free = 0, total = 0;
    REQUIRE_CUDA(cudaMemGetInfo(&free, &total));
    if (free < size_t(10) << 30) {
        std::puts("skipped: the result past 2^31 elements needs 10 GB");
        return;
    }
    const vector_set x(make_coordinates(ANN_L1, ANN_F32, count, dim, 6), ANN_F32, ANN_ROW_MAJOR,
                       count, dim);
    const device_array<float> out(count * count);
    if (!cases.ran(ann_pairwise(ANN_L1, 0, &x.view, &x.view, out.data(), 0, 0)))
        return;
    for (int64_t i : {int64_t(0), (int64_t(1) << 31) / count, count - 1}) {
        const std::vector<float> row = out.read(i * count, count);
        for (int64_t j = 0; j < count; j++)
            check_value(ANN_L1, x, i, x, j, row[j]);
    }
    check_far_inputs(cases, out, count);
}

} // namespace

int main(int argc, char **argv) {
    skip_without_gpu();
    case_counter cases(argc, argv);
    for (int number = 0; number < metric_count; number++) {
        const ann_metric metric = ann_metric(number);
        for (ann_dtype dtype : all_dtypes) {
            if (!is_defined(metric, dtype) || !cases.takes())
                continue;
            for (ann_layout layout : {ANN_ROW_MAJOR, ANN_COLUMN_MAJOR})
                check_shapes(cases, metric, dtype, layout);
        }
        if (metric != ANN_HAMMING && cases.takes())
            check_nan(cases, metric);
    }
    for (ann_dtype dtype : {ANN_F32, ANN_F64, ANN_F16}) {
        if (cases.takes())
            check_near_duplicates(cases, dtype);
    }
    if (!has_flag(argc, argv, "--small")) {
        for (ann_metric metric : {ANN_L2_SQUARED, ANN_INNER_PRODUCT})
            check_int8_extremes(cases, metric);
        check_past_two_to_the_31(cases);
    }
    cases.report("pairwise");
    return 0;
}
