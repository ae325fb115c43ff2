// What the GPU tests and benchmarks share: checks, device arrays, seeded numbers and a timer.
#pragma once
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// Ends the program with a printf-style message unless the condition holds.
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            std::fprintf(stderr, "%s:%d: failed: %s: ", __FILE__, __LINE__, #condition);           \
            std::fprintf(stderr, __VA_ARGS__);                                                     \
            std::fprintf(stderr, "\n");                                                            \
            std::exit(1);                                                                          \
        }                                                                                          \
    } while (0)

#define REQUIRE_CUDA(call)                                                                         \
    do {                                                                                           \
        const cudaError_t cuda_error = (call);                                                     \
        REQUIRE(cuda_error == cudaSuccess, "%s: %s", #call, cudaGetErrorString(cuda_error));       \
    } while (0)

inline bool have_gpu() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

// Exits with the status that ctest reads as "skipped".
inline void skip_without_gpu() {
    if (!have_gpu()) {
        std::puts("skipped: no GPU");
        std::exit(77);
    }
}

inline bool has_flag(int argc, char **argv, const char *flag) {
    return std::any_of(argv + 1, argv + argc, [&](char *word) { return !std::strcmp(word, flag); });
}

// Lets several processes share a test's cases: with --part=I/N, this one takes every N-th from I.
class test_part {
  public:
    test_part(int argc, char **argv) {
        for (int i = 1; i < argc; i++)
            std::sscanf(argv[i], "--part=%u/%u", &part_, &parts_);
        REQUIRE(part_ < parts_, "--part=I/N needs an I below N");
    }
    // Whether the next case is this process's.
    bool takes() {
        return seen_++ % parts_ == part_;
    }

  private:
    unsigned part_ = 0, parts_ = 1, seen_ = 0;
};

// Element `i` of an array that was read as bytes.
template <typename T> T element(const std::vector<uint8_t> &bytes, size_t i) {
    T value;
    std::memcpy(static_cast<void *>(&value), &bytes[i * sizeof value], sizeof value);
    return value;
}

// Device memory of exactly the size asked for, so that compute-sanitizer sees an overrun.
template <typename T> class device_array {
  public:
    // Starts as a pattern that no test expects as a result.
    explicit device_array(size_t count) : count_(count) {
        REQUIRE_CUDA(cudaMalloc(&memory_, bytes()));
        fill(0xfe);
    }
    explicit device_array(const std::vector<T> &host) : device_array(host.size()) {
        if (count_)
            REQUIRE_CUDA(cudaMemcpy(memory_, host.data(), bytes(), cudaMemcpyHostToDevice));
    }
    device_array(const device_array &) = delete;
    device_array &operator=(const device_array &) = delete;
    ~device_array() {
        cudaFree(memory_);
    }

    T *data() const {
        return static_cast<T *>(memory_);
    }
    size_t bytes() const {
        return count_ * sizeof(T);
    }
    void fill(int byte) const {
        if (count_)
            REQUIRE_CUDA(cudaMemset(memory_, byte, bytes()));
    }
    std::vector<T> read(size_t first, size_t count) const {
        std::vector<T> host(count);
        if (count)
            REQUIRE_CUDA(
                cudaMemcpy(host.data(), data() + first, count * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
    std::vector<T> read() const {
        return read(0, count_);
    }

  private:
    void *memory_ = nullptr;
    size_t count_;
};

// A linear congruential generator: the same numbers with every standard library.
class random_numbers {
  public:
    explicit random_numbers(uint64_t seed) : state_(seed) {
        next();
    }
    uint32_t below(uint32_t limit) {
        return uint32_t(uint64_t(next()) * limit >> 32);
    }
    float uniform(float low, float high) {
        return low + (high - low) * float(next() >> 8) / float(1 << 24);
    }
    // Bell-shaped, with mean 0 and variance 1.
    float bell() {
        return uniform(-1, 1) + uniform(-1, 1) + uniform(-1, 1);
    }
    std::vector<float> floats(size_t count, float low, float high) {
        std::vector<float> values(count);
        for (float &value : values)
            value = uniform(low, high);
        return values;
    }

  private:
    uint32_t next() {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return uint32_t(state_ >> 32);
    }
    uint64_t state_;
};

// The median time of `work` on the default stream, in milliseconds, after one untimed run.
template <typename Work> double median_ms(int runs, Work work) {
    std::vector<cudaEvent_t> marks(runs + 1);
    for (cudaEvent_t &mark : marks)
        REQUIRE_CUDA(cudaEventCreate(&mark));
    for (cudaEvent_t mark : marks) {
        work();
        REQUIRE_CUDA(cudaEventRecord(mark));
    }
    REQUIRE_CUDA(cudaDeviceSynchronize());
    std::vector<float> times(runs);
    for (int run = 0; run < runs; run++)
        REQUIRE_CUDA(cudaEventElapsedTime(&times[run], marks[run], marks[run + 1]));
    for (cudaEvent_t mark : marks)
        REQUIRE_CUDA(cudaEventDestroy(mark));
    std::sort(times.begin(), times.end());
    return times[runs / 2];
}
