// One block's square of distances, left in registers for the kernel to write out or select from.
#pragma once
#include <cuda_fp16.h>
#include <stdint.h>

#include <type_traits>

#include "metrics.cuh"

namespace ann {

// Elements that move in one access, or in two of 16 bytes.
template <typename T, int Count>
struct alignas(Count * sizeof(T) < 16 ? Count * sizeof(T) : 16) packet {
    T values[Count];
};

// A block covers Side x Side pairs, Depth coordinates at a time; Blocks of them fit on an SM.
template <int Side, int Depth, int Blocks> struct tile_shape {
    static constexpr int side = Side, depth = Depth, blocks = Blocks;
    static constexpr int each = Side / 16; // a thread covers each x each pairs
};

// The fastest shapes measured on an H100 (tests/bench/kernels/tiles.cu).
template <int Side> using tuned_shape = tile_shape<Side, 16, 2>;

// Carries Depth coordinates of Side vectors from global memory, through registers, to shared
// memory.
template <typename DataT, typename IdxT, typename Shape, bool ColMajor, int Vec> class tile_loader {
  public:
    __device__ tile_loader(const void *data, IdxT first, IdxT count, IdxT stride)
        : data_(static_cast<const DataT *>(data)), stride_(stride),
          vectors_left_(int(count - first < Shape::side ? count - first : Shape::side) - vector()) {
        offset_ = ColMajor ? coordinate() * stride + (first + vector())
                           : (first + vector()) * stride + coordinate();
    }

    // Starts the loads of the next coordinates, of which `left` exist.
    __device__ void fetch(int left) {
#pragma unroll
        for (int pass = 0; pass < passes; pass++) {
            const bool inside = (ColMajor ? 0 : pass * lines) < vectors_left_ &&
                                coordinate() + (ColMajor ? pass * lines : 0) < left;
            held_[pass] = {};
            if (inside)
                held_[pass] = *reinterpret_cast<const packet<DataT, Vec> *>(
                    data_ + (offset_ + pass * lines * stride_));
        }
        offset_ += ColMajor ? Shape::depth * stride_ : Shape::depth;
    }

    template <typename AccT, int Pitch> __device__ void store(AccT (*stage)[Pitch]) const {
#pragma unroll
        for (int pass = 0; pass < passes; pass++) {
            packet<AccT, Vec> wide;
#pragma unroll
            for (int v = 0; v < Vec; v++)
                wide.values[v] = AccT(held_[pass].values[v]);
            if constexpr (ColMajor) {
                AccT *to = &stage[coordinate() + pass * lines][vector()];
                *reinterpret_cast<packet<AccT, Vec> *>(to) = wide;
            } else {
#pragma unroll
                for (int v = 0; v < Vec; v++)
                    stage[coordinate() + v][vector() + pass * lines] = wide.values[v];
            }
        }
    }

  private:
    // A line is contiguous in memory: part of a vector, or one coordinate of all the vectors.
    static constexpr int line_threads = (ColMajor ? Shape::side : Shape::depth) / Vec;
    static constexpr int lines = ANN_THREADS / line_threads;
    static constexpr int passes = Shape::side * Shape::depth / (ANN_THREADS * Vec);
    static_assert(passes > 0, "the tile is too small for this vector width");

    __device__ static int vector() {
        return ColMajor ? threadIdx.x % line_threads * Vec : threadIdx.x / line_threads;
    }
    __device__ static int coordinate() {
        return ColMajor ? threadIdx.x / line_threads : threadIdx.x % line_threads * Vec;
    }

    const DataT *data_;
    IdxT stride_, offset_;
    int vectors_left_;
    packet<DataT, Vec> held_[passes];
};

template <typename Metric, typename DataT, typename AccT, typename IdxT, typename Shape,
          bool ColMajor, int Vec>
class distance_tile {
  public:
    static constexpr int side = Shape::side, depth = Shape::depth, each = Shape::each;

    struct alignas(16) shared_memory {
        AccT stages[2][2][depth]
                   [side + 16 / sizeof(AccT)]; // [buffer][x or y], padded for the banks
        AccT norms[2][side];                   // [x or y]
    };

    AccT values[each][each]; // [i][j] is the pair (row(i), column(j))

    // A warp owns whole rows, and neighbouring lanes read the same words of shared memory.
    __device__ static int row(int i, unsigned thread = threadIdx.x) {
        return (thread / 32 * 2 + thread % 2) * 4 + i % 4 + i / 4 * 64;
    }
    __device__ static int column(int j) {
        return threadIdx.x % 32 / 2 * 4 + j % 4 + j / 4 * 64;
    }

    // Compares the vectors of x from `first_x` with those of y from `first_y`. The whole block
    // calls.
    __device__ void compute(const ann_distance_args &args, IdxT first_x, IdxT first_y,
                            shared_memory &shared) {
        if constexpr (std::is_same<Metric, cosine>::value) {
            fold<inner_product, true>(args, first_x, first_y, shared);
            finish_cosine(shared);
        } else {
            if constexpr (std::is_same<Metric, l2>::value && !std::is_integral<AccT>::value) {
                // Data that cancels in tile after tile is not worth trying again.
                if (args.dim > 16 && cancellations_ < 3) {
                    fold<inner_product, true>(args, first_x, first_y, shared);
                    if (__syncthreads_and(expand_l2(shared))) {
                        cancellations_ = 0;
                        return;
                    }
                    cancellations_++;
                }
            }
            fold<Metric, false>(args, first_x, first_y, shared);
#pragma unroll
            for (int e = 0; e < each * each; e++)
                values[e / each][e % each] = Metric::finish(values[e / each][e % each], args);
        }
    }

  private:
    using loader = tile_loader<DataT, IdxT, Shape, ColMajor, Vec>;

    // Reads this thread's share of a line of shared memory.
    __device__ static void read(const AccT *first, AccT (&to)[each]) {
#pragma unroll
        for (int quad = 0; quad < each / 4; quad++) {
            const auto loaded = *reinterpret_cast<const packet<AccT, 4> *>(first + quad * 64);
#pragma unroll
            for (int v = 0; v < 4; v++)
                to[quad * 4 + v] = loaded.values[v];
        }
    }

    // Folds Step over the coordinates; with Norms, also leaves the vectors' norms in shared memory.
    template <typename Step, bool Norms>
    __device__ void fold(const ann_distance_args &args, IdxT first_x, IdxT first_y,
                         shared_memory &shared) {
        loader x(args.x, first_x, IdxT(args.m), IdxT(args.x_stride));
        loader y(args.y, first_y, IdxT(args.n), IdxT(args.y_stride));
        x.fetch(args.dim);
        y.fetch(args.dim);
#pragma unroll
        for (int e = 0; e < each * each; e++)
            values[e / each][e % each] = 0;
        const unsigned set = threadIdx.x / side % 2, member = threadIdx.x % side;
        const AccT p = AccT(args.p);
        AccT norm = 0;
        __syncthreads(); // an earlier fold may still be reading
#pragma unroll 1
        for (int left = args.dim, buffer = 0; left > 0; buffer ^= 1) {
            auto &stage = shared.stages[buffer];
            x.store(stage[0]);
            y.store(stage[1]);
            __syncthreads();
            left -= depth;
            x.fetch(left);
            y.fetch(left);
#pragma unroll(Step::cheap ? depth : 1)
            for (int k = 0; k < depth; k++) {
                AccT xs[each], ys[each];
                read(&stage[0][k][row(0)], xs);
                read(&stage[1][k][column(0)], ys);
#pragma unroll
                for (int e = 0; e < each * each; e++) {
                    AccT &value = values[e / each][e % each];
                    value = Step::step(value, xs[e / each], ys[e % each], p);
                }
                if constexpr (Norms)
                    norm += stage[set][k][member] * stage[set][k][member];
            }
        }
        if constexpr (Norms) {
            if constexpr (std::is_same<Metric, cosine>::value)
                norm = norm == 0 ? 0 : rsqrt(norm);
            if (threadIdx.x < 2 * side)
                shared.norms[set][member] = norm;
            __syncthreads();
        }
    }

    // Turns inner products into |x|^2 + |y|^2 - 2 x.y, at half the work of summing differences.
    // Returns false if a result lost more than 6 bits to cancellation.
    __device__ bool expand_l2(const shared_memory &shared) {
        AccT xs[each], ys[each];
        read(&shared.norms[0][row(0)], xs);
        read(&shared.norms[1][column(0)], ys);
        bool accurate = true;
#pragma unroll
        for (int e = 0; e < each * each; e++) {
            AccT &value = values[e / each][e % each];
            const AccT norms = xs[e / each] + ys[e % each];
            value = norms - 2 * value;
            accurate &= value * 64 >= norms;
        }
        return accurate;
    }

    __device__ void finish_cosine(const shared_memory &shared) {
        AccT xs[each], ys[each];
        read(&shared.norms[0][row(0)], xs);
        read(&shared.norms[1][column(0)], ys);
#pragma unroll
        for (int e = 0; e < each * each; e++) {
            AccT &value = values[e / each][e % each];
            value = larger<AccT>(1 - value * xs[e / each] * ys[e % each], 0);
        }
    }

    int cancellations_ = 0; // tiles in a row that expand_l2 refused
};

} // namespace ann
