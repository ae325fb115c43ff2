// Inputs for the distance tests, and the float64 definition of each metric.
#pragma once
#include <memory>

#include "ann.h"
#include "support.hpp"

#define REQUIRE_ANN(call) REQUIRE((call) == ANN_OK, "%s", ann_last_error())

inline constexpr ann_dtype all_dtypes[] = {ANN_F32, ANN_F64, ANN_F16, ANN_I8};
inline constexpr const char *dtype_names[] = {"f32", "f64", "f16", "i8"};
inline constexpr const char *metric_names[] = {
    "l2",   "l2_squared", "inner_product", "cosine",  "l1",
    "linf", "minkowski",  "canberra",      "hamming", "jensen_shannon"};
inline constexpr int metric_count = 10;
inline constexpr double minkowski_p = 2.5;

// Whether the metric has a meaning for the dtype.
bool is_defined(ann_metric metric, ann_dtype dtype);

size_t result_bytes(ann_dtype dtype);

// Result `i` of an array that was read as bytes.
double result_at(ann_dtype dtype, const std::vector<uint8_t> &bytes, size_t i);

// Index `i` of such an array, with -1 for all ones.
int64_t index_at(ann_index_type type, const std::vector<uint8_t> &bytes, size_t i);

// Seeded coordinates that suit the metric and the dtype, with some zeros and some repeats.
std::vector<float> make_coordinates(ann_metric metric, ann_dtype dtype, int64_t count, int64_t dim,
                                    uint64_t seed);

// Vectors on the device, and the same values in float64 on the host.
class vector_set {
  public:
    // The data starts `offset` elements into its allocation, and each line has `padding` more.
    vector_set(const std::vector<float> &coordinates, ann_dtype dtype, ann_layout layout,
               int64_t count, int64_t dim, int offset = 0, int padding = 0);

    const double *vector(int64_t i) const {
        return values_.data() + i * view.dim;
    }

    ann_vectors view;

  private:
    std::vector<double> values_;
    std::unique_ptr<device_array<uint8_t>> memory_;
};

// A distance in float64, and how far from it a kernel may be.
struct reference_distance {
    double value, tolerance;
};

reference_distance distance_between(ann_metric metric, const vector_set &x, int64_t i,
                                    const vector_set &y, int64_t j);

// Counts the cases of a test, and passes over those that the build's selection left out.
class case_counter : public test_part {
  public:
    case_counter(int argc, char **argv)
        : test_part(argc, argv), complete_(has_flag(argc, argv, "--complete")) {
    }

    // Whether the call ran. Any failure but a missing row ends the program.
    bool ran(ann_status status);

    // Prints the counts, and ends the program if nothing ran.
    void report(const char *what) const;

  private:
    bool complete_;
    int ran_ = 0, omitted_ = 0;
};
