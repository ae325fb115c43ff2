/* Edits a compiler's object: the contents and names of sections, and the names of symbols. Every
 * number of a section or symbol stays, so relocations and groups need no change. */
#ifndef INSTGEN_BINARY_HOST_OBJECT_H
#define INSTGEN_BINARY_HOST_OBJECT_H

#include "base/buffer.h"
#include "binary/region.h"

#include <elf.h>

typedef struct {
    Elf64_Shdr header;
    const char *name;
    Region content;
    Buffer own; /* a string table's content, once it has grown */
} HostSection;

typedef struct {
    Elf64_Sym entry; /* which may be changed, but for its name */
    const char *name;
} HostSymbol;

typedef struct {
    Elf64_Ehdr header;
    LIST(HostSection) sections;
    LIST(HostSymbol) symbols;
    HostSection *section_names, *symbol_names, *symbol_table;
    HostSection *large_numbers; /* of symbols' sections; NULL in all but very large objects */
} HostObject;

/* Reads a relocatable 64-bit little-endian ELF file; NULL if it is anything else. Damage is fatal.
 */
HostObject *host_object_read(Region file);
/* The first section whose name begins with `prefix`, or NULL. */
HostSection *host_object_section(const HostObject *object, const char *prefix);
/* Gives a section another content. Symbols that reach past its end are cut to fit. */
void host_object_set_content(HostObject *object, HostSection *section, Buffer content);
/* Gives a section another name. */
void host_object_rename_section(HostObject *object, HostSection *section, const char *name);
/* Gives a symbol another name. */
void host_object_rename_symbol(HostObject *object, HostSymbol *symbol, const char *name);
/* Appends a symbol that is not local, in the section with that number. */
void host_object_add_symbol(HostObject *object, const char *name, Elf64_Sym entry,
                            uint32_t section);
/* Appends a section, and returns its number. Pointers to sections are then no longer valid. */
uint32_t host_object_add_section(HostObject *object, const char *name, Elf64_Shdr header,
                                 Buffer content);
/* The number of a symbol's section, even if that does not fit its entry; 0 if it has none. */
uint32_t host_object_section_of(const HostObject *object, size_t symbol);
/* The file, as edited. */
Buffer host_object_write(HostObject *object);

#endif
