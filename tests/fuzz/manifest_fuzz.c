/* The manifest reader and writer. */
#include "harness.h"

#include "formats/manifest.h"

static void rewrite(const Source *source, Buffer *out) {
    manifest_write(manifest_parse(source), out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format(data, size, rewrite);
}
