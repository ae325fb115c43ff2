#include "audit/read/globals.h"

#include "audit/read/names.h"
#include "base/hash.h"
#include "base/text.h"

#include <string.h>

/* How many pointers in initial values are followed in a row. They may form a cycle. */
#define DEEPEST_POINTER 8

static uint64_t hash_text(const char *text) {
    return hash_bytes(text, strlen(text));
}

static uint64_t hash_pair(uint64_t first, uint64_t second) {
    return hash_bytes((uint64_t[]){first, second}, 2 * sizeof(uint64_t));
}

/* Literals, and the static variables of a function, which are named after each instance. No other
 * code can fill these, so their values say all. */
static bool is_private(const char *name) {
    return name[0] == '$' || text_starts_with(name, "_ZZ") ||
           text_starts_with(name, "__unnamed_") || text_starts_with(name, "__const_");
}

/* The type does not tell: with -rdc, sections that have no bytes are not SHT_NOBITS. */
bool globals_has_values(CubinSection section) {
    return text_equal(section.name, ".nv.global.init") ||
           text_starts_with(section.name, ".nv.constant");
}

static uint64_t hash_symbol(Globals *globals, size_t index, int depth);

static uint64_t hash_target(Globals *globals, CubinRelocation relocation, int depth) {
    return hash_pair(hash_symbol(globals, relocation.symbol, depth), (uint64_t)relocation.addend);
}

/* A part of a section, and what the pointers in it point to. */
static uint64_t hash_values(Globals *globals, size_t section, uint64_t start, uint64_t size,
                            int depth) {
    const Cubin *cubin = globals->cubin;
    Region values = region_slice(cubin_content(cubin, cubin_section(cubin, section)), start, size,
                                 "a variable");
    uint64_t hash = hash_bytes(values.bytes, values.size);
    CubinSection pointers = cubin_section(cubin, globals->relocations_of[section]);
    for (size_t i = 0; depth < DEEPEST_POINTER && i < cubin_relocation_count(pointers); i++) {
        CubinRelocation pointer = cubin_relocation(cubin, pointers, i);
        if (pointer.offset >= start && pointer.offset - start < size)
            hash += hash_pair(pointer.offset - start, hash_target(globals, pointer, depth + 1));
    }
    return hash;
}

static uint64_t hash_symbol(Globals *globals, size_t index, int depth) {
    CubinSymbol symbol = cubin_symbol(globals->cubin, index);
    if (!globals->symbol_hashes)
        globals->symbol_hashes = NEW(uint64_t, globals->cubin->symbol_count);
    uint64_t *hash = &globals->symbol_hashes[index];
    if (*hash)
        return *hash;
    /* What a device link resolves by name is the same in every cubin, whichever defines it. */
    if (!is_private(symbol.name) && (symbol.type == STT_FUNC || symbol.binding != STB_LOCAL))
        return *hash = hash_text(symbol.name);
    *hash = hash_pair(is_private(symbol.name) ? 0 : hash_text(name_of_symbol(symbol.name).key),
                      symbol.size);
    if (globals_has_values(cubin_section(globals->cubin, symbol.section)))
        *hash = hash_pair(*hash,
                          hash_values(globals, symbol.section, symbol.value, symbol.size, depth));
    return *hash;
}

Globals globals_open(const Cubin *cubin) {
    Globals globals = {.cubin = cubin, .relocations_of = NEW(size_t, cubin->section_count)};
    for (size_t i = 1; i < cubin->section_count; i++) {
        CubinSection section = cubin_section(cubin, i);
        if (cubin_relocation_count(section) && section.info < cubin->section_count)
            globals.relocations_of[section.info] = i;
        else if (text_equal(section.name, ".nv.constant3"))
            globals.variables = i;
        else if (text_equal(section.name, ".nv.constant4"))
            globals.addresses = i;
    }
    return globals;
}

uint64_t globals_hash_target(Globals *globals, CubinRelocation relocation) {
    return hash_target(globals, relocation, 0);
}

/* The names count, since the host may fill variables that start out equal. */
uint64_t globals_hash_variables(Globals *globals) {
    if (!globals->variables || globals->variables_hash)
        return globals->variables_hash;
    for (size_t i = 1; i < globals->cubin->symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(globals->cubin, i);
        if (symbol.section == globals->variables)
            globals->variables_hash += hash_pair(symbol.value, hash_symbol(globals, i, 0));
    }
    uint64_t size = cubin_section(globals->cubin, globals->variables).size;
    return globals->variables_hash += hash_values(globals, globals->variables, 0, size, 0);
}

static void read_addresses(Globals *globals) {
    const Cubin *cubin = globals->cubin;
    if (globals->address_hashes || !globals->addresses)
        return;
    Region bank = cubin_content(cubin, cubin_section(cubin, globals->addresses));
    globals->address_count = bank.size / ADDRESS_SIZE;
    globals->address_hashes = NEW(uint64_t, globals->address_count);
    globals->is_address_read = NEW(bool, globals->address_count);
    CubinSection pointers = cubin_section(cubin, globals->relocations_of[globals->addresses]);
    for (size_t i = 0; i < cubin_relocation_count(pointers); i++) {
        CubinRelocation pointer = cubin_relocation(cubin, pointers, i);
        /* Without an addend of its own, a relocation adds to what is there. */
        uint64_t hash = hash_pair(hash_target(globals, pointer, 0),
                                  region_number(bank, pointer.offset, ADDRESS_SIZE));
        globals->address_hashes[pointer.offset / ADDRESS_SIZE] = hash;
        globals->addresses_hash += hash_pair(pointer.offset, hash);
    }
}

uint64_t globals_hash_addresses(Globals *globals) {
    read_addresses(globals);
    return globals->addresses_hash;
}

uint64_t globals_hash_address(Globals *globals, uint64_t number) {
    read_addresses(globals);
    if (number >= globals->address_count)
        return 0;
    globals->is_address_read[number] = true;
    return globals->address_hashes[number];
}

/* The bank has the address of every variable, read or not. Code indexes it only to call. */
const bool *globals_find_read(const Globals *globals) {
    const Cubin *cubin = globals->cubin;
    bool *is_read = NEW(bool, cubin->symbol_count);
    for (size_t s = 1; s < cubin->section_count; s++) {
        if (!globals->relocations_of[s] || strstr(cubin_section(cubin, s).name, "debug"))
            continue;
        CubinSection pointers = cubin_section(cubin, globals->relocations_of[s]);
        for (size_t i = 0; i < cubin_relocation_count(pointers); i++) {
            CubinRelocation pointer = cubin_relocation(cubin, pointers, i);
            uint64_t number = pointer.offset / ADDRESS_SIZE;
            if (pointer.symbol < cubin->symbol_count)
                is_read[pointer.symbol] |=
                    s != globals->addresses ||
                    (number < globals->address_count && globals->is_address_read[number]);
        }
    }
    for (size_t i = 1; (globals->reads_all || globals->variables_hash) && i < cubin->symbol_count;
         i++)
        is_read[i] |= globals->reads_all || cubin_symbol(cubin, i).section == globals->variables;
    return is_read;
}
