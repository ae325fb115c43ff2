// Runs every row of both specs on the GPU and checks it. Exits with 77 if there is no GPU.
// The inputs are small integers, whose sums are exact in float too.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include <cuda_runtime_api.h>

#include "block_sum.h"
#include "device_scan.h"

namespace {

int checked = 0;

void require(bool condition, const char *what) {
    if (!condition) {
        std::fprintf(stderr, "failed: %s\n", what);
        std::exit(EXIT_FAILURE);
    }
}

void check_cuda(cudaError_t status) {
    require(status == cudaSuccess, cudaGetErrorString(status));
}

// An array on the GPU.
template <typename T> struct device_array {
    T *data = nullptr;
    size_t size;

    explicit device_array(const std::vector<T> &values) : size(values.size()) {
        check_cuda(cudaMalloc(reinterpret_cast<void **>(&data), size * sizeof(T)));
        check_cuda(cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyHostToDevice));
    }
    device_array(const device_array &) = delete;
    ~device_array() {
        cudaFree(data);
    }
    std::vector<T> read() const {
        std::vector<T> values(size);
        check_cuda(cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
};

template <typename T> std::vector<T> sample(size_t size) {
    std::vector<T> values(size);
    for (size_t i = 0; i < size; i++)
        values[i] = T(int(i * 7919 % 23) - 9);
    return values;
}

// A host function: the caller casts entry.function to the instance's type.
template <typename T, typename CountT> void check_scan(const device_scan_key &key) {
    instgen_entry entry;
    require(device_scan_find(&key, &entry) == INSTGEN_OK, "device_scan_find");
    using function = cudaError_t (*)(void *, size_t &, const T *, T *, CountT, cudaStream_t);
    const auto scan = reinterpret_cast<function>(entry.function);

    const CountT count = 100003;
    std::vector<T> values = sample<T>(count);
    const device_array<T> in(values), out(values);
    size_t bytes = 0;
    check_cuda(scan(nullptr, bytes, in.data, out.data, count, nullptr));
    const device_array<char> scratch{std::vector<char>(bytes)};
    check_cuda(scan(scratch.data, bytes, in.data, out.data, count, nullptr));
    std::partial_sum(values.begin(), values.end(), values.begin());
    require(out.read() == values, entry.name);
    checked++;
}

template <typename T> void check_scans(device_scan_key key) {
    key.CountT = device_scan_CountT_uint32_t;
    check_scan<T, uint32_t>(key);
    key.CountT = device_scan_CountT_uint64_t;
    check_scan<T, uint64_t>(key);
}

// A kernel: the caller asks by width, and block_sum_resolve() says which block size that became.
template <typename T> void check_sum(block_sum_key key, int width) {
    key.Threads = width;
    instgen_entry entry;
    block_sum_key actual;
    require(block_sum_find(&key, &entry) == INSTGEN_OK, "block_sum_find");
    require(block_sum_resolve(&key, &actual) == INSTGEN_OK, "block_sum_resolve");

    const unsigned rows = 50;
    const std::vector<T> values = sample<T>(rows * width);
    std::vector<T> expected(rows);
    device_array<T> in(values), out(expected);
    void *arguments[] = {&in.data, &width, &out.data};
    const dim3 block(unsigned(actual.Threads));
    check_cuda(cudaLaunchKernel(entry.kernel, dim3(rows), block, arguments, 0, nullptr));
    for (size_t i = 0; i < values.size(); i++)
        expected[i / width] += values[i];
    require(out.read() == expected, entry.name);
    checked++;
}

template <typename T> void check_sums(block_sum_key key) {
    for (auto algorithm :
         {block_sum_Algorithm_commutative, block_sum_Algorithm_raking, block_sum_Algorithm_warps}) {
        key.Algorithm = algorithm;
        for (int width : {20, 128, 300})
            check_sum<T>(key, width);
    }
}

} // namespace

int main() {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        std::puts("skipped: no GPU");
        return 77;
    }
    check_scans<float>({device_scan_T_float, {}});
    check_scans<int64_t>({device_scan_T_int64_t, {}});
    check_scans<long>({device_scan_T_long, {}});
    check_sums<float>({block_sum_T_float, 0, {}});
    check_sums<int64_t>({block_sum_T_int64_t, 0, {}});
    std::printf("%d rows agree with the CPU\n", checked);
    return 0;
}
