// Compares each row that is compiled at run time with its twin in a library that has every row.
// Their results must be equal. Prints "ratio instance" for each: its time over the twin's.
#include <dlfcn.h>

#include <set>

#include "rows.hpp"
#include "scan_problem.hpp"

namespace {

const void *twin; // while it is set, each launch is timed against it
double ratio;

} // namespace

extern "C" cudaError_t __real_cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                                               cudaStream_t);

// The two kernels take turns on the same arguments.
extern "C" cudaError_t __wrap_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block,
                                               void **arguments, size_t shared,
                                               cudaStream_t stream) {
    const auto time = [&](const void *which) {
        return median_ms(5, [&] {
            REQUIRE_CUDA(__real_cudaLaunchKernel(which, grid, block, arguments, shared, stream));
        });
    };
    double own = 1e9, other = 1e9;
    for (int turn = 0; twin && turn < 3; turn++) {
        own = std::min(own, time(kernel));
        other = std::min(other, time(twin));
    }
    ratio = own / other;
    return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

int main() {
    void *whole = dlopen(WHOLE_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(whole, "%s", dlerror());
    const auto find_twin =
        reinterpret_cast<decltype(&ivfpq_scan_find)>(dlsym(whole, "ivfpq_scan_find"));
    std::vector<scan_problem> small, large;
    for (uint32_t bits = 4; bits <= 8; bits++) {
        scan_shape shape;
        shape.pq_bits = bits;
        small.emplace_back(shape, bits);
        shape.pq_dim = 32;
        shape.n_queries = 512;
        shape.list_sizes.assign(4, 2000);
        shape.blocks = shape.n_queries * 4;
        large.emplace_back(shape, bits);
    }

    std::set<const void *> timed;
    for (const ivfpq_scan_key &key : valid_keys()) {
        instgen_entry own, built;
        REQUIRE(ivfpq_scan_find(&key, &own) == INSTGEN_OK && find_twin(&key, &built) == INSTGEN_OK,
                "a valid row is missing");
        if (own.origin != INSTGEN_ORIGIN_JIT)
            continue;
        REQUIRE(built.origin != INSTGEN_ORIGIN_JIT && built.kernel != own.kernel, "no twin");
        const scan_problem &problem = small[key.PqBits - 4];
        const scan_result got = problem.run(key, own.kernel), want = problem.run(key, built.kernel);
        REQUIRE(got.scores == want.scores && got.indices == want.indices, "%s differs", own.name);
        problem.check(key, got);
        if (timed.insert(own.kernel).second) {
            twin = built.kernel;
            large[key.PqBits - 4].run(key, own.kernel);
            twin = nullptr;
            std::printf("%.4f %s\n", ratio, own.name);
        }
    }
    return 0;
}
