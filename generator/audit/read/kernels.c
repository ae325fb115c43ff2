#include "audit/read/kernels.h"

#include "audit/read/code.h"
#include "audit/read/names.h"
#include "base/hash.h"
#include "base/text.h"

#include <string.h>

/* A record of .nv.info is a format, an attribute and two bytes, which may give a payload's size. */
enum { RECORD_HEADER = 4, FORMAT_SIZED = 4 };
enum {
    MOST_THREADS = 0x05,
    EXTERNALS = 0x0F,
    EXACT_THREADS = 0x10,
    PARAMETER = 0x17,
    CLUSTER = 0x3D
};

/* Takes the next record off a kernel's .nv.info. False at the end. */
static bool next_record(Region *info, Region *record) {
    if (info->size < RECORD_HEADER)
        return false;
    const unsigned char *header = info->bytes;
    size_t size = RECORD_HEADER + (header[0] == FORMAT_SIZED ? header[2] + 256U * header[3] : 0);
    if (size > info->size)
        return false;
    *record = region_slice(*info, 0, size, "a record");
    *info = region_slice(*info, size, info->size - size, "a record");
    return true;
}

static bool is_work(CubinSymbol callee) {
    return callee.type == STT_FUNC && !text_equal(callee.name, "vprintf") &&
           !text_equal(callee.name, "__assertfail");
}

/* A short kernel may do any amount of work in callees that lie outside it. Its info lists those of
 * the driver, such as free, and with -rdc its relocations name the others. */
static bool calls_for_work(const Cubin *cubin, CubinSection section) {
    for (size_t i = 0, count = cubin_relocation_count(section); i < count; i++) {
        CubinSymbol target = cubin_symbol(cubin, cubin_relocation(cubin, section, i).symbol);
        if (target.section != section.info && is_work(target))
            return true;
    }
    if (!text_starts_with(section.name, ".nv.info."))
        return false;
    for (Region info = cubin_content(cubin, section), record; next_record(&info, &record);)
        for (size_t at = RECORD_HEADER; record.bytes[1] == EXTERNALS && at < record.size; at += 4)
            if (is_work(cubin_symbol(cubin, region_number(record, at, 4))))
                return true;
    return false;
}

/* What a launch must agree with. Equal code cannot stand in for a kernel that differs in this. */
static uint64_t hash_launch(Region info) {
    uint64_t hash = 0;
    for (Region record; next_record(&info, &record);) {
        unsigned attribute = record.bytes[1];
        if (attribute == MOST_THREADS || attribute == EXACT_THREADS || attribute == PARAMETER ||
            attribute == CLUSTER)
            hash += hash_bytes(record.bytes, record.size);
    }
    return hash;
}

static uint64_t hash_targets(Globals *globals, CubinSection section) {
    uint64_t hash = 0;
    for (size_t i = 0, count = cubin_relocation_count(section); i < count; i++) {
        CubinRelocation relocation = cubin_relocation(globals->cubin, section, i);
        /* A kernel refers to itself for return addresses. */
        if (cubin_symbol(globals->cubin, relocation.symbol).section != section.info)
            hash += globals_hash_target(globals, relocation) * (2 * relocation.offset + 1);
    }
    return hash;
}

/* What a section adds to the meaning of the code that it belongs to. Bank 0 holds the parameters.
 */
static uint64_t hash_companion(Globals *globals, CubinSection section) {
    const Cubin *cubin = globals->cubin;
    if (text_starts_with(section.name, ".nv.shared."))
        return section.size;
    if (text_starts_with(section.name, ".nv.info."))
        return hash_launch(cubin_content(cubin, section));
    if (!text_starts_with(section.name, ".nv.constant") ||
        text_starts_with(section.name, ".nv.constant0"))
        return hash_targets(globals, section);
    Region content = cubin_content(cubin, section);
    return hash_bytes(content.bytes, content.size);
}

static uint64_t hash_name(const char *symbol) {
    return hash_bytes(symbol, strlen(symbol)) | 1;
}

CubinContents kernels_read(Region content, Codec codec, CubinMemory *memory) {
    Cubin cubin = cubin_open(content);
    Globals globals = globals_open(&cubin);
    Kernels kernels = {0};
    CubinContents contents = {.source = name_of_source(cubin.symbol_names)};
    uint32_t *kernel_of = NEW(uint32_t, cubin.section_count); /* its number + 1 */
    for (size_t i = 1; i < cubin.symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(&cubin, i);
        if (!symbol.is_kernel)
            continue;
        Region code = cubin_content(&cubin, cubin_section(&cubin, symbol.section));
        uint64_t hash = hash_bytes(code.bytes, code.size) + code_hash_banks(&globals, code);
        size_t name = map_intern(&memory->symbols, symbol.name);
        *LIST_ADD(kernels) =
            (Kernel){memory->symbols.keys.items[name], code.size, hash, code_is_stub(&cubin, code)};
        kernel_of[symbol.section] = (uint32_t)kernels.count;
    }
    for (size_t i = 1; i < cubin.section_count; i++) {
        CubinSection section = cubin_section(&cubin, i);
        if (!kernel_of[i] && text_starts_with(section.name, ".text.")) {
            Region code = cubin_content(&cubin, section);
            contents.function_bytes += code.size;
            contents.hash += hash_name(section.name) *
                             (hash_bytes(code.bytes, code.size) + code_hash_banks(&globals, code));
            continue;
        }
        /* The info of code is a symbol's number, not a section's. */
        if (section.info >= cubin.section_count || !kernel_of[section.info] || kernel_of[i])
            continue;
        Kernel *kernel = &kernels.items[kernel_of[section.info] - 1];
        kernel->hash += hash_companion(&globals, section);
        kernel->is_stub = kernel->is_stub && !calls_for_work(&cubin, section);
    }
    contents.kernels = kernels;
    contents.data = variables_read(&globals, codec, memory);
    for (size_t k = 0; k < kernels.count; k++)
        contents.hash += hash_name(kernels.items[k].symbol) * kernels.items[k].hash;
    for (size_t t = 0; t < contents.data.tables.count; t++)
        contents.hash += contents.data.tables.items[t].hash;
    return contents;
}
