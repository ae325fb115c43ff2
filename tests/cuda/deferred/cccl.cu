// Thrust and CUB, which choose their tuning by the ptxVersion of a kernel, and cuRAND with its
// tables.
#include <cub/device/device_radix_sort.cuh>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>

#include <cstdio>

int main() {
    const int count = 1 << 20;
    thrust::device_vector<unsigned> keys(count), sorted(count);
    thrust::tabulate(keys.begin(), keys.end(), [] __device__(unsigned i) {
        curandState state;
        curand_init(7, i % 64, i % 5, &state);
        return curand(&state) + i * 2654435761U;
    });
    const unsigned *in = keys.data().get();
    size_t bytes = 0;
    cub::DeviceRadixSort::SortKeys(nullptr, bytes, in, sorted.data().get(), count);
    thrust::device_vector<char> scratch(bytes);
    cub::DeviceRadixSort::SortKeys(scratch.data().get(), bytes, in, sorted.data().get(), count);
    thrust::inclusive_scan(sorted.begin(), sorted.end(), keys.begin());
    int version = 0;
    cub::PtxVersion(version);
    std::printf("%d %u %u %u\n", version, unsigned(sorted[count / 3]), unsigned(keys[count / 2]),
                thrust::reduce(keys.begin(), keys.end()));
}
