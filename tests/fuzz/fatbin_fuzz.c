/* The readers of objects, archives, fatbins and cubins, and the names that they find. */
#include "harness.h"

#include "audit/read/calls.h"
#include "audit/read/code_object.h"
#include "audit/read/names.h"
#include "audit/read/object.h"

/* Larger sizes are within the reader's limit, but not the fuzzer's memory. */
#define LARGEST_ENTRY ((uint64_t)1 << 20)

static void read_pieces(Pieces pieces, Region file) {
    Buffer scratch = {0};
    CubinMemory memory = {0};
    for (size_t i = 0; i < pieces.count; i++) {
        const FatbinEntry *entry = &pieces.items[i].entry;
        fuzz_require(entry->stored.offset + entry->stored.size <= file.size,
                     "an entry lies inside its file");
        if (entry->whole_size > LARGEST_ENTRY ||
            (entry->kind == FATBIN_UNKNOWN && entry->codec == CODEC_UNKNOWN) ||
            pieces.items[i].role == ROLE_DEFERRED)
            continue;
        Region content = fatbin_unpack(entry, &scratch);
        fuzz_require(content.size == entry->size, "an entry has the size that it declares");
        if (entry->kind != FATBIN_CUBIN)
            continue;
        Kernels kernels = entry->gfx ? code_object_read(content, &memory).kernels
                                     : kernels_read(content, entry->codec, &memory).kernels;
        for (size_t k = 0; k < kernels.count; k++)
            name_of_symbol(kernels.items[k].symbol);
    }
}

static void read_file(const uint8_t *data, size_t size) {
    Region file = {.name = "input", .bytes = data, .size = size};
    if (region_starts_with(file, "!<thin>")) /* which would open the files that it names */
        return;
    Objects objects = {0};
    object_read(file, &objects);
    for (size_t i = 0; i < objects.count; i++) {
        read_pieces(objects.items[i].pieces, file);
        Calls *calls =
            objects.items[i].host_file.size ? calls_read(objects.items[i].host_file) : NULL;
        for (size_t s = 0; calls && s < calls_count(calls); s++)
            calls_from(calls, s);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_bytes(data, size, read_file);
}
