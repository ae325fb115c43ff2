// The metrics, each a fold over coordinates. A pair of zeros changes no fold, so tiles pad with 0.
#pragma once
#include <stdint.h>

#include <type_traits>

#include "kernel_args.h"

namespace ann {

// In float these are the hardware's approximations, good to a few units in the last place. In
// double they are long, so each is compiled once and called.
__device__ inline float root(float x) {
    float result;
    asm("sqrt.approx.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}
__device__ inline float quotient(float x, float y) {
    return __fdividef(x, y);
}
__device__ inline float log_two(float x) {
    return __log2f(x);
}
__device__ inline float power(float x, float p) {
    return exp2f(p * __log2f(x));
}
__device__ __noinline__ inline double root(double x) {
    return sqrt(x);
}
__device__ __noinline__ inline double quotient(double x, double y) {
    return x / y;
}
__device__ __noinline__ inline double log_two(double x) {
    return log2(x);
}
__device__ __noinline__ inline double power(double x, double p) {
    return pow(x, p);
}

// The larger of two values, or NaN if either is.
template <typename T> __device__ T larger(T a, T b) {
#if __CUDA_ARCH__ >= 800
    if constexpr (std::is_same<T, float>::value) {
        asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
        return a;
    }
#endif
    return b > a || b != b ? b : a;
}

// What a metric has unless it says otherwise. Each adds step(sum, x, y, p).
struct metric {
    static constexpr bool cheap = true;       // a step is short enough to unroll over coordinates
    static constexpr bool similarity = false; // larger is nearer

    template <typename T> __device__ static T finish(T sum, const ann_distance_args &) {
        return sum;
    }
};

struct inner_product : metric {
    static constexpr bool similarity = true;

    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        return sum + x * y;
    }
};

// Squared; the kernel that writes the result takes the root, so both L2 metrics share their code.
struct l2 : metric {
    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        return sum + (x - y) * (x - y);
    }
};

// Made from inner products and norms, in distance_tile.cuh.
struct cosine : metric {};

struct l1 : metric {
    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        return sum + abs(x - y);
    }
};

struct linf : metric {
    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        return larger<T>(sum, abs(x - y));
    }
};

struct hamming : metric {
    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        return sum + T(x != y);
    }
};

struct minkowski : metric {
    static constexpr bool cheap = false;

    template <typename T> __device__ static T step(T sum, T x, T y, T p) {
        return sum + power(abs(x - y), p);
    }
    template <typename T> __device__ static T finish(T sum, const ann_distance_args &args) {
        return power(sum, T(1) / T(args.p));
    }
};

struct canberra : metric {
    static constexpr bool cheap = false;

    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        const T size = abs(x) + abs(y);
        return sum + quotient(abs(x - y), size == 0 ? T(1) : size);
    }
};

struct jensen_shannon : metric {
    static constexpr bool cheap = false;

    template <typename T> __device__ static T step(T sum, T x, T y, T) {
        const T middle = log_or_zero(T(0.5) * (x + y));
        return sum + x * (log_or_zero(x) - middle) + y * (log_or_zero(y) - middle);
    }
    template <typename T> __device__ static T finish(T sum, const ann_distance_args &) {
        const T half_ln_two = T(0.34657359027997265471);
        return root(larger(sum * half_ln_two, T(0)));
    }

  private:
    template <typename T> __device__ static T log_or_zero(T x) {
        return log_two(x == 0 ? T(1) : x);
    }
};

} // namespace ann
