#include "audit/read/code_object.h"

#include "base/hash.h"
#include "base/text.h"

/* A function is a kernel if a symbol of its name with this suffix describes its launch. */
#define DESCRIPTOR ".kd"
/* The descriptor has the distance to the code here, and otherwise what a launch must agree with. */
enum { ENTRY_AT = 16, ENTRY_END = 24, DESCRIPTOR_SIZE = 64 };
/* Room for s_trap and s_endpgm. */
enum { LARGEST_STUB = 8 };

static Region bytes_of(const Cubin *object, CubinSymbol symbol) {
    CubinSection section = cubin_section(object, symbol.section);
    return region_slice(cubin_content(object, section), symbol.value - section.address, symbol.size,
                        "a symbol of the code object");
}

static uint64_t hash_descriptor(Region bytes) {
    bytes = region_slice(bytes, 0, DESCRIPTOR_SIZE, "a kernel's descriptor");
    return hash_bytes(bytes.bytes, ENTRY_AT) +
           hash_bytes(bytes.bytes + ENTRY_END, DESCRIPTOR_SIZE - ENTRY_END);
}

CubinContents code_object_read(Region content, CubinMemory *memory) {
    Cubin object = cubin_open_code_object(content);
    CubinContents contents = {0};
    Map described = {0};
    uint64_t *descriptors = NEW(uint64_t, object.symbol_count);
    for (size_t i = 1; i < object.symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(&object, i);
        if (!symbol.section || symbol.type != STT_OBJECT)
            continue;
        if (!text_ends_with(symbol.name, DESCRIPTOR)) {
            if (cubin_section(&object, symbol.section).type != SHT_NOBITS)
                contents.data.other_bytes += bytes_of(&object, symbol).size;
        } else if (map_add(&described,
                           arena_copy(symbol.name, strlen(symbol.name) - strlen(DESCRIPTOR)))) {
            descriptors[described.keys.count - 1] = hash_descriptor(bytes_of(&object, symbol));
        }
    }
    for (size_t i = 1; i < object.symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(&object, i);
        if (!symbol.section || symbol.type != STT_FUNC)
            continue;
        Region code = bytes_of(&object, symbol);
        size_t descriptor = map_find(&described, symbol.name);
        if (descriptor == NOT_FOUND) {
            contents.function_bytes += code.size;
            continue;
        }
        uint64_t hash = hash_bytes(code.bytes, code.size) + descriptors[descriptor];
        size_t name = map_intern(&memory->symbols, symbol.name);
        *LIST_ADD(contents.kernels) =
            (Kernel){memory->symbols.keys.items[name], code.size, hash, code.size <= LARGEST_STUB};
        contents.hash += hash;
    }
    return contents;
}
