/* The reader of nvcc --time. */
#include "harness.h"

#include "formats/nvcc_time.h"

static void read_times(const Source *source) {
    NvccCompiles compiles = nvcc_time_parse(source);
    for (size_t c = 0; c < compiles.count; c++)
        for (size_t p = 0; p < compiles.items[c].phases.count; p++)
            fuzz_require(compiles.items[c].phases.items[p].milliseconds >= 0, "a time is a time");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_text(data, size, read_times);
}
