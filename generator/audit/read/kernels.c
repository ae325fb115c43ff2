#include "audit/read/kernels.h"

#include "base/hash.h"
#include "base/text.h"
#include "binary/cubin.h"

#include <string.h>

/* From sm_70 on, an instruction has 16 bytes, and its low 9 bits say what it does. */
enum { INSTRUCTION_SIZE = 16, OPCODE_MASK = 0x1FF, FIRST_ARCHITECTURE = 70 };
enum { OP_NOP = 0x118, OP_CALL = 0x143, OP_BRANCH = 0x147, OP_TRAP = 0x15C };
enum { OP_FIRST_STORE = 0x185, OP_STORE_LOCAL = 0x187, OP_LAST_ATOMIC = 0x1A9 };

/* A record of .nv.info is a format, an attribute and two bytes, which may give a payload's size. */
enum { RECORD_HEADER = 4, FORMAT_SIZED = 4 };
enum {
    MOST_THREADS = 0x05,
    EXTERNALS = 0x0F,
    EXACT_THREADS = 0x10,
    PARAMETER = 0x17,
    CLUSTER = 0x3D
};

/* The most instructions of an empty kernel, and of one that only prints, asserts or traps. */
enum { EMPTY_INSTRUCTIONS = 4, REFUSAL_INSTRUCTIONS = 32 };

static uint64_t opcode_at(Region code, uint64_t index) {
    return region_number(code, index * INSTRUCTION_SIZE, 2) & OPCODE_MASK;
}

/* Stores, atomics and reductions, of any address space but the stack, where printf's arguments go.
 */
static bool is_write(uint64_t opcode) {
    return opcode >= OP_FIRST_STORE && opcode <= OP_LAST_ATOMIC && opcode != OP_STORE_LOCAL;
}

static bool is_stub(const Cubin *cubin, Region code) {
    uint64_t count = code.size / INSTRUCTION_SIZE;
    if (cubin->architecture < FIRST_ARCHITECTURE)
        return count <= EMPTY_INSTRUCTIONS;
    /* Code ends in a branch to itself, and then as many NOPs as its alignment needs. */
    while (count && opcode_at(code, count - 1) == OP_NOP)
        count--;
    count -= count && opcode_at(code, count - 1) == OP_BRANCH;
    if (count > REFUSAL_INSTRUCTIONS)
        return false;
    bool refuses = false, stores = false;
    for (uint64_t i = 0; i < count; i++) {
        refuses |= opcode_at(code, i) == OP_TRAP || opcode_at(code, i) == OP_CALL;
        stores |= is_write(opcode_at(code, i));
    }
    return !stores && (refuses || count <= EMPTY_INSTRUCTIONS);
}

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

static uint64_t hash_targets(const Cubin *cubin, CubinSection section) {
    uint64_t hash = 0;
    for (size_t i = 0, count = cubin_relocation_count(section); i < count; i++) {
        CubinRelocation relocation = cubin_relocation(cubin, section, i);
        CubinSymbol target = cubin_symbol(cubin, relocation.symbol);
        /* A kernel refers to itself for return addresses, and $ marks its own labels and arrays. */
        if (target.section != section.info && target.name[0] != '$')
            hash += hash_bytes(target.name, strlen(target.name)) * (2 * relocation.offset + 1);
    }
    return hash;
}

/* What a section adds to the meaning of the code that it belongs to. Bank 0 holds the parameters.
 */
static uint64_t hash_companion(const Cubin *cubin, CubinSection section) {
    if (text_starts_with(section.name, ".nv.shared."))
        return section.size;
    if (text_starts_with(section.name, ".nv.info."))
        return hash_launch(cubin_content(cubin, section));
    if (!text_starts_with(section.name, ".nv.constant") ||
        text_starts_with(section.name, ".nv.constant0"))
        return hash_targets(cubin, section);
    Region content = cubin_content(cubin, section);
    return hash_bytes(content.bytes, content.size);
}

Kernels kernels_read(Region content) {
    Cubin cubin = cubin_open(content);
    Kernels kernels = {0};
    uint32_t *kernel_of = NEW(uint32_t, cubin.section_count); /* its number + 1 */
    for (size_t i = 1; i < cubin.symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(&cubin, i);
        if (!symbol.is_kernel)
            continue;
        Region code = cubin_content(&cubin, cubin_section(&cubin, symbol.section));
        *LIST_ADD(kernels) = (Kernel){arena_copy(symbol.name, strlen(symbol.name)), code.size,
                                      hash_bytes(code.bytes, code.size), is_stub(&cubin, code)};
        kernel_of[symbol.section] = (uint32_t)kernels.count;
    }
    for (size_t i = 1; kernels.count && i < cubin.section_count; i++) {
        CubinSection section = cubin_section(&cubin, i);
        /* The info of code is a symbol's number, not a section's. */
        if (section.info >= cubin.section_count || !kernel_of[section.info] || kernel_of[i])
            continue;
        Kernel *kernel = &kernels.items[kernel_of[section.info] - 1];
        kernel->hash += hash_companion(&cubin, section);
        kernel->is_stub = kernel->is_stub && !calls_for_work(&cubin, section);
    }
    return kernels;
}
