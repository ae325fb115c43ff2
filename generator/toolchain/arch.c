#include "toolchain/arch.h"

#include "base/text.h"
#include "runtime/load/image_runs.h"
#include "toolchain/gfx.h"

#include <stdlib.h>
#include <string.h>

const char *arch_read(const char *text, Arch *arch) {
    size_t digits = strspn(text, "0123456789");
    if (digits < 2 || digits > 3 || *text == '0')
        return NULL;
    arch->number = (int)strtol(text, NULL, 10);
    text += digits;
    arch->suffix = (char)(*text == 'a' || *text == 'f' ? *text++ : 0);
    return text;
}

static int compare(Arch a, Arch b) {
    return a.number != b.number ? a.number - b.number : strcmp(arch_name(a), arch_name(b));
}

static bool read_item(const char *item, Arch *arch) {
    *arch = (Arch){.number = gfx_number(item), .real = true};
    if (arch->number) {
        arch->gfx = item;
        return true;
    }
    const char *rest = arch_read(item + (text_starts_with(item, "sm_") ? 3 : 0), arch);
    if (!rest)
        return false;
    arch->real = !*rest || text_equal(rest, "-real");
    arch->ptx = !*rest || text_equal(rest, "-virtual");
    return arch->real || arch->ptx;
}

bool arch_add(Archs *list, const char *item) {
    Arch arch;
    if (!read_item(item, &arch))
        return false;
    size_t place = 0;
    while (place < list->count && compare(list->items[place], arch) < 0)
        place++;
    if (place < list->count && compare(list->items[place], arch) == 0) {
        list->items[place].real |= arch.real;
        list->items[place].ptx |= arch.ptx;
        return true;
    }
    if (list->count == MAX_ARCHITECTURES)
        diag_fatal(NOWHERE, "there are more architectures than the limit of %d", MAX_ARCHITECTURES);
    for (Arch *slot = LIST_ADD(*list); slot > list->items + place; slot--)
        slot[0] = slot[-1];
    list->items[place] = arch;
    return true;
}

uint64_t arch_all(Archs list) {
    return list.count == MAX_ARCHITECTURES ? UINT64_MAX : (UINT64_C(1) << list.count) - 1;
}

Archs arch_subset(Archs list, uint64_t set) {
    Archs subset = {0};
    for (size_t i = 0; i < list.count; i++)
        if (set >> i & 1)
            *LIST_ADD(subset) = list.items[i];
    return subset;
}

bool arch_runs_on(Archs list, int capability) {
    for (size_t i = 0; i < list.count; i++) {
        Arch arch = list.items[i];
        instgen_image image = {arch.number, arch.suffix, arch.real, arch.ptx};
        if (arch.gfx ? arch.number == capability : instgen_image_runs(&image, capability))
            return true;
    }
    return false;
}

bool arch_equal(Archs a, Archs b) {
    return text_equal(text_join(arch_spellings(a), " "), text_join(arch_spellings(b), " "));
}

const char *arch_name(Arch arch) {
    return arch.gfx ? arch.gfx : arena_format("%d%.1s", arch.number, &arch.suffix);
}

const char *arch_full_name(Arch arch) {
    return arch.gfx ? arch.gfx : arena_format("sm_%s", arch_name(arch));
}

Strings arch_offload_flags(Archs list) {
    Strings flags = {0};
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].gfx)
            *LIST_ADD(flags) = arena_format("--offload-arch=%s", list.items[i].gfx);
    return flags;
}

Strings arch_spellings(Archs list) {
    Strings spellings = {0};
    for (size_t i = 0; i < list.count; i++) {
        Arch arch = list.items[i];
        const char *form = arch.gfx ? "" : !arch.ptx ? "-real" : !arch.real ? "-virtual" : "";
        *LIST_ADD(spellings) = arena_format("%s%s", arch_name(arch), form);
    }
    return spellings;
}
