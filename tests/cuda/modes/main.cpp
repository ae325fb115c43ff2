// Uses entry.kernel in each way that docs/cheaper.md promises, on every GPU.
#include "best.h"
#include "mark.h"
#include "width.hpp"

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define CUDA(call) CHECK((call) == cudaSuccess)

namespace {

constexpr int TEGRA_ROW = 6, THREADS = 8, LARGE_SHARED_BYTES = 60 << 10;

void check(bool holds, const char *text, int line) {
    if (!holds) {
        std::fprintf(stderr, "line %d: %s (%s)\n", line, text,
                     cudaGetErrorString(cudaGetLastError()));
        std::_Exit(1);
    }
}

const void *find(const mark_key &key) {
    instgen_entry entry;
    CHECK(mark_find(&key, &entry) == INSTGEN_OK);
    return entry.kernel;
}

void launch(const mark_key &key, int *out, int shared_bytes, cudaStream_t stream) {
    int words = shared_bytes / static_cast<int>(sizeof(int));
    void *arguments[] = {&out, &words};
    CUDA(cudaLaunchKernel(find(key), 1, 1, arguments, shared_bytes, stream));
}

// Lets `work` write to a word on the device, and gives that word.
template <typename Work> int written_by(Work work) {
    int *out = nullptr, result = 0;
    CUDA(cudaMalloc(&out, sizeof result));
    CUDA(cudaMemset(out, 0, sizeof result));
    work(out);
    CUDA(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
    CUDA(cudaFree(out));
    return result;
}

template <typename Work> void expect(const mark_key &key, Work work) {
    CHECK(written_by(work) == (key.T == mark_T_char ? 100 : 800) + key.N);
}

bool is_tegra(int device) {
    cudaDeviceProp gpu;
    CUDA(cudaGetDeviceProperties(&gpu, device));
    return gpu.major == 8 && gpu.minor == 7;
}

int run_best(width type, int size) {
    best_key key = {};
    key.T = static_cast<int64_t>(type);
    key.Size = size;
    return written_by([&](int *out) {
        CHECK(best_launch(&key, instgen_config_1d(1, 1, sizeof(int), nullptr), out, 1) ==
              INSTGEN_OK);
    });
}

void run_every_row(int device) {
    CUDA(cudaSetDevice(device));
    const bool tegra = is_tegra(device);
    mark_key key;
    instgen_entry entry;
    for (size_t row = 0; mark_list(row, &key); row++) {
        if (key.N == TEGRA_ROW && !tegra)
            CHECK(mark_find(&key, &entry) == INSTGEN_NO_IMAGE);
        else
            expect(key, [&](int *out) { launch(key, out, sizeof(int), nullptr); });
    }
    CHECK(run_best(width::narrow, 5) == (tegra ? 230 : 220));
    CHECK(run_best(width::wide, 9) == 410);
    CUDA(cudaGetLastError());
}

void run_in_a_graph(const mark_key &key) {
    expect(key, [&](int *out) {
        cudaStream_t stream;
        cudaGraph_t graph;
        cudaGraphExec_t ready;
        CUDA(cudaStreamCreate(&stream));
        CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        launch(key, out, sizeof(int), stream);
        CUDA(cudaStreamEndCapture(stream, &graph));
        CUDA(cudaGraphInstantiate(&ready, graph));
        CUDA(cudaGraphLaunch(ready, stream));
        CUDA(cudaStreamSynchronize(stream));
    });
}

void run_with_attributes(const mark_key &key) {
    cudaFuncAttributes attributes;
    int blocks = 0;
    CUDA(cudaFuncSetAttribute(find(key), cudaFuncAttributeMaxDynamicSharedMemorySize,
                              LARGE_SHARED_BYTES));
    CUDA(cudaFuncGetAttributes(&attributes, find(key)));
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, find(key), 32, LARGE_SHARED_BYTES));
    CHECK(attributes.maxDynamicSharedSizeBytes == LARGE_SHARED_BYTES && blocks > 0);
    expect(key, [&](int *out) { launch(key, out, LARGE_SHARED_BYTES, nullptr); });
}

} // namespace

int main() {
    int devices = 0;
    CUDA(cudaGetDeviceCount(&devices));
    run_in_a_graph({mark_T_char, 1}); // first, so that a unit loads during the capture
    std::vector<std::thread> threads(THREADS);
    for (int i = 0; i < THREADS; i++)
        threads[i] = std::thread(run_every_row, i % devices);
    for (std::thread &thread : threads)
        thread.join();
    run_with_attributes({mark_T_double, 2});
    CUDA(cudaDeviceReset());
    run_every_row(0);
    std::puts("every row ran its own kernel");
}
