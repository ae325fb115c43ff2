#include "binary/embed.h"

#include "base/text.h"
#include "runtime/load/slot.h"

#include <elf.h>
#include <string.h>

#if defined(__x86_64__)
#define OWN_MACHINE "x86_64"
#elif defined(__aarch64__)
#define OWN_MACHINE "aarch64"
#else
#define OWN_MACHINE "this machine"
#endif

#define ALIGNMENT 8

struct ElfMachine {
    const char *names; /* as uname and CMake toolchain files have them */
    uint16_t number;
    uint32_t distance; /* the relocation for a 64-bit distance */
    /* Control-flow protection, which the linker turns off unless every object claims it. */
    uint32_t property, features;
};

static const ElfMachine machines[] = {
    {"x86_64 amd64 AMD64", EM_X86_64, R_X86_64_PC64, 0xc0000002, 3},
    {"aarch64 arm64 ARM64", EM_AARCH64, R_AARCH64_PREL64, 0xc0000000, 7}};

enum { FATBIN = 1, SLOTS, RELOCATIONS, STACK_NOTE, PROPERTY_NOTE, SYMBOLS, NAMES, SECTIONS };
/* The symbols before the slots. */
enum { FATBIN_SYMBOL = 1, LOCAL_SYMBOLS };

typedef struct {
    const char *name;
    uint32_t type;
    uint64_t flags;
    uint32_t link, info;
    uint64_t entry_size;
} Section;

/* Tools that read device code, such as cuobjdump, look for it in .nv_fatbin. */
static const Section sections[SECTIONS] = {
    [FATBIN] = {".nv_fatbin", SHT_PROGBITS, SHF_ALLOC, 0, 0, 0},
    [SLOTS] = {".rodata", SHT_PROGBITS, SHF_ALLOC, 0, 0, 0},
    [RELOCATIONS] = {".rela.rodata", SHT_RELA, SHF_INFO_LINK, SYMBOLS, SLOTS, sizeof(Elf64_Rela)},
    [STACK_NOTE] = {".note.GNU-stack", SHT_PROGBITS, 0, 0, 0, 0},
    [PROPERTY_NOTE] = {".note.gnu.property", SHT_NOTE, SHF_ALLOC, 0, 0, 0},
    [SYMBOLS] = {".symtab", SHT_SYMTAB, 0, NAMES, LOCAL_SYMBOLS, sizeof(Elf64_Sym)},
    [NAMES] = {".strtab", SHT_STRTAB, 0, 0, 0, 0}};

const ElfMachine *embed_machine(const char *name) {
    name = name ? name : OWN_MACHINE;
    for (const ElfMachine *machine = machines; machine < machines + COUNT_OF(machines); machine++)
        if (text_index(text_split(machine->names, " "), name) != SIZE_MAX)
            return machine;
    diag_fatal(NOWHERE, "device mode is for x86_64 and aarch64, not for %s; see --machine", name);
}

/* Appends a little-endian number for each digit of `widths`, which gives its size in bytes. */
static void add_fields(Buffer *out, const char *widths, const uint64_t *values) {
    for (; *widths; widths++, values++)
        for (int byte = 0; byte < *widths - '0'; byte++)
            buffer_add_char(out, (char)(*values >> 8 * byte & 0xff));
}

#define ADD_FIELDS(out, widths, ...) add_fields(out, widths, (const uint64_t[]){__VA_ARGS__})

static void add_zeros(Buffer *out, size_t count) {
    while (count--)
        buffer_add_char(out, '\0');
}

static void align(Buffer *out) {
    add_zeros(out, -out->length % ALIGNMENT);
}

/* Appends a terminated string, and returns its offset. */
static uint64_t add_string(Buffer *out, const char *text) {
    size_t offset = out->length;
    buffer_add_bytes(out, text, strlen(text) + 1);
    return offset;
}

static void add_slot(Buffer *contents, const ElfMachine *machine, const Slot *slot,
                     bool is_exported) {
    uint64_t start = contents[SLOTS].length;
    ADD_FIELDS(&contents[SLOTS], "88", 0, INSTGEN_SLOT_FORMAT); /* an instgen_slot */
    add_string(&contents[SLOTS], slot->kernel);
    align(&contents[SLOTS]);
    ADD_FIELDS(&contents[RELOCATIONS], "888", start, ELF64_R_INFO(FATBIN_SYMBOL, machine->distance),
               0);
    ADD_FIELDS(&contents[SYMBOLS], "411288", add_string(&contents[NAMES], slot->symbol),
               ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT), is_exported ? STV_DEFAULT : STV_HIDDEN, SLOTS,
               start, contents[SLOTS].length - start);
}

static void add_property_note(Buffer *note, const ElfMachine *machine) {
    ADD_FIELDS(note, "444", sizeof ELF_NOTE_GNU, 16, NT_GNU_PROPERTY_TYPE_0);
    add_string(note, ELF_NOTE_GNU);
    ADD_FIELDS(note, "4444", machine->property, 4, machine->features, 0);
}

/* The file's header, the headers of its sections, and their contents. */
static Buffer join_sections(const ElfMachine *machine, Buffer *contents) {
    uint64_t names[SECTIONS], offset = sizeof(Elf64_Ehdr) + SECTIONS * sizeof(Elf64_Shdr);
    for (int s = 1; s < SECTIONS; s++)
        names[s] = add_string(&contents[NAMES], sections[s].name);
    Buffer file = {0};
    buffer_add(&file, ELFMAG);
    ADD_FIELDS(&file, "11118", ELFCLASS64, ELFDATA2LSB, EV_CURRENT, ELFOSABI_NONE, 0);
    ADD_FIELDS(&file, "2248884222222", ET_REL, machine->number, EV_CURRENT, 0, 0,
               sizeof(Elf64_Ehdr), 0, sizeof(Elf64_Ehdr), 0, 0, sizeof(Elf64_Shdr), SECTIONS,
               NAMES);
    add_zeros(&file, sizeof(Elf64_Shdr));
    for (int s = 1; s < SECTIONS; s++) {
        const Section *section = &sections[s];
        ADD_FIELDS(&file, "4488884488", names[s], section->type, section->flags, 0, offset,
                   contents[s].length, section->link, section->info, ALIGNMENT,
                   section->entry_size);
        align(&contents[s]);
        offset += contents[s].length;
    }
    for (int s = 1; s < SECTIONS; s++)
        buffer_add_bytes(&file, buffer_text(&contents[s]), contents[s].length);
    return file;
}

Buffer embed_object(const ElfMachine *machine, Region fatbin, const Slots *slots,
                    bool exports_slots) {
    Buffer contents[SECTIONS] = {{0}};
    buffer_add_bytes(&contents[FATBIN], fatbin.bytes, fatbin.size);
    add_string(&contents[NAMES], "");
    add_zeros(&contents[SYMBOLS], sizeof(Elf64_Sym));
    ADD_FIELDS(&contents[SYMBOLS], "411288", 0, ELF64_ST_INFO(STB_LOCAL, STT_SECTION), 0, FATBIN, 0,
               0);
    for (size_t i = 0; i < slots->slots.count; i++)
        add_slot(contents, machine, &slots->slots.items[i], exports_slots);
    add_property_note(&contents[PROPERTY_NOTE], machine);
    return join_sections(machine, contents);
}
