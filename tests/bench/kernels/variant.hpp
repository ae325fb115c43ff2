// Loads a function from another build of the library, to time the two in one process.
#pragma once
#include <dlfcn.h>

#include <utility>

#include "support.hpp"

template <typename Function> Function *load_variant(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *function = library ? dlsym(library, name) : nullptr;
    REQUIRE(function, "%s", dlerror());
    return reinterpret_cast<Function *>(function);
}

// Times run(first) and run(second) in turn, and returns the best median of each.
template <typename Function, typename Run>
std::pair<double, double> time_both(Function *first, Function *second, Run run) {
    std::pair<double, double> best = {1e30, 1e30};
    // Short calls are noisier, and can afford more rounds.
    for (int round = 0; round < 2 || (round < 6 && round * best.first < 3); round++) {
        best.first = std::min(best.first, median_ms(3, [&] { run(first); }));
        best.second = std::min(best.second, median_ms(3, [&] { run(second); }));
    }
    return best;
}
