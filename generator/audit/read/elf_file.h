/* The sections, symbols and relocations of a host's ELF file, read with libelf. Damage is fatal.
 * Names and contents point into the file's region. */
#ifndef INSTGEN_AUDIT_READ_ELF_FILE_H
#define INSTGEN_AUDIT_READ_ELF_FILE_H

#include "binary/region.h"

#include <gelf.h>

typedef struct {
    Region file;
    Elf *elf;
    GElf_Ehdr header;
    size_t section_count;
} ElfFile;

/* Empty when zeroed. */
typedef struct {
    Elf_Data *table, *sections;
    Region names;
    size_t count;
} ElfSymbols;

typedef struct {
    const char *name;
    size_t section; /* that defines it, or 0 */
    uint64_t value, size;
    uint64_t place; /* as elf_file_place gives it */
    unsigned char type, binding;
} ElfSymbol;

typedef struct {
    Elf_Data *table;
    size_t count;
} ElfRelocations;

/* A place, and a number for what is found there. */
typedef struct {
    uint64_t place, target;
} ElfReference;

typedef LIST(ElfReference) ElfReferences;

/* Opens the file for as long as `read` runs. Thread-safe. */
void elf_file_read(Region file, void (*read)(const ElfFile *file, void *context), void *context);
/* The header of a section. */
GElf_Shdr elf_file_section(const ElfFile *file, size_t index);
/* The first section of this type, or 0. */
size_t elf_file_find(const ElfFile *file, uint32_t type);
/* A section's name. */
const char *elf_file_name(const ElfFile *file, GElf_Shdr section);
/* A section's bytes; none for SHT_NOBITS. */
Region elf_file_content(const ElfFile *file, GElf_Shdr section);
/* One number for a place in the whole file, from a symbol's value or a relocation's offset. */
uint64_t elf_file_place(const ElfFile *file, size_t section, uint64_t value);
/* The symbols in a section; none for 0. */
ElfSymbols elf_file_symbols(const ElfFile *file, size_t index);
/* One of them. */
ElfSymbol elf_file_symbol(const ElfFile *file, const ElfSymbols *symbols, size_t index);
/* The bytes that a symbol stands for; none in a section without content. */
Region elf_file_bytes(const ElfFile *file, ElfSymbol symbol);
/* The relocations in a SHT_RELA section. */
ElfRelocations elf_file_relocations(const ElfFile *file, size_t index);
/* One of them. */
GElf_Rela elf_file_relocation(const ElfFile *file, ElfRelocations relocations, size_t index);
/* Sorts by place. */
void elf_file_sort(ElfReferences references);
/* The first of the sorted references that is not before `place`; their count if there is none. */
size_t elf_file_seek(ElfReferences references, uint64_t place);

#endif
