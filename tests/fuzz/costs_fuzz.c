/* The cost file's reader and writer. */
#include "harness.h"

#include "formats/costs.h"

static void rewrite(const Source *source, Buffer *out) {
    costs_write(costs_parse(source), out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format(data, size, rewrite);
}
