#include "audit/read/host.h"

#include "audit/read/elf_file.h"
#include "audit/read/names.h"
#include "base/hash.h"
#include "base/text.h"
#include "binary/offload_bundle.h"
#include "formats/deferred_unit.h"

#include <string.h>

/* x86-64's flag for a section that lies outside the 2 GiB. */
#define SECTION_IS_LARGE 0x10000000

typedef struct {
    const ElfFile *file;
    ElfSymbols symbols;
    ElfReferences references; /* in an object's code, with a hash of each target */
    LIST(Region) constants;   /* the .rodata sections */
    Object object;
} Reader;

static void read_sections(Reader *reader) {
    const ElfFile *file = reader->file;
    Object *object = &reader->object;
    LIST(Region) data = {0};
    for (size_t i = 1; i < file->section_count; i++) {
        GElf_Shdr section = elf_file_section(file, i);
        const char *name = elf_file_name(file, section);
        Region content = elf_file_content(file, section);
        bool is_large = file->header.e_machine == EM_X86_64 && section.sh_flags & SECTION_IS_LARGE;
        if (section.sh_flags & SHF_ALLOC && !is_large)
            object->loaded_bytes += section.sh_size;
        if (text_starts_with(name, ".rodata"))
            *LIST_ADD(reader->constants) = content;
        if (text_equal(name, ".nv_fatbin"))
            pieces_add_fatbins(&object->pieces, content, ROLE_LOADED);
        else if (text_equal(name, "__nv_relfatbin"))
            pieces_add_fatbins(&object->pieces, content, ROLE_RELOCATABLE);
        else if (text_equal(name, ".hip_fatbin"))
            pieces_add_bundles(&object->pieces, content);
        else if (text_starts_with(name, OFFLOAD_BUNDLE_MAGIC "hip"))
            pieces_add_bundle_section(&object->pieces, name, content);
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

/* In an object, calls to different functions are the same bytes until they are relocated. */
static void read_references(Reader *reader) {
    const ElfFile *file = reader->file;
    uint64_t own = hash_bytes(file->file.name, strlen(file->file.name));
    for (size_t i = 1; i < file->section_count; i++) {
        GElf_Shdr section = elf_file_section(file, i);
        if (section.sh_type != SHT_RELA ||
            !(elf_file_section(file, section.sh_info).sh_flags & SHF_EXECINSTR))
            continue;
        ElfRelocations relocations = elf_file_relocations(file, i);
        for (size_t r = 0; r < relocations.count; r++) {
            GElf_Rela stored = elf_file_relocation(file, relocations, r);
            ElfSymbol symbol = elf_file_symbol(file, &reader->symbols, GELF_R_SYM(stored.r_info));
            uint64_t target = symbol.binding == STB_LOCAL
                                  ? own + stored.r_info
                                  : hash_bytes(symbol.name, strlen(symbol.name));
            *LIST_ADD(reader->references) =
                (ElfReference){elf_file_place(file, section.sh_info, stored.r_offset),
                               target + (uint64_t)stored.r_addend};
        }
    }
    elf_file_sort(reader->references);
}

static uint64_t hash_function(const Reader *reader, ElfSymbol symbol) {
    Region code = elf_file_bytes(reader->file, symbol);
    if (!code.size) /* a file of debug information */
        return symbol.value;
    uint64_t hash = hash_bytes(code.bytes, code.size);
    ElfReferences all = reader->references;
    for (size_t i = elf_file_seek(all, symbol.place);
         i < all.count && all.items[i].place < symbol.place + code.size; i++)
        hash = hash * 31 + all.items[i].target;
    return hash;
}

/* In a linked file, hidden functions are local too. */
static bool is_private(const Reader *reader, ElfSymbol symbol) {
    return reader->object.stage == STAGE_OBJECT && symbol.binding == STB_LOCAL &&
           !(elf_file_section(reader->file, symbol.section).sh_flags & SHF_GROUP);
}

static void add_function(Reader *reader, ElfSymbol symbol) {
    const char *name = symbol.name;
    reader->object.is_device_link |= text_starts_with(name, "__cudaRegisterLinkedBinary");
    if (text_starts_with(name, "_Z") && strchr(name, 'I')) /* I opens template arguments */
        *LIST_ADD(reader->object.functions) =
            (HostFunction){arena_copy(name, strlen(name)), symbol.size, symbol.place,
                           hash_function(reader, symbol), is_private(reader, symbol)};
}

/* "k.cu" from the file that nvcc gave the host compiler: tmpxft_1_0-6_k.compute_90.cudafe1.cpp. */
static const char *source_of(const char *file) {
    const char *dash = text_starts_with(file, "tmpxft_") ? strchr(file, '-') : NULL;
    const char *start = dash && strchr(dash, '_') ? strchr(dash, '_') + 1 : file;
    const char *end =
        strstr(start, ".compute_") ? strstr(start, ".compute_") : strstr(start, ".cudafe1");
    return end ? arena_format("%.*s.cu", (int)(end - start), start) : arena_format("%s", start);
}

/* A linked file lists each object's local symbols, its fatbin among them, after its file's name.
 * `fatbins` has the offset of each, and the number of its name in `files`. */
static void name_sources(Pieces pieces, ElfReferences fatbins, Strings files) {
    enum { CONTAINER_HEADER = 16 };
    elf_file_sort(fatbins);
    const char *source = NULL;
    for (size_t i = 0; i < pieces.count; i++) {
        FatbinEntry *entry = &pieces.items[i].entry;
        if (!i || entry->container != pieces.items[i - 1].entry.container) {
            uint64_t start = entry->stored.offset - CONTAINER_HEADER;
            size_t at = elf_file_seek(fatbins, start);
            source = at < fatbins.count && fatbins.items[at].place == start
                         ? source_of(files.items[fatbins.items[at].target])
                         : NULL;
        }
        entry->source = entry->source ? entry->source : source;
    }
}

static void read_symbols(Reader *reader) {
    Strings files = {0};
    ElfReferences fatbins = {0};
    for (size_t i = 1; i < reader->symbols.count; i++) {
        ElfSymbol symbol = elf_file_symbol(reader->file, &reader->symbols, i);
        if (symbol.type == STT_FILE)
            *LIST_ADD(files) = symbol.name;
        else if (symbol.section && symbol.type == STT_FUNC)
            add_function(reader, symbol);
        else if (symbol.section && files.count && *files.items[files.count - 1] &&
                 text_equal(symbol.name, "fatbinData"))
            *LIST_ADD(fatbins) =
                (ElfReference){elf_file_bytes(reader->file, symbol).offset, files.count - 1};
    }
    name_sources(reader->object.pieces, fatbins, files);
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

static void read_all(const ElfFile *file, void *context) {
    Reader *reader = context;
    Object *object = &reader->object;
    reader->file = file;
    object->stage = file->header.e_type == ET_REL ? STAGE_OBJECT : STAGE_LINKED;
    object->is_for_arm = file->header.e_machine == EM_AARCH64;
    if (!file->section_count) {
        object->is_stripped = true;
        object->loaded_bytes = file->file.size;
        pieces_search(&object->pieces, file->file, ROLE_LOADED);
        return;
    }
    read_sections(reader);
    size_t table = elf_file_find(file, SHT_SYMTAB);
    object->is_stripped = !table && object->stage == STAGE_LINKED;
    reader->symbols = elf_file_symbols(file, table ? table : elf_file_find(file, SHT_DYNSYM));
    if (object->stage == STAGE_OBJECT && reader->symbols.table)
        read_references(reader);
    read_symbols(reader);
    read_registered(reader);
}

Object host_read(Region file) {
    Reader reader = {.object = {.name = file.name, .host_file = file}};
    elf_file_read(file, read_all, &reader);
    return reader.object;
}
