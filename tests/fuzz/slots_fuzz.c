/* What instgen embed reads from a fatbin, and the object that it writes. The corpus holds one empty
 * kernel, its slot and two variables, as a cubin and as PTX. */
#include "harness.h"

#include "binary/embed.h"

#include <string.h>

static void embed(const uint8_t *data, size_t size) {
    Region fatbin = {.name = "input", .bytes = data, .size = size};
    Slots slots = slots_read(fatbin);
    Buffer object = embed_object(embed_machine("x86_64"), fatbin, &slots, false);
    fuzz_require(memmem(object.text, object.length, data, size), "the object holds the fatbin");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_bytes(data, size, embed);
}
