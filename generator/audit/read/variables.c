#include "audit/read/variables.h"

#include "audit/read/names.h"
#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>

#define SMALLEST_TABLE 256
/* Of a larger table only so much is compressed. */
#define LARGEST_SAMPLE ((uint64_t)1 << 20)

static uint64_t measure(Region values, Codec codec, Buffer *scratch) {
    if (codec == CODEC_NONE)
        return values.size;
    uint64_t size = values.size < LARGEST_SAMPLE ? values.size : LARGEST_SAMPLE;
    Region sample = region_slice(values, (values.size - size) / 2, size, "a sample");
    return (uint64_t)((double)fatbin_packed_size(sample, codec, scratch) / (double)size *
                      (double)values.size);
}

static DataTable read_table(CubinSymbol symbol, Region values, Codec codec, CubinMemory *memory) {
    const char *name = name_of_symbol(symbol.name).full;
    uint64_t hash = hash_bytes(values.bytes, values.size) ^ hash_bytes(name, strlen(name));
    size_t place = map_intern(&memory->tables, arena_format("%d %" PRIx64, codec, hash));
    if (place == memory->measured.count) {
        uint64_t packed = measure(values, codec, &memory->scratch);
        *LIST_ADD(memory->measured) =
            (DataTable){.name = arena_format("%s", name),
                        .size = values.size,
                        .packed_size = packed,
                        .hash = hash,
                        .is_blank = !values.bytes[0] &&
                                    !memcmp(values.bytes, values.bytes + 1, values.size - 1)};
    }
    return memory->measured.items[place];
}

DataTables variables_read(const Globals *globals, Codec codec, CubinMemory *memory) {
    const Cubin *cubin = globals->cubin;
    DataTables found = {0};
    const bool *is_read = NULL;
    for (size_t i = 1; i < cubin->symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(cubin, i);
        if (!symbol.section || symbol.type == STT_FUNC || symbol.type == STT_SECTION)
            continue;
        CubinSection section = cubin_section(cubin, symbol.section);
        /* Banks 0 and 2 belong to one kernel. */
        if (!globals_has_values(section) ||
            text_starts_with_any(section.name, ".nv.constant0 .nv.constant2"))
            continue;
        Region values =
            region_slice(cubin_content(cubin, section), symbol.value, symbol.size, "a variable");
        /* No edit can share what the compiler makes. */
        if (values.size < SMALLEST_TABLE ||
            text_starts_with_any(symbol.name, "$ __unnamed_ __const_ __cudart_")) {
            found.other_bytes += values.size;
            continue;
        }
        is_read = is_read ? is_read : globals_find_read(globals);
        DataTable table = read_table(symbol, values, codec, memory);
        table.is_read = is_read[i];
        table.is_local =
            symbol.binding == STB_LOCAL || text_starts_with(symbol.name, STATIC_PREFIX);
        *LIST_ADD(found.tables) = table;
    }
    return found;
}
