#include "audit/read/host.h"

#include "audit/read/names.h"
#include "audit/read/workers.h"
#include "base/hash.h"
#include "base/text.h"
#include "binary/dynamic.h"
#include "formats/deferred_unit.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

/* x86-64's flag for a section that lies outside the 2 GiB. */
#define SECTION_IS_LARGE 0x10000000

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(elf_version) X(elf_memory) X(elf_end) X(elf_errmsg) X(elf_getshdrnum) X(elf_getshdrstrndx)   \
    X(elf_getscn) X(elf_getdata) X(gelf_getehdr) X(gelf_getshdr) X(gelf_getsymshndx)               \
    X(gelf_getrela) X(gelf_fsize)
// clang-format on
#define DECLARE(name) static DynamicSlot name##_slot;
FUNCTIONS(DECLARE)
static const DynamicLibrary libelf = {"libelf.so.1", "libelf1", "audit host binaries"};
/* A function of libelf, which is opened on first use. */
#define ELF(name) ((__typeof__(&(name)))dynamic_function(&libelf, #name, &name##_slot))

/* A place in an object's code that refers to a symbol. */
typedef struct {
    uint64_t place;
    uint64_t hash; /* of the target */
} Reference;

typedef struct {
    Region file;
    Elf *elf;
    GElf_Ehdr header;
    size_t section_count, symbol_count;
    Elf_Data *symbols, *symbol_sections;
    Region symbol_names;
    LIST(Reference) references; /* by place */
    LIST(Region) constants;     /* the .rodata sections */
    Object object;
} Reader;

static _Noreturn void fail(const Reader *reader, uint64_t at, const char *what) {
    const char *reason = ELF(elf_errmsg)(0);
    region_fail(reader->file, at < reader->file.size ? at : 0, "cut or damaged: cannot read %s%s%s",
                what, reason ? ": " : "", reason ? reason : "");
}

static GElf_Shdr section_at(const Reader *reader, size_t index) {
    GElf_Shdr section;
    Elf_Scn *found = ELF(elf_getscn)(reader->elf, index);
    if (!found || !ELF(gelf_getshdr)(found, &section))
        fail(reader, reader->header.e_shoff, arena_format("the header of section %zu", index));
    return section;
}

static Region content_of(const Reader *reader, GElf_Shdr section) {
    bool is_empty = section.sh_type == SHT_NOBITS || section.sh_type == SHT_NULL;
    return region_slice(reader->file, is_empty ? 0 : section.sh_offset,
                        is_empty ? 0 : section.sh_size, "a section");
}

static Elf_Data *table_at(const Reader *reader, size_t index) {
    Elf_Data *data = ELF(elf_getdata)(ELF(elf_getscn)(reader->elf, index), NULL);
    if (!data)
        fail(reader, section_at(reader, index).sh_offset, "a table");
    return data;
}

static size_t count_of(const Reader *reader, const Elf_Data *table, Elf_Type type) {
    return table->d_size / ELF(gelf_fsize)(reader->elf, type, 1, EV_CURRENT);
}

/* A symbol, and the section that defines it or 0. */
static GElf_Sym symbol_at(const Reader *reader, size_t index, size_t *section) {
    GElf_Sym symbol;
    Elf32_Word large = 0;
    if (!ELF(gelf_getsymshndx)(reader->symbols, reader->symbol_sections, (int)index, &symbol,
                               &large))
        fail(reader, reader->header.e_shoff, arena_format("symbol %zu", index));
    *section = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : large;
    return symbol;
}

static void read_header(Reader *reader) {
    const GElf_Ehdr *header = &reader->header;
    if (!reader->elf || !ELF(gelf_getehdr)(reader->elf, &reader->header))
        fail(reader, 0, "the ELF header");
    if (header->e_machine == EM_CUDA)
        region_fail(reader->file, 0, "cut or foreign: this is no 64-bit cubin");
    /* libelf takes a file that was cut before its section table for one without sections. */
    if (header->e_shoff)
        region_slice(reader->file, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize,
                     "the section table");
    if (ELF(elf_getshdrnum)(reader->elf, &reader->section_count) != 0 ||
        (header->e_shoff && !reader->section_count))
        fail(reader, header->e_shoff, "the section table");
    reader->object.stage = header->e_type == ET_REL ? STAGE_OBJECT : STAGE_LINKED;
}

static void read_sections(Reader *reader) {
    Object *object = &reader->object;
    LIST(Region) data = {0};
    size_t index;
    if (ELF(elf_getshdrstrndx)(reader->elf, &index) != 0)
        fail(reader, reader->header.e_shoff, "the names of the sections");
    Region names = content_of(reader, section_at(reader, index));
    for (size_t i = 1; i < reader->section_count; i++) {
        GElf_Shdr section = section_at(reader, i);
        const char *name = region_string(names, section.sh_name);
        Region content = content_of(reader, section);
        bool is_large =
            reader->header.e_machine == EM_X86_64 && section.sh_flags & SECTION_IS_LARGE;
        if (section.sh_flags & SHF_ALLOC && !is_large)
            object->loaded_bytes += section.sh_size;
        if (text_starts_with(name, ".rodata"))
            *LIST_ADD(reader->constants) = content;
        if (text_equal(name, ".nv_fatbin"))
            pieces_add_fatbins(&object->pieces, content, ROLE_LOADED);
        else if (text_equal(name, "__nv_relfatbin"))
            pieces_add_fatbins(&object->pieces, content, ROLE_RELOCATABLE);
        else if (text_equal(name, DEFERRED_SECTION))
            pieces_add_deferred(&object->pieces, content);
        else if (section.sh_type == SHT_PROGBITS &&
                 (section.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC)
            *LIST_ADD(data) = content;
    }
    /* A file that has no section for device code must keep its own among its data. */
    Role role = object->pieces.count ? ROLE_DATA : ROLE_LOADED;
    for (size_t i = 0; i < data.count; i++)
        pieces_search(&object->pieces, data.items[i], role);
}

/* The first section of this type, or 0. */
static size_t find_section(const Reader *reader, uint32_t type) {
    for (size_t i = 1; i < reader->section_count; i++)
        if (section_at(reader, i).sh_type == type)
            return i;
    return 0;
}

static void find_symbols(Reader *reader) {
    size_t table = find_section(reader, SHT_SYMTAB), large = find_section(reader, SHT_SYMTAB_SHNDX);
    reader->object.is_stripped = !table && reader->object.stage == STAGE_LINKED;
    table = table ? table : find_section(reader, SHT_DYNSYM);
    if (!table)
        return;
    reader->symbols = table_at(reader, table);
    reader->symbol_sections = large ? table_at(reader, large) : NULL;
    reader->symbol_count = count_of(reader, reader->symbols, ELF_T_SYM);
    reader->symbol_names =
        content_of(reader, section_at(reader, section_at(reader, table).sh_link));
}

static uint64_t place_of(size_t section, uint64_t offset) {
    return ((uint64_t)section << 40) + offset;
}

static int compare_references(const void *left, const void *right) {
    const Reference *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

/* In an object, calls to different functions are the same bytes until they are relocated. */
static void read_references(Reader *reader) {
    uint64_t file = hash_bytes(reader->file.name, strlen(reader->file.name));
    for (size_t i = 1, unused; i < reader->section_count; i++) {
        GElf_Shdr section = section_at(reader, i);
        if (section.sh_type != SHT_RELA ||
            !(section_at(reader, section.sh_info).sh_flags & SHF_EXECINSTR))
            continue;
        Elf_Data *table = table_at(reader, i);
        GElf_Rela stored;
        for (size_t r = 0, count = count_of(reader, table, ELF_T_RELA); r < count; r++) {
            if (!ELF(gelf_getrela)(table, (int)r, &stored))
                fail(reader, section.sh_offset, "a relocation");
            GElf_Sym symbol = symbol_at(reader, GELF_R_SYM(stored.r_info), &unused);
            const char *name = region_string(reader->symbol_names, symbol.st_name);
            bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
            uint64_t target = is_local ? file + stored.r_info : hash_bytes(name, strlen(name));
            *LIST_ADD(reader->references) = (Reference){place_of(section.sh_info, stored.r_offset),
                                                        target + (uint64_t)stored.r_addend};
        }
    }
    if (reader->references.count)
        qsort(reader->references.items, reader->references.count, sizeof(Reference),
              compare_references);
}

static uint64_t hash_function(const Reader *reader, GElf_Sym symbol, size_t index) {
    GElf_Shdr section = section_at(reader, index);
    if (section.sh_type == SHT_NOBITS) /* a file of debug information */
        return symbol.st_value;
    uint64_t start = symbol.st_value - (reader->object.stage == STAGE_LINKED ? section.sh_addr : 0);
    start -= reader->header.e_machine == EM_ARM ? start % 2 : 0; /* the mark of Thumb code */
    Region code = region_slice(content_of(reader, section), start, symbol.st_size, "a function");
    uint64_t hash = hash_bytes(code.bytes, code.size), place = place_of(index, start);
    size_t low = 0, count = reader->references.count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (reader->references.items[middle].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && reader->references.items[low].place < place + code.size; low++)
        hash = hash * 31 + reader->references.items[low].hash;
    return hash;
}

/* In a linked file, hidden functions are local too. */
static bool is_private(const Reader *reader, GElf_Sym symbol, size_t section) {
    return reader->object.stage == STAGE_OBJECT && GELF_ST_BIND(symbol.st_info) == STB_LOCAL &&
           !(section_at(reader, section).sh_flags & SHF_GROUP);
}

static void read_functions(Reader *reader) {
    for (size_t i = 1, section; i < reader->symbol_count; i++) {
        GElf_Sym symbol = symbol_at(reader, i, &section);
        if (!section || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        const char *name = region_string(reader->symbol_names, symbol.st_name);
        reader->object.is_device_link |= text_starts_with(name, "__cudaRegisterLinkedBinary");
        if (text_starts_with(name, "_Z") && strchr(name, 'I')) /* I opens template arguments */
            *LIST_ADD(reader->object.functions) = (HostFunction){
                arena_copy(name, strlen(name)), symbol.st_size, place_of(section, symbol.st_value),
                hash_function(reader, symbol, section), is_private(reader, symbol, section)};
    }
}

/* Adds the texts that are mangled names, with or without the prefix of a static kernel. */
static void add_registered(Object *object, Region data) {
    const char *start = (const char *)data.bytes, *end = start + data.size;
    for (const char *c = start, *stop; (c = memmem(c, (size_t)(end - c), "_Z", 2)); c = stop) {
        const char *word = c;
        while (word > start && text_is_word_char(word[-1]))
            word--;
        for (stop = c; stop < end && text_is_word_char(*stop);)
            stop++;
        if (stop == end || *stop)
            continue;
        const char *prefixed = strstr(word, STATIC_PREFIX);
        const char *name = prefixed ? prefixed : c;
        *LIST_ADD(object->registered) = arena_copy(name, (size_t)(stop - name));
    }
}

static void read_registered(Reader *reader) {
    Object *object = &reader->object;
    if (object->functions.count && object->pieces.count)
        for (size_t i = 0; i < reader->constants.count; i++)
            add_registered(object, reader->constants.items[i]);
}

static void read_all(void *context) {
    Reader *reader = context;
    read_header(reader);
    if (!reader->section_count) {
        reader->object.is_stripped = true;
        reader->object.loaded_bytes = reader->file.size;
        pieces_search(&reader->object.pieces, reader->file, ROLE_LOADED);
        return;
    }
    read_sections(reader);
    find_symbols(reader);
    if (reader->object.stage == STAGE_OBJECT && reader->symbols)
        read_references(reader);
    read_functions(reader);
    read_registered(reader);
}

Object host_read(Region file) {
    ELF(elf_version)(EV_CURRENT);
    Reader reader = {.file = file,
                     .elf = ELF(elf_memory)((char *)file.bytes, file.size),
                     .object = {.name = file.name}};
    const char *error = diag_catch(read_all, &reader);
    ELF(elf_end)(reader.elf);
    if (error)
        workers_raise(error);
    return reader.object;
}
