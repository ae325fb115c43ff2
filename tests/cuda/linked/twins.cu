// Runs each linked row of `demo` beside its twin of `whole`, and a user's metric beside its own.
// Prints one JSON object. With an argument, it times them too.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "demo.h"
#include "whole.h"

namespace {

constexpr int dim = 64, threads = 128, capacity = 8;

void require(bool holds, const char *what) {
    if (!holds) {
        std::fprintf(stderr, "%s failed: %s\n", what, demo_last_error());
        std::exit(1);
    }
}

struct problem {
    int count, blocks;
    float *query, *out;
    unsigned char *codes;

    problem(int vectors, int grid) : count(vectors), blocks(grid) {
        std::vector<unsigned char> bytes(size_t(count) * dim);
        unsigned state = 1;
        for (unsigned char &byte : bytes)
            byte = (state = state * 1664525 + 1013904223) >> 24;
        std::vector<float> point(bytes.begin(), bytes.begin() + dim);
        require(!cudaMalloc(&query, dim * sizeof(float)) && !cudaMalloc(&codes, bytes.size()) &&
                    !cudaMalloc(&out, results() * sizeof(float)),
                "cudaMalloc");
        cudaMemcpy(query, point.data(), dim * sizeof(float), cudaMemcpyHostToDevice);
        cudaMemcpy(codes, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
    }
    size_t results() const {
        return size_t(blocks) * threads * capacity;
    }
    void launch(const void *kernel) {
        void *arguments[] = {&query, &codes, &count, &out};
        require(!cudaLaunchKernel(kernel, blocks, threads, arguments, 0, nullptr), "a launch");
    }
    std::vector<unsigned> bits(const void *kernel) {
        std::vector<unsigned> copy(results());
        cudaMemset(out, 0, copy.size() * sizeof(float));
        launch(kernel);
        require(
            !cudaMemcpy(copy.data(), out, copy.size() * sizeof(float), cudaMemcpyDeviceToHost) &&
                copy[0],
            "a kernel");
        return copy;
    }
};

template <class Work> double milliseconds(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

// The best time of the first kernel over that of the second, in alternating turns.
double time_ratio(problem &data, const void *first, const void *second) {
    double best[] = {1e9, 1e9};
    for (int turn = 0; turn < 20; turn++)
        best[turn % 2] = std::min(best[turn % 2], milliseconds([&] {
                                      for (int i = 0; i < 10; i++)
                                          data.launch(turn % 2 ? second : first);
                                      cudaDeviceSynchronize();
                                  }));
    return best[0] / best[1];
}

void print_range(const char *name, std::vector<double> values) {
    std::sort(values.begin(), values.end());
    if (!values.empty())
        std::printf(", \"%s\": {\"median\": %.3f, \"worst\": %.3f}", name,
                    values[values.size() / 2], values.back());
}

} // namespace

int main(int count, char **) {
    const bool timed = count > 1;
    problem data(timed ? 1 << 20 : 1000, timed ? 1024 : 2);
    std::vector<double> ratios, finds;
    size_t rows = 0, equal = 0;
    instgen_entry linked, built;
    whole_key twin;
    for (; whole_list(rows, &twin); rows++) {
        const demo_key key = {twin.Metric - whole_Metric_v0 + demo_Metric_v0,
                              twin.Codec - whole_Codec_v0 + demo_Codec_v0,
                              twin.Filter - whole_Filter_v0 + demo_Filter_v0, twin.Capacity};
        finds.push_back(milliseconds([&] { require(!demo_find(&key, &linked), "demo_find"); }));
        require(!whole_find(&twin, &built) && linked.origin == INSTGEN_ORIGIN_JIT, "whole_find");
        equal += data.bits(linked.kernel) == data.bits(built.kernel);
        if (timed)
            ratios.push_back(time_ratio(data, linked.kernel, built.kernel));
    }
    const instgen_jit_stats stats = demo_jit_stats();

    demo_key key = {0, demo_Codec_v1, demo_Filter_v1, capacity};
    twin = {whole_Metric_v1, whole_Codec_v1, whole_Filter_v1, capacity};
    require(!demo_define_Metric(
                "struct mine {\n"
                "static __device__ float step(float s, float x, float y) { return s + x * y; }\n"
                "static __device__ float finish(float s) { return s; } };",
                "mine", &key.Metric),
            "demo_define_Metric");
    require(!whole_find(&twin, &built), "whole_find");
    const std::vector<unsigned> expected = data.bits(built.kernel);
    instgen_config config = {{data.blocks}, {threads}};
    void *arguments[] = {&data.query, &data.codes, &data.count, &data.out};
    require(!demo_launch_unchecked(&key, config, arguments) && !demo_find(&key, &linked),
            "the user's row");
    std::printf(
        "{\"rows\": %zu, \"equal\": %zu, \"user_equal\": %s, \"links\": %d, \"link_ms\": %.3f",
        rows, equal, data.bits(linked.kernel) == expected ? "true" : "false",
        int(stats.compile.count), 1e-6 * double(stats.compile.nanoseconds));
    double total = 0;
    for (double time : finds)
        total += time;
    std::printf(", \"find_ms\": %.3f, \"open_ms\": %.3f", total,
                1e-6 * double(stats.nvrtc.nanoseconds));
    print_range("each_find_ms", finds);
    print_range("time_ratio", ratios);
    std::puts("}");
}
