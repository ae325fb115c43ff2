#include "binary/host_object.h"

#include "base/text.h"

#define LARGEST_ALIGNMENT ((uint64_t)1 << 16)

static void read_into(void *fields, Region file, uint64_t at, size_t size, const char *what) {
    memcpy(fields, region_slice(file, at, size, what).bytes, size);
}

static HostSection *section_at(HostObject *object, Region file, uint64_t index) {
    if (index >= object->sections.count)
        region_fail(file, 0, "damaged: it refers to a section that it does not have");
    return &object->sections.items[index];
}

/* Numbers that do not fit the file's header are in that of section 0. */
static void read_sections(HostObject *object, Region file) {
    const Elf64_Ehdr *header = &object->header;
    Elf64_Shdr first;
    read_into(&first, file, header->e_shoff, sizeof first, "a section's header");
    for (uint64_t i = 0; i < (header->e_shnum ? header->e_shnum : first.sh_size); i++) {
        HostSection *section = LIST_ADD(object->sections);
        const Elf64_Shdr *own = &section->header;
        read_into(&section->header, file, header->e_shoff + (i * sizeof first), sizeof first,
                  "a section's header");
        if (i && own->sh_type != SHT_NOBITS)
            section->content = region_slice(file, own->sh_offset, own->sh_size, "a section");
    }
    object->section_names = section_at(
        object, file, header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx);
    for (size_t i = 0; i < object->sections.count; i++) {
        HostSection *section = &object->sections.items[i];
        section->name = region_string(object->section_names->content, section->header.sh_name);
        if (section->header.sh_type == SHT_SYMTAB)
            object->symbol_table = section;
        if (section->header.sh_type == SHT_SYMTAB_SHNDX)
            object->large_numbers = section;
    }
}

static void read_symbols(HostObject *object, Region file) {
    Region table = object->symbol_table->content;
    object->symbol_names = section_at(object, file, object->symbol_table->header.sh_link);
    for (size_t at = 0; at < table.size; at += sizeof(Elf64_Sym)) {
        HostSymbol *symbol = LIST_ADD(object->symbols);
        read_into(&symbol->entry, table, at, sizeof symbol->entry, "a symbol");
        symbol->name = region_string(object->symbol_names->content, symbol->entry.st_name);
    }
}

HostObject *host_object_read(Region file) {
    HostObject *object = NEW(HostObject, 1);
    const Elf64_Ehdr *header = &object->header;
    if (!region_starts_with(file, ELFMAG) || file.size < sizeof *header)
        return NULL;
    memcpy(&object->header, file.bytes, sizeof *header);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_type != ET_REL || header->e_phnum)
        return NULL;
    read_sections(object, file);
    if (object->symbol_table)
        read_symbols(object, file);
    return object;
}

HostSection *host_object_section(const HostObject *object, const char *prefix) {
    for (size_t i = 0; i < object->sections.count; i++)
        if (text_starts_with(object->sections.items[i].name, prefix))
            return &object->sections.items[i];
    return NULL;
}

static void replace_content(HostSection *section, Buffer content) {
    section->content =
        (Region){.bytes = (const unsigned char *)buffer_text(&content), .size = content.length};
    section->header.sh_size = content.length;
}

void host_object_set_content(HostObject *object, HostSection *section, Buffer content) {
    replace_content(section, content);
    size_t index = (size_t)(section - object->sections.items);
    for (size_t i = 0; i < object->symbols.count; i++) {
        Elf64_Sym *entry = &object->symbols.items[i].entry;
        if (entry->st_shndx == index && entry->st_value + entry->st_size > content.length)
            entry->st_size =
                entry->st_value < content.length ? content.length - entry->st_value : 0;
    }
}

/* Appends to a table, and returns the offset. */
static uint32_t append(HostSection *table, const void *bytes, size_t size) {
    if (!table->own.length)
        buffer_add_bytes(&table->own, table->content.bytes, table->content.size);
    size_t offset = table->own.length;
    buffer_add_bytes(&table->own, bytes, size);
    replace_content(table, table->own);
    return (uint32_t)offset;
}

static uint32_t add_name(HostSection *table, const char *name) {
    return append(table, name, strlen(name) + 1);
}

void host_object_rename_section(HostObject *object, HostSection *section, const char *name) {
    section->header.sh_name = add_name(object->section_names, name);
    section->name = name;
}

void host_object_rename_symbol(HostObject *object, HostSymbol *symbol, const char *name) {
    symbol->entry.st_name = add_name(object->symbol_names, name);
    symbol->name = name;
}

uint32_t host_object_section_of(const HostObject *object, size_t symbol) {
    uint32_t number = object->symbols.items[symbol].entry.st_shndx;
    if (number == SHN_XINDEX && object->large_numbers)
        read_into(&number, object->large_numbers->content, symbol * sizeof number, sizeof number,
                  "a section's number");
    else if (number >= SHN_LORESERVE)
        return 0;
    return number < object->sections.count ? number : 0;
}

uint32_t host_object_add_section(HostObject *object, const char *name, Elf64_Shdr header,
                                 Buffer content) {
    HostSection **known[] = {&object->section_names, &object->symbol_names, &object->symbol_table,
                             &object->large_numbers};
    size_t numbers[COUNT_OF(known)];
    for (size_t i = 0; i < COUNT_OF(known); i++)
        numbers[i] = *known[i] ? (size_t)(*known[i] - object->sections.items) : 0;
    HostSection *section = LIST_ADD(object->sections);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        *known[i] = numbers[i] ? &object->sections.items[numbers[i]] : NULL;
    section->header = header;
    replace_content(section, content);
    host_object_rename_section(object, section, name);
    size_t count = object->sections.count;
    object->header.e_shnum = count < SHN_LORESERVE ? (Elf64_Half)count : 0;
    object->sections.items[0].header.sh_size = count < SHN_LORESERVE ? 0 : count;
    return (uint32_t)count - 1;
}

static void add_large_numbers(HostObject *object) {
    Buffer zeros = {0};
    buffer_add_bytes(&zeros, NEW(uint32_t, object->symbols.count),
                     object->symbols.count * sizeof(uint32_t));
    Elf64_Shdr header = {.sh_type = SHT_SYMTAB_SHNDX,
                         .sh_link = (uint32_t)(object->symbol_table - object->sections.items),
                         .sh_addralign = sizeof(uint32_t),
                         .sh_entsize = sizeof(uint32_t)};
    uint32_t number = host_object_add_section(object, ".symtab_shndx", header, zeros);
    object->large_numbers = &object->sections.items[number];
}

void host_object_add_symbol(HostObject *object, const char *name, Elf64_Sym entry,
                            uint32_t section) {
    uint32_t large = section < SHN_LORESERVE ? 0 : section;
    if (large && !object->large_numbers)
        add_large_numbers(object);
    if (object->large_numbers)
        append(object->large_numbers, &large, sizeof large);
    HostSymbol *symbol = LIST_ADD(object->symbols);
    symbol->entry = entry;
    symbol->entry.st_shndx = large ? SHN_XINDEX : (Elf64_Half)section;
    host_object_rename_symbol(object, symbol, name);
}

static void align(Buffer *file, uint64_t alignment) {
    while (alignment && alignment <= LARGEST_ALIGNMENT && file->length % alignment)
        buffer_add_char(file, '\0');
}

Buffer host_object_write(HostObject *object) {
    Buffer symbols = {0}, file = {0};
    for (size_t i = 0; i < object->symbols.count; i++)
        buffer_add_bytes(&symbols, &object->symbols.items[i].entry, sizeof(Elf64_Sym));
    if (object->symbol_table)
        replace_content(object->symbol_table, symbols);
    buffer_add_bytes(&file, &object->header, sizeof object->header);
    for (size_t i = 1; i < object->sections.count; i++) {
        HostSection *section = &object->sections.items[i];
        align(&file, section->header.sh_addralign);
        section->header.sh_offset = file.length;
        if (section->content.size)
            buffer_add_bytes(&file, section->content.bytes, section->content.size);
    }
    align(&file, sizeof(uint64_t));
    object->header.e_shoff = file.length;
    memcpy(file.text, &object->header, sizeof object->header);
    for (size_t i = 0; i < object->sections.count; i++)
        buffer_add_bytes(&file, &object->sections.items[i].header, sizeof(Elf64_Shdr));
    return file;
}
