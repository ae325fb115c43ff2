#include "binary/cubin.h"

#include <string.h>

/* The bit of a symbol's st_other that marks an entry point. */
#define ENTRY_POINT 0x10
/* From this ABI version on, the architecture is the second byte of e_flags, not the first. */
#define SHIFTED_FLAGS_ABI 8
/* Before it, this bit of e_flags marks an `a` target. */
#define OLD_FLAG_SUFFIX_A 0x800

/* A member of an ELF structure that starts the region. */
#define FIELD(region, type, member)                                                                \
    region_number(region, offsetof(type, member), sizeof(((type *)0)->member))

static bool is_for(Region region, uint64_t machine) {
    return region.size >= sizeof(Elf64_Ehdr) && region_starts_with(region, ELFMAG) &&
           region.bytes[EI_CLASS] == ELFCLASS64 && region.bytes[EI_DATA] == ELFDATA2LSB &&
           FIELD(region, Elf64_Ehdr, e_machine) == machine;
}

bool cubin_is(Region region) {
    return is_for(region, EM_CUDA);
}

static Region element(Region table, size_t index, size_t size, const char *what) {
    if (index >= table.size / size)
        region_fail(table, 0, "damaged: the cubin has no %s %zu", what, index);
    table.bytes += index * size;
    table.offset += table.unpacked ? 0 : index * size;
    table.size = size;
    return table;
}

static Region header_at(const Cubin *cubin, size_t index) {
    return element(cubin->headers, index, sizeof(Elf64_Shdr), "section");
}

static Region table_at(const Cubin *cubin, size_t index) {
    Region header = header_at(cubin, index);
    return region_slice(cubin->file, FIELD(header, Elf64_Shdr, sh_offset),
                        FIELD(header, Elf64_Shdr, sh_size), "a table of the cubin");
}

static void find_sections(Cubin *cubin) {
    Region file = cubin->file;
    uint64_t start = FIELD(file, Elf64_Ehdr, e_shoff), count = FIELD(file, Elf64_Ehdr, e_shnum);
    uint64_t names = FIELD(file, Elf64_Ehdr, e_shstrndx);
    if (!start || FIELD(file, Elf64_Ehdr, e_shentsize) != sizeof(Elf64_Shdr))
        region_fail(file, 0, "damaged: the cubin has no section table");
    /* Numbers too large for the file's header are in the first section's. */
    Region first = region_slice(file, start, sizeof(Elf64_Shdr), "the cubin's section table");
    count = count ? count : (uint32_t)FIELD(first, Elf64_Shdr, sh_size);
    names = names == SHN_XINDEX ? FIELD(first, Elf64_Shdr, sh_link) : names;
    cubin->headers =
        region_slice(file, start, count * sizeof(Elf64_Shdr), "the cubin's section table");
    cubin->section_count = count;
    cubin->section_names = table_at(cubin, names);
}

static void find_symbols(Cubin *cubin) {
    size_t table = 0;
    for (size_t i = 1, type = 0; i < cubin->section_count && type != SHT_SYMTAB; i++) {
        type = FIELD(header_at(cubin, i), Elf64_Shdr, sh_type);
        table = type == SHT_SYMTAB || type == SHT_DYNSYM ? i : table;
    }
    if (!table)
        region_fail(cubin->file, 0, "damaged: the cubin has no symbol table");
    cubin->symbols = table_at(cubin, table);
    cubin->symbol_names = table_at(cubin, FIELD(header_at(cubin, table), Elf64_Shdr, sh_link));
    cubin->symbol_count = cubin->symbols.size / sizeof(Elf64_Sym);
    cubin->symbol_sections = region_slice(cubin->symbols, 0, 0, "nothing");
    for (size_t i = 1; i < cubin->section_count; i++) {
        Region header = header_at(cubin, i);
        if (FIELD(header, Elf64_Shdr, sh_type) == SHT_SYMTAB_SHNDX &&
            FIELD(header, Elf64_Shdr, sh_link) == table)
            cubin->symbol_sections = table_at(cubin, i);
    }
}

Cubin cubin_open(Region region) {
    if (!cubin_is(region))
        region_fail(region, 0, "damaged: a 64-bit cubin should start here");
    uint64_t flags = FIELD(region, Elf64_Ehdr, e_flags);
    bool shifted = region.bytes[EI_ABIVERSION] >= SHIFTED_FLAGS_ABI;
    Cubin cubin = {.file = region, .architecture = (uint8_t)(shifted ? flags >> 8 : flags)};
    find_sections(&cubin);
    find_symbols(&cubin);
    return cubin;
}

Cubin cubin_open_code_object(Region region) {
    enum { AMDGPU = 224 };
    if (!is_for(region, AMDGPU))
        region_fail(region, 0, "damaged: a code object for an AMD GPU should start here");
    Cubin object = {.file = region};
    find_sections(&object);
    find_symbols(&object);
    return object;
}

uint64_t cubin_size(const Cubin *cubin) {
    Region file = cubin->file;
    Region segments = region_slice(file, FIELD(file, Elf64_Ehdr, e_phoff),
                                   FIELD(file, Elf64_Ehdr, e_phnum) * sizeof(Elf64_Phdr),
                                   "the cubin's segment table");
    Region last = segments.bytes > cubin->headers.bytes ? segments : cubin->headers;
    return (uint64_t)(last.bytes - file.bytes) + last.size;
}

char cubin_suffix(const Cubin *cubin) {
    static const char option[] = "-arch sm_";
    if (cubin->file.bytes[EI_ABIVERSION] < SHIFTED_FLAGS_ABI)
        return FIELD(cubin->file, Elf64_Ehdr, e_flags) & OLD_FLAG_SUFFIX_A ? 'a' : 0;
    /* Only the options of ptxas, which a note records, tell sm_100f from sm_100. */
    for (size_t i = 1; i < cubin->section_count; i++) {
        CubinSection section = cubin_section(cubin, i);
        if (strcmp(section.name, ".note.nv.tkinfo") != 0)
            continue;
        Region note = cubin_content(cubin, section);
        const char *found = memmem(note.bytes, note.size, option, strlen(option));
        if (!found)
            return 0;
        found = region_string(note, (uint64_t)(found - (const char *)note.bytes)) + strlen(option);
        found += strspn(found, "0123456789");
        return (char)(*found == 'a' || *found == 'f' ? *found : 0);
    }
    return 0;
}

CubinSection cubin_section(const Cubin *cubin, size_t index) {
    Region header = header_at(cubin, index);
    return (CubinSection){region_string(cubin->section_names, FIELD(header, Elf64_Shdr, sh_name)),
                          (uint32_t)FIELD(header, Elf64_Shdr, sh_type),
                          (uint32_t)FIELD(header, Elf64_Shdr, sh_info),
                          FIELD(header, Elf64_Shdr, sh_size),
                          FIELD(header, Elf64_Shdr, sh_offset),
                          FIELD(header, Elf64_Shdr, sh_addr)};
}

Region cubin_content(const Cubin *cubin, CubinSection section) {
    bool is_empty = section.type == SHT_NOBITS;
    return region_slice(cubin->file, is_empty ? 0 : section.offset, is_empty ? 0 : section.size,
                        "a section of the cubin");
}

CubinSymbol cubin_symbol(const Cubin *cubin, size_t index) {
    Region stored = element(cubin->symbols, index, sizeof(Elf64_Sym), "symbol");
    uint64_t section = FIELD(stored, Elf64_Sym, st_shndx), info = FIELD(stored, Elf64_Sym, st_info);
    if (section == SHN_XINDEX)
        section = region_number(cubin->symbol_sections, index * 4, 4);
    else if (section >= SHN_LORESERVE)
        section = 0;
    return (CubinSymbol){.name =
                             region_string(cubin->symbol_names, FIELD(stored, Elf64_Sym, st_name)),
                         .section = section,
                         .value = FIELD(stored, Elf64_Sym, st_value),
                         .size = FIELD(stored, Elf64_Sym, st_size),
                         .type = ELF64_ST_TYPE(info),
                         .binding = ELF64_ST_BIND(info),
                         .is_kernel = section && ELF64_ST_TYPE(info) == STT_FUNC &&
                                      (FIELD(stored, Elf64_Sym, st_other) & ENTRY_POINT)};
}

static size_t relocation_size(CubinSection section) {
    return section.type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
}

size_t cubin_relocation_count(CubinSection section) {
    bool has_any = section.type == SHT_RELA || section.type == SHT_REL;
    return has_any ? section.size / relocation_size(section) : 0;
}

CubinRelocation cubin_relocation(const Cubin *cubin, CubinSection section, size_t index) {
    Region stored =
        element(cubin_content(cubin, section), index, relocation_size(section), "relocation");
    uint64_t info = FIELD(stored, Elf64_Rela, r_info);
    return (CubinRelocation){FIELD(stored, Elf64_Rela, r_offset), ELF64_R_SYM(info),
                             section.type == SHT_RELA ? (int64_t)FIELD(stored, Elf64_Rela, r_addend)
                                                      : 0};
}
