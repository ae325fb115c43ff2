// A scan whose metric, codec and filter are types with static member functions.
#pragma once

namespace ivf {

template <int N> struct metric {
    static __device__ float step(float sum, float x, float y) {
        return N % 2 ? sum + x * y * float(N) : sum + (x - y) * (x - y + float(N));
    }
    static __device__ float finish(float sum) {
        return N % 3 ? sum : sqrtf(fabsf(sum));
    }
};

template <int N> struct codec {
    static __device__ float load(const unsigned char *codes, int index) {
        return float(codes[index] >> N % 4) * (1.0f / float(N + 3));
    }
};

template <int N> struct filter {
    static __device__ bool keep(int vector) {
        return N == 0 || vector % (N + 1) != 0;
    }
};

constexpr int dim = 64;

// Each thread keeps its `Capacity` best distances, and writes them.
template <class Metric, class Codec, class Filter, int Capacity>
__global__ void __launch_bounds__(128)
    scan(const float *query, const unsigned char *codes, int count, float *out) {
    __shared__ float own[dim];
    if (threadIdx.x < dim)
        own[threadIdx.x] = query[threadIdx.x];
    __syncthreads();
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    float best[Capacity];
    for (float &value : best)
        value = 1e30f;
    for (int vector = thread; vector < count; vector += threads) {
        if (!Filter::keep(vector))
            continue;
        float sum = 0;
#pragma unroll
        for (int d = 0; d < dim; d++)
            sum = Metric::step(sum, own[d], Codec::load(codes, d * count + vector));
        sum = Metric::finish(sum);
        for (float &value : best) {
            const float smaller = fminf(value, sum);
            sum = fmaxf(value, sum);
            value = smaller;
        }
    }
    for (int i = 0; i < Capacity; i++)
        out[i * threads + thread] = best[i];
}

} // namespace ivf
