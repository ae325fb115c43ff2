// Distances between two vectors, as an ordinary header-only template.
#pragma once
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace example {

enum class metric { squared_l2, inner_product, hamming };

// One dimension's share of the distance.
template <metric Metric, typename T> double term(T a, T b) {
    if constexpr (Metric == metric::squared_l2)
        return (double(a) - double(b)) * (double(a) - double(b));
    else if constexpr (Metric == metric::inner_product)
        return double(a) * double(b);
    else
        return __builtin_popcountll(std::make_unsigned_t<T>(a ^ b));
}

// The distance over `dim` dimensions. Unroll must divide `dim`.
template <typename T, metric Metric, int Unroll>
double distance(const T *a, const T *b, std::size_t dim) {
    double lanes[Unroll] = {};
    for (std::size_t i = 0; i < dim; i += Unroll)
        for (int lane = 0; lane < Unroll; lane++)
            lanes[lane] += term<Metric>(a[i + lane], b[i + lane]);
    double sum = 0;
    for (double lane : lanes)
        sum += lane;
    return sum;
}

} // namespace example
