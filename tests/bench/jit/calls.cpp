// calls [NUMBER...]: times the first call for each of these valid requests, or for all, once the
// CUDA context exists. Prints "milliseconds instance" for each row that was compiled or read from
// the cache, and then the counts.
#include <chrono>
#include <fstream>
#include <set>
#include <string>

#include "rows.hpp"
#include "support.hpp"

int main(int argc, char **argv) {
    const std::vector<ivfpq_scan_key> all = valid_keys();
    std::vector<ivfpq_scan_key> keys = argc > 1 ? std::vector<ivfpq_scan_key>() : all;
    for (int i = 1; i < argc; i++)
        keys.push_back(all.at(std::stoul(argv[i])));
    REQUIRE_CUDA(cudaFree(nullptr));

    std::set<const void *> seen;
    for (const ivfpq_scan_key &key : keys) {
        const auto start = std::chrono::steady_clock::now();
        instgen_entry entry;
        char why[1024];
        REQUIRE(ivfpq_scan_find(&key, &entry) == INSTGEN_OK, "%s",
                (ivfpq_scan_explain(&key, why, sizeof why), why));
        cudaFuncAttributes attributes; // so that the driver puts the code on the GPU
        REQUIRE_CUDA(cudaFuncGetAttributes(&attributes, entry.kernel));
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - start;
        if (entry.origin == INSTGEN_ORIGIN_JIT && seen.insert(entry.kernel).second)
            std::printf("%.3f %s\n", time.count(), entry.name);
    }

    bool has_nvrtc = false;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
        has_nvrtc |= line.find("libnvrtc") != std::string::npos;
    const instgen_jit_stats stats = ivfpq_scan_jit_stats();
    std::printf("compiled %d, failed %d, hits %d, NVRTC %s\n", int(stats.compile.count),
                int(stats.failed.count), int(stats.hits.count),
                has_nvrtc ? "loaded" : "not loaded");
    return 0;
}
