/* Deferring: the reader of nvcc's listings, and that of the records which `precompile` and the
 * audit find in any binary. */
#include "harness.h"

#include "formats/deferred_unit.h"
#include "link/listing.h"
#include "link/nvcc_steps.h"

static void read_bytes(const uint8_t *data, size_t size) {
    const char *text = arena_copy((const char *)data, size);
    DeviceCode code = {0};
    listing_read(&code, text);
    for (size_t i = 0; i < code.kernels.keys.count; i++)
        listing_stable_name(code.kernels.keys.items[i], "_0_4_a_cu_k");
    nvcc_steps_read(text);
    DeferredRecords records = deferred_unit_find(data, size);
    for (size_t i = 0; i < records.count; i++) {
        const instgen_unit *unit = deferred_unit_read(records.items[i].head);
        Buffer stored = deferred_unit_write(unit);
        DeferredRecords again =
            deferred_unit_find((const unsigned char *)stored.text, stored.length);
        fuzz_require(again.count &&
                         deferred_unit_read(again.items->head)->kernel_count == unit->kernel_count,
                     "a record that was read is written whole");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_bytes(data, size, read_bytes);
}
