// Calls rows of the launchers workload. For each call it prints a checksum of the result, the
// milliseconds of the first call and the kernel's best time. The argument is how many rows to call.
// Given another build of the library instead, it prints the nanoseconds that a launch costs the
// host in this build and in that one.
#include "launchers.cuh"
#include "launchers.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <vector>

using Launcher = void (*)(const Slices &);
constexpr int slice_count = 1 << 17, slice_length = 512, most_wanted = 64;

static double now_ms() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
}

static Launcher find_row(size_t row, decltype(&launchers_find) find = launchers_find) {
    launchers_key key;
    instgen_entry entry;
    if (!launchers_list(row, &key) || find(&key, &entry) != INSTGEN_OK)
        return nullptr;
    return reinterpret_cast<Launcher>(entry.function);
}

static float kernel_ms(Launcher launcher, const Slices &job) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = INFINITY;
    for (int turn = 0; turn < 7; turn++) {
        float time = 0;
        launcher(job); // so that the timed one is queued while the GPU is busy
        cudaEventRecord(start);
        launcher(job);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&time, start, end);
        best = std::min(best, time);
    }
    return best;
}

static unsigned checksum(const Slices &job) {
    std::vector<unsigned> bits(size_t(job.wanted) * job.slices);
    cudaMemcpy(bits.data(), job.smallest, bits.size() * sizeof(float), cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (const unsigned word : bits)
        sum = sum * 1000003 + word;
    return sum;
}

// Medians of many short bursts, which take turns and never fill the GPU's queue.
static void compare_launches(const char *other_library, Slices job) {
    constexpr int burst = 100, turns = 3001;
    void *library = dlopen(other_library, RTLD_NOW | RTLD_DEEPBIND);
    const auto find = reinterpret_cast<decltype(&launchers_find)>(dlsym(library, "launchers_find"));
    const Launcher launchers[] = {find_row(0), find_row(0, find)};
    job.slices = 1;
    job.length = 0;
    std::vector<double> times[2];
    for (int turn = 0; turn < 2 * turns; turn++) {
        const double start = now_ms();
        for (int i = 0; i < burst; i++)
            launchers[turn % 2](job);
        times[turn % 2].push_back((now_ms() - start) * 1e6 / burst);
        cudaDeviceSynchronize();
    }
    for (std::vector<double> &own : times) {
        std::sort(own.begin(), own.end());
        std::printf("%.1f ", own[turns / 2]);
    }
}

int main(int argc, char **argv) {
    std::vector<unsigned> items(size_t(slice_count) * slice_length);
    for (size_t i = 0; i < items.size(); i++) // finite as floats and as halves
        items[i] = (unsigned(i) * 2654435761U & 0x83ff83ffU) | 0x3c003c00U;
    void *memory = nullptr;
    Slices job = {nullptr, nullptr, 0.5F, slice_count, slice_length, 8, false};
    cudaMalloc(&memory, items.size() * sizeof(float));
    cudaMalloc(&job.smallest, size_t(slice_count) * most_wanted * sizeof(float));
    cudaMemcpy(memory, items.data(), items.size() * sizeof(float), cudaMemcpyHostToDevice);
    job.items = memory;
    if (argc == 2 && std::strstr(argv[1], ".so"))
        compare_launches(argv[1], job);
    for (size_t row = 0; argc == 2 && row < std::strtoul(argv[1], nullptr, 10); row++) {
        for (job.wanted = 8; job.wanted <= most_wanted; job.wanted *= 2) {
            job.largest_first = row % 2;
            const double start = now_ms();
            find_row(row)(job);
            const double first = now_ms() - start;
            std::printf("%08x %.4f %.5f\n", checksum(job), first, kernel_ms(find_row(row), job));
        }
    }
    const cudaError_t error = cudaGetLastError();
    if (error)
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return error;
}
