/* Cubins: the sections, symbols and relocations of NVIDIA's 64-bit little-endian ELF files. Nothing
 * here allocates; names and contents point into the region. The constants are <elf.h>'s. */
#ifndef INSTGEN_BINARY_CUBIN_H
#define INSTGEN_BINARY_CUBIN_H

#include "binary/region.h"

#include <elf.h>

typedef struct {
    Region file;
    uint32_t architecture; /* 90 for sm_90a */
    size_t section_count, symbol_count;
    Region headers, section_names, symbols, symbol_names, symbol_sections; /* the tables */
} Cubin;

typedef struct {
    const char *name;
    uint32_t type; /* SHT_RELA... */
    uint32_t info; /* of relocations: the section that they change */
    uint64_t size;
    uint64_t offset;  /* in the cubin */
    uint64_t address; /* from which the values of a code object's symbols count */
} CubinSection;

typedef struct {
    const char *name;
    size_t section; /* 0 if it is undefined or in no section */
    uint64_t value; /* the offset in that section */
    uint64_t size;
    unsigned char type, binding; /* STT_FUNC, STB_LOCAL... */
    bool is_kernel;              /* an entry point that this cubin defines */
} CubinSymbol;

typedef struct {
    uint64_t offset; /* in the section that it changes */
    size_t symbol;
    int64_t addend; /* 0 in a SHT_REL section */
} CubinRelocation;

/* Whether the region begins with a cubin's header. */
bool cubin_is(Region region);
/* Checks the header and finds the tables. */
Cubin cubin_open(Region region);
/* The same for one of AMD's code objects, which has no `architecture`. */
Cubin cubin_open_code_object(Region region);
/* How far the tables of its header reach, which is a cubin's size among other data. */
uint64_t cubin_size(const Cubin *cubin);
/* 'a' or 'f' if the cubin was built for such a target, or else 0. */
char cubin_suffix(const Cubin *cubin);
/* The section with this number, from 0. */
CubinSection cubin_section(const Cubin *cubin, size_t index);
/* A section's bytes; none for SHT_NOBITS. */
Region cubin_content(const Cubin *cubin, CubinSection section);
/* The symbol with this number, from 0. */
CubinSymbol cubin_symbol(const Cubin *cubin, size_t index);
/* How many relocations a section holds: 0 unless it is SHT_REL or SHT_RELA. */
size_t cubin_relocation_count(CubinSection section);
/* One of them. */
CubinRelocation cubin_relocation(const Cubin *cubin, CubinSection section, size_t index);

#endif
