// Carries a few coordinates of a tile's vectors at a time into shared memory, coordinate-major.
#pragma once
#include <cuda_fp16.h>
#include <stdint.h>

#include <type_traits>

#include "kernel_args.h"

namespace ann {

// Elements that move in one access, or in two of 16 bytes.
template <typename T, int Count>
struct alignas(Count * sizeof(T) < 16 ? Count * sizeof(T) : 16) packet {
    T values[Count];
};

// Starts a copy from global to shared memory that takes no register. Writes zeros unless `inside`.
template <typename Packet> __device__ void copy_start(Packet *to, const Packet *from, bool inside) {
#if __CUDA_ARCH__ >= 800
    asm volatile("{ .reg .pred skip; setp.eq.u32 skip, %3, 0;"
                 "  cp.async.ca.shared.global [%0], [%1], %2, skip; }"
                 :
                 : "r"(uint32_t(__cvta_generic_to_shared(to))), "l"(from), "n"(sizeof(Packet)),
                   "r"(uint32_t(inside))
                 : "memory");
#else
    *to = inside ? *from : Packet{};
#endif
}

// Waits for this thread's copies.
__device__ inline void copy_wait() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// Data that needs no conversion is copied straight to its place; the rest waits in registers.
template <typename DataT, typename AccT, typename IdxT, typename Shape, bool ColMajor, int Vec>
class tile_loader {
  public:
    static constexpr int pitch = Shape::side + 16 / sizeof(AccT); // spreads a vector over the banks
    using stage = AccT[Shape::depth][pitch];

    __device__ tile_loader(const void *data, IdxT first, IdxT count, IdxT stride)
        : stride_(stride),
          vectors_left_(int(count - first < Shape::side ? count - first : Shape::side) - vector()) {
        next_ = static_cast<const DataT *>(data) +
                (ColMajor ? coordinate() * stride + (first + vector())
                          : (first + vector()) * stride + coordinate());
    }

    // Starts to load the next coordinates, of which `left` exist. No thread may be reading `to`.
    __device__ void start(stage &to, int left) {
#pragma unroll
        for (int i = 0; i < accesses; i++) {
            const auto *from =
                reinterpret_cast<const loaded *>(next_ + line(i) * stride_ + along(i));
            const bool inside =
                vector_step(i) < vectors_left_ && coordinate() + coordinate_step(i) < left;
            if constexpr (direct) {
                copy_start(reinterpret_cast<loaded *>(place(to, i)), from, inside);
            } else {
                held_[i] = {};
                if (inside)
                    held_[i] = *from;
            }
        }
        next_ += ColMajor ? Shape::depth * stride_ : Shape::depth;
    }

    // Completes this thread's share of the last start().
    __device__ void finish(stage &to) const {
        if constexpr (direct) {
            copy_wait();
        } else {
#pragma unroll
            for (int i = 0; i < accesses; i++) {
                packet<AccT, width> wide;
#pragma unroll
                for (int v = 0; v < width; v++) {
                    wide.values[v] = AccT(held_[i].values[v]);
                    if constexpr (!ColMajor)
                        place(to, i)[v * pitch] = wide.values[v];
                }
                if constexpr (ColMajor)
                    *reinterpret_cast<packet<AccT, width> *>(place(to, i)) = wide;
            }
        }
    }

  private:
    static constexpr bool direct = std::is_same<DataT, AccT>::value;
    // A copy moves at most 16 bytes, and transposes only if it moves one element.
    static constexpr int widest = direct && !ColMajor ? 1 : 16 / sizeof(DataT);
    static constexpr int width = Vec < widest ? Vec : widest;
    using loaded = packet<DataT, width>;

    // A line is contiguous in global memory: part of a vector, or one coordinate of all the
    // vectors.
    static constexpr int line_packets = (ColMajor ? Shape::side : Shape::depth) / width;
    static constexpr int most_threads = ColMajor ? 32 : 8; // more would collide in the banks
    static constexpr int line_threads = line_packets < most_threads ? line_packets : most_threads;
    static constexpr int line_accesses = line_packets / line_threads;
    static constexpr int accesses = Shape::side * Shape::depth / (ANN_THREADS * width);
    static_assert(accesses >= line_accesses, "the tile is too small for this vector width");

    // Where this thread's first access lies in the tile.
    __device__ static int vector() {
        return ColMajor ? threadIdx.x % line_threads * width : threadIdx.x / line_threads;
    }
    __device__ static int coordinate() {
        return ColMajor ? threadIdx.x / line_threads : threadIdx.x % line_threads * width;
    }

    // How far access `i` lies from the first: in lines and along one, or in vectors and
    // coordinates.
    __device__ static int line(int i) {
        return i / line_accesses * (ANN_THREADS / line_threads);
    }
    __device__ static int along(int i) {
        return i % line_accesses * line_threads * width;
    }
    __device__ static int vector_step(int i) {
        return ColMajor ? along(i) : line(i);
    }
    __device__ static int coordinate_step(int i) {
        return ColMajor ? line(i) : along(i);
    }

    __device__ static AccT *place(stage &in, int i) {
        return &in[coordinate()][vector()] + (coordinate_step(i) * pitch + vector_step(i));
    }

    const DataT *next_;
    IdxT stride_;
    int vectors_left_;
    loaded held_[direct ? 1 : accesses];
};

} // namespace ann
