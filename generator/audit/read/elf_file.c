#include "audit/read/elf_file.h"

#include "audit/read/workers.h"
#include "binary/dynamic.h"

#include <stdlib.h>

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

static _Noreturn void fail(const ElfFile *file, uint64_t at, const char *what) {
    const char *reason = ELF(elf_errmsg)(0);
    region_fail(file->file, at < file->file.size ? at : 0, "cut or damaged: cannot read %s%s%s",
                what, reason ? ": " : "", reason ? reason : "");
}

typedef struct {
    ElfFile file;
    void (*read)(const ElfFile *file, void *context);
    void *context;
} Reading;

static void read_opened(void *context) {
    Reading *reading = context;
    ElfFile *file = &reading->file;
    const GElf_Ehdr *header = &file->header;
    if (!file->elf || !ELF(gelf_getehdr)(file->elf, &file->header))
        fail(file, 0, "the ELF header");
    if (header->e_machine == EM_CUDA)
        region_fail(file->file, 0, "cut or foreign: this is no 64-bit cubin");
    /* libelf takes a file that was cut before its section table for one without sections. */
    if (header->e_shoff)
        region_slice(file->file, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize,
                     "the section table");
    if (ELF(elf_getshdrnum)(file->elf, &file->section_count) != 0 ||
        (header->e_shoff && !file->section_count))
        fail(file, header->e_shoff, "the section table");
    reading->read(file, reading->context);
}

void elf_file_read(Region file, void (*read)(const ElfFile *file, void *context), void *context) {
    ELF(elf_version)(EV_CURRENT);
    Reading reading = {
        {.file = file, .elf = ELF(elf_memory)((char *)file.bytes, file.size)}, read, context};
    const char *error = diag_catch(read_opened, &reading);
    ELF(elf_end)(reading.file.elf);
    if (error)
        workers_raise(error);
}

GElf_Shdr elf_file_section(const ElfFile *file, size_t index) {
    GElf_Shdr section;
    Elf_Scn *found = ELF(elf_getscn)(file->elf, index);
    if (!found || !ELF(gelf_getshdr)(found, &section))
        fail(file, file->header.e_shoff, arena_format("the header of section %zu", index));
    return section;
}

size_t elf_file_find(const ElfFile *file, uint32_t type) {
    for (size_t i = 1; i < file->section_count; i++)
        if (elf_file_section(file, i).sh_type == type)
            return i;
    return 0;
}

const char *elf_file_name(const ElfFile *file, GElf_Shdr section) {
    size_t index;
    if (ELF(elf_getshdrstrndx)(file->elf, &index) != 0)
        fail(file, file->header.e_shoff, "the names of the sections");
    return region_string(elf_file_content(file, elf_file_section(file, index)), section.sh_name);
}

Region elf_file_content(const ElfFile *file, GElf_Shdr section) {
    bool is_empty = section.sh_type == SHT_NOBITS || section.sh_type == SHT_NULL;
    return region_slice(file->file, is_empty ? 0 : section.sh_offset,
                        is_empty ? 0 : section.sh_size, "a section");
}

uint64_t elf_file_place(const ElfFile *file, size_t section, uint64_t value) {
    return file->header.e_type == ET_REL ? ((uint64_t)section << 40) + value : value;
}

static Elf_Data *table_at(const ElfFile *file, size_t index) {
    Elf_Data *data = ELF(elf_getdata)(ELF(elf_getscn)(file->elf, index), NULL);
    if (!data)
        fail(file, elf_file_section(file, index).sh_offset, "a table");
    return data;
}

static size_t count_of(const ElfFile *file, const Elf_Data *table, Elf_Type type) {
    return table->d_size / ELF(gelf_fsize)(file->elf, type, 1, EV_CURRENT);
}

ElfSymbols elf_file_symbols(const ElfFile *file, size_t index) {
    if (!index)
        return (ElfSymbols){0};
    GElf_Shdr section = elf_file_section(file, index);
    size_t large = section.sh_type == SHT_SYMTAB ? elf_file_find(file, SHT_SYMTAB_SHNDX) : 0;
    Elf_Data *table = table_at(file, index);
    return (ElfSymbols){table, large ? table_at(file, large) : NULL,
                        elf_file_content(file, elf_file_section(file, section.sh_link)),
                        count_of(file, table, ELF_T_SYM)};
}

ElfSymbol elf_file_symbol(const ElfFile *file, const ElfSymbols *symbols, size_t index) {
    GElf_Sym symbol;
    Elf32_Word large = 0;
    if (!ELF(gelf_getsymshndx)(symbols->table, symbols->sections, (int)index, &symbol, &large))
        fail(file, file->header.e_shoff, arena_format("symbol %zu", index));
    size_t section = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : large;
    return (ElfSymbol){.name = region_string(symbols->names, symbol.st_name),
                       .section = section,
                       .value = symbol.st_value,
                       .size = symbol.st_size,
                       .place = elf_file_place(file, section, symbol.st_value),
                       .type = GELF_ST_TYPE(symbol.st_info),
                       .binding = GELF_ST_BIND(symbol.st_info)};
}

Region elf_file_bytes(const ElfFile *file, ElfSymbol symbol) {
    GElf_Shdr section = elf_file_section(file, symbol.section);
    Region content = elf_file_content(file, section);
    uint64_t start = symbol.value - (file->header.e_type == ET_REL ? 0 : section.sh_addr);
    if (file->header.e_machine == EM_ARM && symbol.type == STT_FUNC)
        start -= start % 2; /* the mark of Thumb code */
    return content.size ? region_slice(content, start, symbol.size, "a symbol") : content;
}

ElfRelocations elf_file_relocations(const ElfFile *file, size_t index) {
    Elf_Data *table = table_at(file, index);
    return (ElfRelocations){table, count_of(file, table, ELF_T_RELA)};
}

GElf_Rela elf_file_relocation(const ElfFile *file, ElfRelocations relocations, size_t index) {
    GElf_Rela stored;
    if (!ELF(gelf_getrela)(relocations.table, (int)index, &stored))
        fail(file, file->header.e_shoff, "a relocation");
    return stored;
}

static int compare_references(const void *left, const void *right) {
    const ElfReference *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

void elf_file_sort(ElfReferences references) {
    if (references.count)
        qsort(references.items, references.count, sizeof *references.items, compare_references);
}

size_t elf_file_seek(ElfReferences references, uint64_t place) {
    size_t low = 0;
    for (size_t high = references.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (references.items[middle].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
