#include "binary/slots.h"

#include "base/text.h"
#include "binary/cubin.h"
#include "binary/fatbin.h"

#include <stdlib.h>
#include <string.h>

/* How every slot's symbol ends: this, and so many hexadecimal digits. */
#define SLOT_INFIX "_i_"
#define SLOT_DIGITS 16
/* In a cubin symbol's st_other. */
#define MANAGED 4

/* The reading of one image. */
typedef struct {
    Slots found;
    Map kernels;
    Strings carriers; /* see kernel_names.h */
} Reading;

/* In a unit that release 0.1 generated, a slot is a variable that holds its kernel's address. */
static bool is_slot(const char *name) {
    size_t length = strlen(name), tail = strlen(SLOT_INFIX) + SLOT_DIGITS;
    return length > tail && text_starts_with(name + length - tail, SLOT_INFIX) &&
           strspn(name + length - SLOT_DIGITS, "0123456789abcdef") == SLOT_DIGITS;
}

static const char *copy(const char *name) {
    return arena_copy(name, strlen(name));
}

static void add_slot(Reading *reading, const char *symbol, const char *kernel) {
    *LIST_ADD(reading->found.slots) = (Slot){copy(symbol), copy(kernel)};
}

/* Leaves out the compiler's own variables, and those inside a function, which no host code can
 * name. A single zero byte with internal linkage is as a rule an empty constant, such as
 * cuda::std::ranges::begin. An image does not say which other variables are const. */
static void add_variable(Reading *reading, const char *name, bool may_be_empty) {
    bool is_empty = may_be_empty && strstr(name, "_INTERNAL_");
    if (kernel_names_is_carrier(name))
        *LIST_ADD(reading->carriers) = copy(name);
    else if (!is_empty && !strchr("$.", *name) && !text_starts_with(name, "__") &&
             !text_starts_with(name, "_ZZ") && !text_starts_with(name, "_ZT") &&
             !text_starts_with(name, "_ZG"))
        map_add(&reading->found.variables, copy(name));
}

static void read_cubin_variable(Reading *reading, const Cubin *cubin, size_t index) {
    CubinSymbol symbol = cubin_symbol(cubin, index);
    CubinSection section = cubin_section(cubin, symbol.section);
    uint64_t other =
        region_number(cubin->symbols, index * sizeof(Elf64_Sym) + offsetof(Elf64_Sym, st_other), 1);
    bool is_zeroed = text_equal(section.name, ".nv.global");
    if (is_zeroed || text_is_among(section.name, " .nv.global.init .nv.constant3 "))
        add_variable(
            reading, symbol.name,
            symbol.size == 1 && !(other & MANAGED) &&
                (is_zeroed || !region_number(cubin_content(cubin, section), symbol.value, 1)));
}

static const char *place_key(size_t section, uint64_t offset) {
    return arena_format("%zu+%llu", section, (unsigned long long)offset);
}

static void read_cubin(Reading *reading, Region region) {
    Cubin cubin = cubin_open(region);
    Map places = {0};
    Strings symbols = {0};
    for (size_t i = 0; i < cubin.symbol_count; i++) {
        CubinSymbol symbol = cubin_symbol(&cubin, i);
        if (symbol.is_kernel)
            map_add(&reading->kernels, copy(symbol.name));
        if (symbol.type != STT_OBJECT || !symbol.section)
            continue;
        if (!is_slot(symbol.name))
            read_cubin_variable(reading, &cubin, i);
        else if (map_add(&places, place_key(symbol.section, symbol.value)))
            *LIST_ADD(symbols) = symbol.name;
    }
    for (size_t s = 0; s < cubin.section_count; s++) {
        CubinSection section = cubin_section(&cubin, s);
        size_t count = cubin_relocation_count(section);
        for (size_t r = 0; text_ends_with(section.name, ".nv.global.init") && r < count; r++) {
            CubinRelocation relocation = cubin_relocation(&cubin, section, r);
            size_t slot = map_find(&places, place_key(section.info, relocation.offset));
            if (slot < symbols.count)
                add_slot(reading, symbols.items[slot],
                         cubin_symbol(&cubin, relocation.symbol).name);
        }
    }
}

/* The first word that is neither a directive nor a number, or NULL. */
static const char *declared_name(Strings words) {
    for (size_t i = 0; i < words.count; i++)
        if (!strchr(".0123456789", *words.items[i]))
            return words.items[i];
    return NULL;
}

static bool has_word(Strings words, const char *word) {
    return text_index(words, word) != SIZE_MAX;
}

/* [.visible] .entry NAME(
 * [.visible] (.global | .const) [.attribute(.managed)] .align N .TYPE NAME[[N]] [= VALUE]; */
static void read_ptx_line(Reading *reading, const char *line) {
    const char *value = strchr(line, '=');
    Strings words = text_split(value ? arena_copy(line, (size_t)(value - line)) : line, " \t\r;(");
    const char *declarator = declared_name(words);
    if (!declarator || has_word(words, ".extern"))
        return;
    const char *name = arena_copy(declarator, strcspn(declarator, "["));
    bool managed = has_word(words, ".managed)");
    if (has_word(words, ".entry")) {
        map_add(&reading->kernels, name);
    } else if (value && is_slot(name)) {
        value += strspn(value, "= \t");
        add_slot(reading, name, arena_copy(value, strcspn(value, " ;")));
    } else if (has_word(words, ".global") || has_word(words, ".const")) {
        add_variable(reading, name,
                     has_word(words, ".b8") && text_ends_with(declarator, "[1]") && !managed &&
                         !value);
    }
}

/* Only a directive at the start of a line is outside every function. */
static void read_ptx(Reading *reading, Region region) {
    const char *end = (const char *)region.bytes + region.size;
    for (const char *line = (const char *)region.bytes; line < end;) {
        const char *stop = memchr(line, '\n', (size_t)(end - line));
        if (*line == '.')
            read_ptx_line(reading, arena_copy(line, (size_t)((stop ? stop : end) - line)));
        line = stop ? stop + 1 : end;
    }
}

static int compare_slots(const void *a, const void *b) {
    return strcmp(((const Slot *)a)->symbol, ((const Slot *)b)->symbol);
}

/* Adds the slots that the carriers name, and sorts them. */
static void finish_slots(const char *file, Reading *reading) {
    SlotList *slots = &reading->found.slots;
    SlotList named = kernel_names_read(reading->carriers, &reading->kernels);
    for (size_t i = 0; i < named.count; i++)
        *LIST_ADD(*slots) = named.items[i];
    for (size_t i = 0; i < slots->count; i++)
        if (map_find(&reading->kernels, slots->items[i].kernel) == NOT_FOUND)
            diag_fatal(NOWHERE, "%s: a row names %s, which is no __global__ function defined there",
                       file, slots->items[i].kernel);
    if (slots->count)
        qsort(slots->items, slots->count, sizeof(Slot), compare_slots);
}

/* A kernel is looked up by one name, whichever image the driver takes. */
static void check_agreement(const char *file, const Slots *first, const Slots *other) {
    if (first->slots.count != other->slots.count)
        diag_fatal(NOWHERE, "%s: its images hold different rows", file);
    for (size_t i = 0; i < first->slots.count; i++) {
        const Slot *a = &first->slots.items[i], *b = &other->slots.items[i];
        if (!text_equal(a->symbol, b->symbol) || !text_equal(a->kernel, b->kernel))
            diag_fatal(NOWHERE,
                       "%s: a row is the kernel %s on one architecture and %s on another; a "
                       "template argument or parameter type must not depend on __CUDA_ARCH__",
                       file, a->kernel, b->kernel);
    }
}

Slots slots_read(Region fatbin) {
    if (!fatbin_is(fatbin))
        diag_fatal(NOWHERE, "%s is no fatbin; compile the unit with nvcc -fatbin -c", fatbin.name);
    FatbinEntries entries = fatbin_entries(fatbin);
    Slots all = {0};
    Buffer scratch = {0};
    bool only_checks = false; /* see device_unit.cu */
    for (size_t i = 0; i < entries.count; i++) {
        const FatbinEntry *entry = &entries.items[i];
        Reading reading = {.found.variables = all.variables};
        if (entry->kind == FATBIN_CUBIN)
            read_cubin(&reading, fatbin_unpack(entry, &scratch));
        else if (entry->kind == FATBIN_PTX)
            read_ptx(&reading, fatbin_unpack(entry, &scratch));
        else
            diag_fatal(NOWHERE,
                       "%s holds code that needs a device link, as from -dlto; use --mode objects",
                       fatbin.name);
        finish_slots(fatbin.name, &reading);
        if (i)
            check_agreement(fatbin.name, &all, &reading.found);
        all = reading.found;
        only_checks = map_find(&reading.kernels, "instgen_only_checks") != NOT_FOUND;
    }
    if (!all.slots.count && !only_checks)
        diag_fatal(NOWHERE, "%s holds no rows; its source must be a unit of --mode device",
                   fatbin.name);
    return all;
}
