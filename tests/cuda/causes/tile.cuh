// A kernel with six ways not to compile.
#pragma once
#include <type_traits>

enum class Op { sum, max, bit_or, product };

// Many rows share each of these helpers, and clang reports its failure only once.
template <typename T, Op O> struct combine {
    static_assert(O != Op::bit_or || !std::is_same<T, double>::value, "a double has no bits");
    static __device__ T apply(T a, T b) {
        return a + b;
    }
};

template <int Block, int Items> __device__ int shuffle(int value) {
    static_assert(Block > 32 || Items > 1, "one warp needs several items");
    return value * Block;
}

template <int Block, int Items> __device__ int reduce(int value) {
    return shuffle<Block, Items>(value) + 1;
}

template <typename T, Op O, int Block, int Items, bool Async,
          typename = std::enable_if_t<!(sizeof(T) == 1 && O == Op::product && Async)>>
__global__ void tile(const T *in, T *out) {
    static_assert(!(Async && O == Op::max && Items == 2), "an asynchronous maximum has no pairs");
    static_assert(sizeof(T) * Block * Items <= 8192, "the tile must fit");
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    static_assert(!(Async && Block == 128 && Items == 4), "wide copies need Ampere");
#endif
    out[reduce<Block, Items>(threadIdx.x)] = combine<T, O>::apply(in[0], in[1]);
}
