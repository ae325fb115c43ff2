// Templates that only report their arguments, so that main.cpp can show which row ran.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace forms {

enum class dtype { f32 = 1, f64 = 2, i32 = 10, u32 = 11 };
enum class metric { l2, l2_sqrt, dot };

template <class T, metric Metric> std::string compare() {
    return std::to_string(sizeof(T)) + (Metric == metric::dot ? " bytes, dot" : " bytes, l2");
}

template <class T, int... Numbers> std::string report() {
    std::string text = std::to_string(sizeof(T)) + " bytes";
    for (int number : {Numbers...})
        text += ", " + std::to_string(number);
    return text;
}

#ifdef __CUDACC__
template <int Stages> __global__ void pipeline(int *stages) {
    *stages = Stages;
}
#endif

} // namespace forms
