#include "audit/read/calls.h"

#include "audit/read/elf_file.h"
#include "audit/read/names.h"
#include "base/map.h"
#include "base/text.h"

#define PLT_ENTRY 16

typedef struct {
    const char *symbol;
    uint64_t place, size;
    Region bytes;
    bool is_function, is_searched;
    CallList targets;
} Symbol;

struct Calls {
    unsigned machine, type;
    LIST(Symbol) symbols;
    ElfReferences starts;   /* with the number of each symbol */
    ElfReferences pointers; /* relocations, with the place that each points to */
    LIST(Symbol) plts;      /* the sections through which a linked file calls what it exports */
    LIST(Symbol) constants; /* the .rodata sections */
};

typedef LIST(uint64_t) Places;

static void read_pointers(Calls *calls, const ElfFile *file, size_t index,
                          const ElfSymbols *symbols) {
    size_t changed = elf_file_section(file, index).sh_info;
    ElfRelocations relocations = elf_file_relocations(file, index);
    for (size_t r = 0; r < relocations.count; r++) {
        GElf_Rela stored = elf_file_relocation(file, relocations, r);
        size_t number = GELF_R_SYM(stored.r_info), type = GELF_R_TYPE(stored.r_info);
        ElfSymbol symbol = number ? elf_file_symbol(file, symbols, number) : (ElfSymbol){0};
        /* x86-64 counts from the end of the four bytes. */
        bool is_relative =
            calls->machine == EM_X86_64 && (type == R_X86_64_PC32 || type == R_X86_64_PLT32);
        uint64_t target = symbol.place;
        if (!number || symbol.type == STT_SECTION)
            target += (uint64_t)stored.r_addend + (is_relative ? 4 : 0);
        if (!number || symbol.section)
            *LIST_ADD(calls->pointers) =
                (ElfReference){elf_file_place(file, changed, stored.r_offset), target};
    }
}

static void read_all(const ElfFile *file, void *context) {
    Calls *calls = context;
    calls->machine = file->header.e_machine;
    calls->type = file->header.e_type;
    size_t table = elf_file_find(file, SHT_SYMTAB);
    ElfSymbols symbols = elf_file_symbols(file, table);
    for (size_t i = 1; i < symbols.count; i++) {
        ElfSymbol symbol = elf_file_symbol(file, &symbols, i);
        if (!symbol.section || !symbol.size ||
            (symbol.type != STT_FUNC && symbol.type != STT_OBJECT))
            continue;
        *LIST_ADD(calls->starts) = (ElfReference){symbol.place, calls->symbols.count};
        *LIST_ADD(calls->symbols) = (Symbol){.symbol = symbol.name,
                                             .place = symbol.place,
                                             .size = symbol.size,
                                             .bytes = elf_file_bytes(file, symbol),
                                             .is_function = symbol.type == STT_FUNC};
    }
    for (size_t i = 1; table && i < file->section_count; i++) {
        GElf_Shdr section = elf_file_section(file, i);
        if (section.sh_type == SHT_RELA && section.sh_link == table) {
            if (elf_file_section(file, section.sh_info).sh_flags & SHF_ALLOC)
                read_pointers(calls, file, i, &symbols);
        } else if (section.sh_type == SHT_RELA) {
            ElfSymbols dynamic = elf_file_symbols(file, section.sh_link);
            read_pointers(calls, file, i, &dynamic);
        } else if (text_starts_with_any(elf_file_name(file, section), ".plt .rodata")) {
            *(section.sh_flags & SHF_EXECINSTR ? LIST_ADD(calls->plts)
                                               : LIST_ADD(calls->constants)) =
                (Symbol){.place = elf_file_place(file, i, section.sh_addr),
                         .bytes = elf_file_content(file, section)};
        }
    }
    elf_file_sort(calls->starts);
    elf_file_sort(calls->pointers);
}

Calls *calls_read(Region file) {
    Calls *calls = NEW(Calls, 1);
    elf_file_read(file, read_all, calls);
    return calls;
}

size_t calls_count(const Calls *calls) {
    return calls->symbols.count;
}

const char *calls_symbol(const Calls *calls, size_t number) {
    return calls->symbols.items[number].symbol;
}

/* An address inside a variable with content counts too, as that of a table's element. */
size_t calls_find(const Calls *calls, uint64_t place) {
    size_t after = elf_file_seek(calls->starts, place + 1);
    if (!after)
        return NOT_FOUND;
    size_t number = (size_t)calls->starts.items[after - 1].target;
    const Symbol *symbol = &calls->symbols.items[number];
    bool is_inside = !symbol->is_function && place - symbol->place < symbol->bytes.size;
    return symbol->place == place || is_inside ? number : NOT_FOUND;
}

/* Instructions are not decoded: four bytes count if those before them could be a call, a jump, or a
 * lea, load or store from the instruction pointer. At a fixed address, so do a constant and a
 * table's base. Other bytes hardly ever hit a symbol. */
static void search_x86_64(const Calls *calls, Region code, uint64_t place, Places *found) {
    enum {
        CALL = 0xE8,
        JUMP = 0xE9,
        SHORT_JUMP = 0xEB,
        MOVE_CONSTANT = 0xB8,
        FROM_POINTER = 0x05,
        INDEXED_BY_8 = 0xC5
    };
    for (size_t at = 1; at + 4 <= code.size; at++) {
        unsigned last = code.bytes[at - 1], before = at > 1 ? code.bytes[at - 2] : 0;
        int32_t number = (int32_t)(uint32_t)region_number(code, at, 4);
        bool is_jump = last == CALL || last == JUMP || (before == 0x0F && (last & 0xF0) == 0x80);
        bool is_operand = (last & 0xC7) == FROM_POINTER &&
                          (before == 0x8D || before == 0x8B || before == 0x89 || before == 0xFF);
        if (number && (is_jump || is_operand)) /* 0 waits for a relocation */
            *LIST_ADD(*found) = place + at + 4 + (uint64_t)(int64_t)number;
        else if (calls->type == ET_EXEC &&
                 ((last & 0xF8) == MOVE_CONSTANT || (last & 0xC7) == INDEXED_BY_8))
            *LIST_ADD(*found) = (uint32_t)number;
    }
    if (code.size >= 2 && code.bytes[code.size - 2] == SHORT_JUMP)
        *LIST_ADD(*found) =
            place + code.size + (uint64_t)(int64_t)(int8_t)code.bytes[code.size - 1];
}

static uint64_t with_sign(uint64_t number, unsigned bits) {
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return (number ^ sign) - sign;
}

/* b and bl; adr; and adrp, with the add or the load that completes its address. */
static void search_aarch64(const Calls *calls, Region code, uint64_t place, Places *found) {
    uint64_t pages[32] = {0};
    for (size_t at = 0; at + 4 <= code.size; at += 4) {
        uint64_t word = region_number(code, at, 4), base = pages[word >> 5 & 31];
        uint64_t distance = with_sign((word >> 3 & 0x1FFFFC) | (word >> 29 & 3), 21);
        if ((word & 0x7C000000) == 0x14000000 && word & 0x3FFFFFF)
            *LIST_ADD(*found) = place + at + 4 * with_sign(word & 0x3FFFFFF, 26);
        else if ((word & 0x9F000000) == 0x10000000)
            *LIST_ADD(*found) = place + at + distance;
        else if ((word & 0x9F000000) == 0x90000000 && calls->type != ET_REL)
            pages[word & 31] = ((place + at) & ~(uint64_t)0xFFF) + (distance << 12);
        else if (base && (word & 0xFFC00000) == 0x91000000)
            *LIST_ADD(*found) = base + (word >> 10 & 0xFFF);
        else if (base && (word & 0xFFC00000) == 0xF9400000)
            *LIST_ADD(*found) = base + 8 * (word >> 10 & 0xFFF);
    }
}

static Places search_code(const Calls *calls, Region code, uint64_t place) {
    Places found = {0};
    if (calls->machine == EM_X86_64)
        search_x86_64(calls, code, place, &found);
    else if (calls->machine == EM_AARCH64)
        search_aarch64(calls, code, place, &found);
    return found;
}

/* The symbol that a slot of the global offset table points to, or NOT_FOUND. */
static size_t find_behind(const Calls *calls, uint64_t slot) {
    size_t at = elf_file_seek(calls->pointers, slot);
    return calls->type != ET_REL && at < calls->pointers.count &&
                   calls->pointers.items[at].place == slot
               ? calls_find(calls, calls->pointers.items[at].target)
               : NOT_FOUND;
}

static size_t resolve(const Calls *calls, uint64_t place) {
    size_t number = calls_find(calls, place);
    for (size_t i = 0; number == NOT_FOUND && i < calls->plts.count; i++) {
        const Symbol *plt = &calls->plts.items[i];
        uint64_t at = place - plt->place;
        if (at >= plt->bytes.size)
            continue;
        uint64_t size = plt->bytes.size - at < PLT_ENTRY ? plt->bytes.size - at : PLT_ENTRY;
        Places slots = search_code(calls, region_slice(plt->bytes, at, size, "code"), place);
        return slots.count ? find_behind(calls, slots.items[0]) : NOT_FOUND;
    }
    return number == NOT_FOUND ? find_behind(calls, place) : number;
}

static Places places_in(const Calls *calls, const Symbol *symbol) {
    Places places =
        symbol->is_function ? search_code(calls, symbol->bytes, symbol->place) : (Places){0};
    ElfReferences all = calls->pointers;
    for (size_t i = elf_file_seek(all, symbol->place);
         i < all.count && all.items[i].place - symbol->place < symbol->size; i++)
        *LIST_ADD(places) = all.items[i].target;
    /* An executable at a fixed address needs no relocations in its tables. */
    for (size_t at = 0;
         calls->type == ET_EXEC && !symbol->is_function && at + 8 <= symbol->bytes.size; at += 8)
        *LIST_ADD(places) = region_number(symbol->bytes, at, 8);
    return places;
}

CallList calls_from(Calls *calls, size_t number) {
    Symbol *symbol = &calls->symbols.items[number];
    Places places = symbol->is_searched ? (Places){0} : places_in(calls, symbol);
    symbol->is_searched = true;
    for (size_t i = 0; i < places.count; i++) {
        size_t target = resolve(calls, places.items[i]);
        if (target != NOT_FOUND)
            *LIST_ADD(symbol->targets) = target;
    }
    return symbol->targets;
}

Strings calls_names_in(const Calls *calls, size_t number) {
    Places places = places_in(calls, &calls->symbols.items[number]);
    Strings names = {0};
    for (size_t i = 0; i < places.count; i++)
        for (size_t s = 0; s < calls->constants.count; s++) {
            Region data = calls->constants.items[s].bytes;
            uint64_t at = places.items[i] - calls->constants.items[s].place;
            if (at < data.size && memchr(data.bytes + at, 0, data.size - at) &&
                text_starts_with_any((const char *)data.bytes + at, "_Z " STATIC_PREFIX))
                *LIST_ADD(names) = (const char *)data.bytes + at;
        }
    return names;
}
