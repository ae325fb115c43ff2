// One block's square of distances, left in registers for the kernel to write out or select from.
#pragma once
#include <stdint.h>

#include <type_traits>

#include "metrics.cuh"
#include "tile_loader.cuh"

namespace ann {

// A block covers Side x Side pairs. It loads Depth coordinates at a time, and its loop takes Unroll
// of them in a turn. Blocks of them fit on an SM.
template <int Side, int Depth, int Unroll, int Blocks> struct tile_shape {
    static constexpr int side = Side, depth = Depth, unroll = Unroll, blocks = Blocks;
    static constexpr int each = Side / 16; // a thread covers each x each pairs
};

// The fastest shapes measured on an H100 (tests/bench/kernels/tiles.cu).
template <int Side> using tuned_shape = tile_shape<Side, 16, 16, 2>;

template <typename Metric, typename DataT, typename AccT, typename IdxT, typename Shape,
          bool ColMajor, int Vec>
class distance_tile {
  public:
    static constexpr int side = Shape::side, depth = Shape::depth, each = Shape::each;
    using loader = tile_loader<DataT, AccT, IdxT, Shape, ColMajor, Vec>;

    struct alignas(16) shared_memory {
        typename loader::stage stages[2][2]; // [buffer][x or y]
        AccT norms[2][side];                 // [x or y]
    };

    AccT values[each][each]; // [i][j] is the pair (row(i), column(j))

    // A warp owns whole rows, and neighbouring lanes read the same words of shared memory.
    __device__ static int row(int i, unsigned thread = threadIdx.x) {
        return (thread / 32 * 2 + thread % 2) * 4 + i % 4 + i / 4 * 64;
    }
    __device__ static int column(int j) {
        return threadIdx.x % 32 / 2 * 4 + j % 4 + j / 4 * 64;
    }

    // Compares x from vector `first_x` with y from vector `first_y`. The whole block calls.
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

    // Takes one coordinate of all the vectors into the values.
    template <typename Step> __device__ void accumulate(const AccT *x, const AccT *y, AccT p) {
        AccT xs[each], ys[each];
        read(x + row(0), xs);
        read(y + column(0), ys);
#pragma unroll
        for (int e = 0; e < each * each; e++) {
            AccT &value = values[e / each][e % each];
            value = Step::step(value, xs[e / each], ys[e % each], p);
        }
    }

    // Folds Step over the coordinates; with Norms, also leaves the vectors' norms in shared memory.
    template <typename Step, bool Norms>
    __device__ void fold(const ann_distance_args &args, IdxT first_x, IdxT first_y,
                         shared_memory &shared) {
        constexpr int unroll = Step::cheap ? Shape::unroll : 1;
        loader x(args.x, first_x, IdxT(args.m), IdxT(args.x_stride));
        loader y(args.y, first_y, IdxT(args.n), IdxT(args.y_stride));
        __syncthreads(); // an earlier fold may still be reading
        if (args.dim > 0) {
            x.start(shared.stages[0][0], args.dim);
            y.start(shared.stages[0][1], args.dim);
        }
#pragma unroll
        for (int e = 0; e < each * each; e++)
            values[e / each][e % each] = 0;
        const unsigned set = threadIdx.x / side % 2, member = threadIdx.x % side;
        const AccT p = AccT(args.p);
        AccT norm = 0;
#pragma unroll 1
        for (int left = args.dim, buffer = 0; left > 0; buffer ^= 1) {
            auto &stage = shared.stages[buffer];
            x.finish(stage[0]);
            y.finish(stage[1]);
            __syncthreads();
            const int steps = unroll == depth ? depth : min(left, depth);
            left -= depth;
            if (left > 0) {
                x.start(shared.stages[buffer ^ 1][0], left);
                y.start(shared.stages[buffer ^ 1][1], left);
            }
#pragma unroll 1
            for (int turn = 0; turn < steps; turn += unroll) {
#pragma unroll
                for (int k = 0; k < unroll; k++) {
                    accumulate<Step>(stage[0][turn + k], stage[1][turn + k], p);
                    if constexpr (Norms)
                        norm += stage[set][turn + k][member] * stage[set][turn + k][member];
                }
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
            accurate &= value * 64 - norms >= 0; // false for infinite norms too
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
