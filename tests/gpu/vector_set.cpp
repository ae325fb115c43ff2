#include "vector_set.hpp"

#include <cuda_fp16.h>

#include <cmath>

namespace {

// Stores a value as a T, and returns what the T holds.
template <typename T> double store(std::vector<uint8_t> &bytes, size_t i, float value) {
    const T stored = T(value);
    std::memcpy(&bytes[i * sizeof stored], &stored, sizeof stored);
    return double(stored);
}

double entropy_term(double a, double middle) {
    return a > 0 ? a * std::log(a / middle) : 0;
}

// One coordinate's share of the sum.
double term(ann_metric metric, double a, double b) {
    const double gap = std::fabs(a - b);
    switch (metric) {
    case ANN_L2:
    case ANN_L2_SQUARED:
        return gap * gap;
    case ANN_INNER_PRODUCT:
    case ANN_COSINE:
        return a * b;
    case ANN_MINKOWSKI:
        return std::pow(gap, minkowski_p);
    case ANN_CANBERRA:
        return gap > 0 ? gap / (std::fabs(a) + std::fabs(b)) : 0;
    case ANN_HAMMING:
        return gap > 0;
    case ANN_JENSEN_SHANNON:
        return (entropy_term(a, (a + b) / 2) + entropy_term(b, (a + b) / 2)) / 2;
    default:
        return gap;
    }
}

} // namespace

bool is_defined(ann_metric metric, ann_dtype dtype) {
    return dtype != ANN_I8 || metric == ANN_L2_SQUARED || metric == ANN_INNER_PRODUCT ||
           metric == ANN_L1 || metric == ANN_LINF || metric == ANN_HAMMING;
}

size_t result_bytes(ann_dtype dtype) {
    return dtype == ANN_F64 ? 8 : 4;
}

double result_at(ann_dtype dtype, const std::vector<uint8_t> &bytes, size_t i) {
    if (dtype == ANN_I8)
        return element<int32_t>(bytes, i);
    return dtype == ANN_F64 ? element<double>(bytes, i) : element<float>(bytes, i);
}

int64_t index_at(ann_index_type type, const std::vector<uint8_t> &bytes, size_t i) {
    return type == ANN_INDEX_I64 ? element<int64_t>(bytes, i) : element<int32_t>(bytes, i);
}

std::vector<float> make_coordinates(ann_metric metric, ann_dtype dtype, int64_t count, int64_t dim,
                                    uint64_t seed) {
    random_numbers random(seed);
    std::vector<float> values = random.floats(count * dim, -1, 1);
    for (float &value : values) {
        if (random.below(4) == 0)
            value = random.below(2) ? 0.0f : 0.5f;
        if (dtype == ANN_I8)
            value = std::floor(value * 128);
    }
    for (int64_t i = 0; metric == ANN_JENSEN_SHANNON && i < count; i++) {
        float sum = 1e-20f;
        for (int64_t d = 0; d < dim; d++)
            sum += std::fabs(values[i * dim + d]);
        for (int64_t d = 0; d < dim; d++)
            values[i * dim + d] = std::fabs(values[i * dim + d]) / sum;
    }
    return values;
}

vector_set::vector_set(const std::vector<float> &coordinates, ann_dtype dtype, ann_layout layout,
                       int64_t count, int64_t dim, int offset, int padding) {
    static const size_t sizes[] = {4, 8, 2, 1};
    static double (*const stores[])(std::vector<uint8_t> &, size_t, float) = {
        store<float>, store<double>, store<__half>, store<int8_t>};
    const bool by_rows = layout == ANN_ROW_MAJOR;
    const int64_t stride = (by_rows ? dim : count) + padding;
    const int64_t used = count && dim ? (by_rows ? count : dim) * stride - padding : 0;
    // What lies between the lines is NaN, or -1: reading it spoils a result.
    std::vector<uint8_t> bytes((offset + used) * sizes[dtype], 0xff);
    for (int64_t i = 0; i < count; i++) {
        for (int64_t d = 0; d < dim; d++)
            values_.push_back(stores[dtype](bytes,
                                            offset + (by_rows ? i * stride + d : d * stride + i),
                                            coordinates[i * dim + d]));
    }
    memory_ = std::make_unique<device_array<uint8_t>>(bytes);
    view = {
        memory_->data() + offset * sizes[dtype], dtype, layout, count, dim, padding ? stride : 0};
}

reference_distance distance_between(ann_metric metric, const vector_set &x, int64_t i,
                                    const vector_set &y, int64_t j) {
    double sum = 0, magnitude = 0, largest = 0, x_norm = 0, y_norm = 0;
    for (int64_t d = 0; d < x.view.dim; d++) {
        const double a = x.vector(i)[d], b = y.vector(j)[d], part = term(metric, a, b);
        sum += part;
        magnitude += std::fabs(part);
        largest = std::max(largest, part);
        x_norm += a * a;
        y_norm += b * b;
    }
    const double unit = x.view.dtype == ANN_I8 ? 0 : x.view.dtype == ANN_F64 ? 1e-14 : 4e-6;
    const auto relative = [](double value, double error) {
        return reference_distance{value, value * error};
    };
    switch (metric) {
    case ANN_L2:
        return relative(std::sqrt(sum), 8 * unit);
    case ANN_L2_SQUARED:
        return relative(sum, 16 * unit);
    case ANN_COSINE:
        return {x_norm * y_norm > 0 ? 1 - sum / std::sqrt(x_norm * y_norm) : 1, unit};
    case ANN_LINF:
        return relative(largest, unit);
    case ANN_MINKOWSKI:
        return relative(std::pow(sum, 1 / minkowski_p), unit);
    case ANN_JENSEN_SHANNON:
        sum = std::max(sum, 0.0);
        return {std::sqrt(sum), unit / std::sqrt(sum + unit + 1e-300)};
    default:
        return {sum, magnitude * unit};
    }
}

bool case_counter::ran(ann_status status) {
    if (status == ANN_NOT_BUILT && !complete_) {
        omitted_++;
        return false;
    }
    REQUIRE_ANN(status);
    ran_++;
    return true;
}

void case_counter::report(const char *what) const {
    std::printf("%s: %d cases agree with float64, %d not built\n", what, ran_, omitted_);
    REQUIRE(ran_ > 0, "the build holds no row");
}
