/* The layout reader and writer. */
#include "harness.h"

#include "formats/layout.h"

static void rewrite(const Source *source, Buffer *out) {
    layout_write(layout_parse(source), out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format(data, size, rewrite);
}
