#include "binary/isolation.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

/* Sections that the linker keeps or drops together. */
typedef struct {
    bool has_code, has_variable;
    bool is_used;        /* by code or a table outside it */
    bool has_template;   /* in a symbol's name */
    bool has_relocation; /* so its bytes are not all of its value */
} Group;

typedef struct {
    HostObject *object;
    uint32_t *group_of; /* per section, the number of its group's section; or 0 */
    Group *groups;      /* per section */
    bool *is_handle;    /* per symbol: it is the variable whose address stands for a HIP kernel */
    Map guards;         /* of the variables that get their first value at run time */
} Isolation;

static uint32_t word_at(Region content, size_t index) {
    uint32_t word;
    memcpy(&word, region_slice(content, index * sizeof word, sizeof word, "a group").bytes,
           sizeof word);
    return word;
}

static void read_groups(Isolation *isolation) {
    const HostObject *object = isolation->object;
    for (uint32_t s = 1; s < object->sections.count; s++) {
        const HostSection *section = &object->sections.items[s];
        if (section->header.sh_type != SHT_GROUP || !(word_at(section->content, 0) & GRP_COMDAT))
            continue;
        for (size_t i = 1; i < section->content.size / sizeof(uint32_t); i++) {
            uint32_t member = word_at(section->content, i);
            if (member < object->sections.count)
                isolation->group_of[member] = s;
        }
    }
}

static uint32_t group_of_symbol(const Isolation *isolation, size_t symbol) {
    return isolation->group_of[host_object_section_of(isolation->object, symbol)];
}

static bool is_shared(const HostSymbol *symbol) {
    return ELF64_ST_BIND(symbol->entry.st_info) != STB_LOCAL;
}

/* A handle holds the address of its kernel's stub. */
static void find_handles(Isolation *isolation) {
    const HostObject *object = isolation->object;
    Map places = {0};
    for (size_t s = 1; s < object->sections.count; s++) {
        const HostSection *table = &object->sections.items[s];
        for (size_t at = 0;
             table->header.sh_type == SHT_RELA && at + sizeof(Elf64_Rela) <= table->content.size;
             at += sizeof(Elf64_Rela)) {
            Elf64_Rela relocation;
            memcpy(&relocation, table->content.bytes + at, sizeof relocation);
            size_t symbol = ELF64_R_SYM(relocation.r_info);
            if (symbol < object->symbols.count &&
                strstr(object->symbols.items[symbol].name, "__device_stub__"))
                map_add(&places, arena_format("%zu %zu", (size_t)table->header.sh_info,
                                              (size_t)relocation.r_offset));
        }
    }
    for (size_t i = 1; places.keys.count && i < object->symbols.count; i++) {
        Elf64_Sym entry = object->symbols.items[i].entry;
        isolation->is_handle[i] =
            ELF64_ST_TYPE(entry.st_info) == STT_OBJECT &&
            ELF64_ST_BIND(entry.st_info) == STB_WEAK &&
            map_find(&places, arena_format("%zu %zu", (size_t)host_object_section_of(object, i),
                                           (size_t)entry.st_value)) != NOT_FOUND;
    }
}

/* The compiler's own helpers, whose names are reserved, are alike everywhere. */
static void read_symbols(Isolation *isolation, Strings templates) {
    const HostObject *object = isolation->object;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const HostSymbol *symbol = &object->symbols.items[i];
        Group *group = &isolation->groups[group_of_symbol(isolation, i)];
        if (text_starts_with(symbol->name, "_ZGV"))
            map_add(&isolation->guards, symbol->name + strlen("_ZGV"));
        if (!is_shared(symbol) || group == isolation->groups)
            continue;
        bool is_code = ELF64_ST_TYPE(symbol->entry.st_info) == STT_FUNC ||
                       isolation->is_handle[i] ||
                       text_starts_with_any(symbol->name, "_ZTV _ZTT _ZTC");
        group->has_code |= is_code && !text_starts_with(symbol->name, "__");
        group->has_variable |= !is_code;
        for (size_t t = 0; t < templates.count && !group->has_template; t++)
            group->has_template = strstr(symbol->name, templates.items[t]) != NULL;
    }
}

/* A slot is data outside any group, so it is no use in this sense. */
static void read_relocations(Isolation *isolation, const HostSection *table) {
    const HostObject *object = isolation->object;
    uint32_t from = table->header.sh_info;
    if (from >= object->sections.count)
        return;
    uint64_t flags = object->sections.items[from].header.sh_flags;
    isolation->groups[isolation->group_of[from]].has_relocation = true;
    if (!(flags & SHF_ALLOC) || !((flags & SHF_EXECINSTR) || isolation->group_of[from]))
        return;
    for (size_t at = 0; at + sizeof(Elf64_Rela) <= table->content.size; at += sizeof(Elf64_Rela)) {
        Elf64_Rela relocation;
        memcpy(&relocation, table->content.bytes + at, sizeof relocation);
        size_t symbol = ELF64_R_SYM(relocation.r_info);
        uint32_t to = symbol < object->symbols.count ? group_of_symbol(isolation, symbol) : 0;
        isolation->groups[to].is_used |= to != isolation->group_of[from];
    }
}

static void rename_symbol(HostObject *object, size_t number, const char *suffix) {
    HostSymbol *symbol = &object->symbols.items[number];
    host_object_rename_symbol(object, symbol, arena_format("%s%s", symbol->name, suffix));
    if (is_shared(symbol))
        symbol->entry.st_other = (unsigned char)((symbol->entry.st_other & ~3) | STV_HIDDEN);
}

/* Objects that agree on the value have one group, and so one definition of the symbol in it. */
static void add_value_check(HostObject *object, size_t number) {
    HostSymbol variable = object->symbols.items[number];
    const HostSection *home = &object->sections.items[host_object_section_of(object, number)];
    size_t size = variable.entry.st_size;
    const void *bytes =
        home->header.sh_type == SHT_NOBITS
            ? NULL
            : region_slice(home->content, variable.entry.st_value, size, "a variable").bytes;
    size_t length = bytes ? size : 0;
    while (length && !((const char *)bytes)[length - 1])
        length--;
    uint32_t words[] = {GRP_COMDAT, (uint32_t)object->sections.count + 1};
    Buffer members = {0};
    buffer_add_bytes(&members, words, sizeof words);
    host_object_add_section(
        object, ".group",
        (Elf64_Shdr){.sh_type = SHT_GROUP,
                     .sh_link = (uint32_t)(object->symbol_table - object->sections.items),
                     .sh_info = (uint32_t)object->symbols.count,
                     .sh_addralign = sizeof(uint32_t),
                     .sh_entsize = sizeof(uint32_t)},
        members);
    uint32_t section = host_object_add_section(
        object, ".rodata.instgen",
        (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_GROUP, .sh_addralign = 1},
        (Buffer){0});
    Elf64_Sym mark = {.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE), .st_other = STV_HIDDEN};
    host_object_add_symbol(
        object,
        arena_format("instgen.value.%s.%s", variable.name, hash_hex(length ? bytes : "", length)),
        mark, section);
    host_object_add_symbol(object,
                           arena_format("instgen.units_disagree_on_the_value_of.%s", variable.name),
                           mark, section);
}

/* Whether it is a variable of the source, whose bytes in the object are all of its first value. */
static bool has_constant_value(const Isolation *isolation, const Group *group, const char *name) {
    return !group->has_code && !group->has_relocation && text_starts_with(name, "_Z") &&
           !text_starts_with_any(name, "_ZT _ZG") &&
           map_find(&isolation->guards, name + strlen("_Z")) == NOT_FOUND;
}

static bool is_renamed(const Isolation *isolation, uint32_t group) {
    return group && isolation->groups[group].has_code && !isolation->groups[group].has_variable;
}

void isolation_apply(HostObject *object, const char *suffix, Strings templates) {
    size_t sections = object->sections.count, symbols = object->symbols.count;
    Isolation isolation = {.object = object,
                           .group_of = NEW(uint32_t, sections),
                           .groups = NEW(Group, sections),
                           .is_handle = NEW(bool, symbols)};
    read_groups(&isolation);
    find_handles(&isolation);
    read_symbols(&isolation, templates);
    bool *is_signature = NEW(bool, symbols);
    for (uint32_t s = 1; s < sections; s++) {
        const HostSection *section = &object->sections.items[s];
        if (section->header.sh_type == SHT_RELA)
            read_relocations(&isolation, section);
        if (is_renamed(&isolation, s) && section->header.sh_info < symbols)
            is_signature[section->header.sh_info] = true;
    }
    for (size_t i = 1; i < symbols; i++) {
        HostSymbol symbol = object->symbols.items[i];
        uint32_t number = is_shared(&symbol) ? group_of_symbol(&isolation, i) : 0;
        const Group *group = &isolation.groups[number];
        bool is_handle = isolation.is_handle[i]; /* which Clang may leave outside any group */
        if (is_handle ||
            (is_renamed(&isolation, number) && (group->has_template || !group->is_used)))
            host_object_add_symbol(object, symbol.name, symbol.entry,
                                   host_object_section_of(object, i));
        if (is_handle || is_renamed(&isolation, number) || is_signature[i])
            rename_symbol(object, i, suffix);
        else if (number && has_constant_value(&isolation, group, symbol.name))
            add_value_check(object, i);
    }
}
