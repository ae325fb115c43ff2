/* Bundles: the scanner of headers, the compressor, and the reader that `precompile` points at any
 * binary. */
#include "harness.h"

#include "bundle/directives.h"
#include "formats/bundle.h"

static void scan_as_header(const char *text) {
    Directives directives = directives_find(text);
    size_t done = 0;
    for (size_t i = 0; i < directives.count; i++) {
        const Directive *directive = &directives.items[i];
        fuzz_require(done <= directive->start && directive->start < directive->end &&
                         directive->end <= strlen(text),
                     "directives lie in the text, in order");
        done = directive->end;
    }
}

static void store_as_header(const char *text) {
    Bundle bundle = {.name = "fuzz"};
    *LIST_ADD(bundle.header_names) = "header";
    *LIST_ADD(bundle.header_texts) = text;
    Buffer stored = bundle_write(&bundle);
    const unsigned char *start = (const unsigned char *)stored.text;
    instgen_pairs headers = {0};
    fuzz_require(bundle_find(start, stored.length).count > 0 &&
                     instgen_read_pairs(start, INSTGEN_PART_HEADERS, &headers) &&
                     headers.count == 1 && strcmp(headers.values[0], text) == 0,
                 "a bundled header reads back as it was");
    instgen_free_pairs(&headers);
}

static void read_bytes(const uint8_t *data, size_t size) {
    const char *text = arena_copy((const char *)data, size);
    scan_as_header(text);
    store_as_header(text);
    BundleStarts starts = bundle_find(data, size);
    for (size_t i = 0; i < starts.count; i++) {
        for (int part = INSTGEN_PART_HEADERS; part < INSTGEN_PARTS; part++) {
            instgen_pairs pairs = {0};
            instgen_read_pairs(starts.items[i], part, &pairs);
            instgen_free_pairs(&pairs);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_bytes(data, size, read_bytes);
}
