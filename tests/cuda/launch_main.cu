// Launches every row of launch_kernels.json through report.hpp, and some from C. With the argument
// "refused", also makes a launch that the CUDA runtime refuses.
#include "report.hpp"

#include <cstdio>
#include <cstring>

#define CHECK(...)                                                                                 \
    if (!(__VA_ARGS__))                                                                            \
    return std::printf("C++, line %d: %s\n", __LINE__, report_last_error()) < 0

extern "C" bool launch_from_c(double *out, void *scratch, void *stream);

static bool has_gpu;
static double *out;
static void *scratch;
static int launches;

extern "C" bool launched(instgen_status status, double value, double count, int bias, int shape) {
    launches++;
    if (!has_gpu)
        return status == INSTGEN_LAUNCH_FAILED && std::strstr(report_last_error(), "cannot launch");
    const double wanted[] = {value, count, 3, -5, 6, -1, 1, double(bias), double(shape)};
    double seen[9];
    return status == INSTGEN_OK && cudaDeviceSynchronize() == cudaSuccess &&
           cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost) == cudaSuccess &&
           cudaMemset(out, 0, sizeof seen) == cudaSuccess &&
           std::memcmp(seen, wanted, sizeof seen) == 0;
}

template <class T, class Index, class Scratch, int Bias> bool launch_row(cudaStream_t stream) {
    const instgen_config config = instgen_config_1d(3, 96, sizeof(int), stream);
    const window<T> range = {T(3.0F), -5, 6};
    Scratch *own = static_cast<Scratch *>(scratch);
    CHECK(launched(report_row<T, Index, Scratch, Bias>::launch(config, out, 2.5F, 9U, range,
                                                               direction::down, true, own),
                   2.5, 9, Bias, 3096));
    using typed = report_for<T, Index, Scratch>;
    CHECK(launched(typed::launch({Bias ? Bias - 1 : 0}, config, out, T(0.5F), -9L, range,
                                 direction::down, true, own),
                   0.5, -9, Bias, 3096));
    CHECK(typed::launch({Bias}, config, out, 0.5F, UINT64_MAX, range, direction::up, true, own) ==
          INSTGEN_BAD_ARGUMENT);
    return true;
}

template <class Scratch> bool launch_rows(cudaStream_t stream) {
    return launch_row<__half, int32_t, Scratch, 0>(stream) &&
           launch_row<__half, int32_t, Scratch, 4>(stream) &&
           launch_row<float, int64_t, Scratch, 0>(stream) &&
           launch_row<float, int64_t, Scratch, 4>(stream) &&
           launch_row<float, int64_t, Scratch, 8>(stream);
}

static bool too_many_threads_are_refused() {
    CHECK(report_row<float, int64_t, uint8_t, 0>::launch(instgen_config_1d(1, 4096, 0, nullptr),
                                                         out, 0, 0, window<float>{}, direction::up,
                                                         true, nullptr) == INSTGEN_LAUNCH_FAILED);
    std::puts(report_last_error());
    return true;
}

int main(int argc, char **) {
    cudaStream_t stream = nullptr;
    has_gpu = cudaMalloc(&out, 9 * sizeof *out) == cudaSuccess &&
              cudaMalloc(&scratch, sizeof(int64_t)) == cudaSuccess &&
              cudaStreamCreate(&stream) == cudaSuccess;
    if (!launch_from_c(out, scratch, stream) || !launch_rows<uint8_t>(stream) ||
        !launch_rows<int64_t>(stream) || (argc > 1 && !too_many_threads_are_refused()))
        return 1;
    std::printf("%d launches %s\n", launches, has_gpu ? "ran" : "reached the runtime");
}
