/* A carrier's mangled name holds the kernel's, but for one difference. A back-reference, such as
 * S3_, counts the names before it, and the carrier's own come first. Only the whole grammar of
 * mangling could tell a back-reference from an identifier that looks like one. So each kernel has
 * two carriers, one with a name more in front: where they differ, there is a back-reference. */
#include "binary/kernel_names.h"

#include "base/buffer.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A carrier is: a start, the length of a tag, the tag, OPENING, the kernel without its _Z, CLOSING.
 */
#define START "_ZZ12instgen_nameI"
#define PLAIN_START START "iEv"
#define SHIFTED_START START "13instgen_shiftEv"
#define TAG_ENDING "_of"
#define OPENING "IXadL_Z"
#define CLOSING "EEEE9instgen_x"
/* The names of a plain carrier that precede the kernel's: instgen_name, and the tag. */
#define NAMES_IN_FRONT 2
#define DIGITS "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define BASE 36

bool kernel_names_is_carrier(const char *variable) {
    return text_starts_with(variable, START);
}

/* Reads a length and so many characters. NULL if they are not there. */
static const char *next_identifier(const char **text) {
    char *start;
    size_t length = strtoul(*text, &start, 10);
    if (!length || length > strlen(start))
        return NULL;
    *text = start + length;
    return arena_copy(start, length);
}

/* The slot of a carrier, with the kernel as it stands there. Empty unless it has this start. */
static Slot split(const char *carrier, const char *start) {
    if (!text_starts_with(carrier, start))
        return (Slot){0};
    const char *rest = carrier + strlen(start), *tag = next_identifier(&rest);
    if (!tag || !text_ends_with(tag, TAG_ENDING) || !text_starts_with(rest, OPENING))
        return (Slot){0};
    rest += strlen(OPENING);
    if (!text_ends_with(rest, CLOSING))
        return (Slot){0};
    return (Slot){arena_copy(tag, strlen(tag) - strlen(TAG_ENDING)),
                  arena_copy(rest, strlen(rest) - strlen(CLOSING))};
}

/* S_ refers to the name at place 0, S0_ to that at 1, and SA_ to that at 11. */
static void add_place(Buffer *out, unsigned long place) {
    char digits[16], *first = digits + sizeof digits;
    for (unsigned long rest = place - 1; place; place = rest /= BASE)
        *--first = DIGITS[rest % BASE];
    buffer_add_bytes(out, first, (size_t)(digits + sizeof digits - first));
}

/* The kernel's own mangled name. */
static const char *unshift(const char *plain, const char *shifted) {
    Buffer name = {0};
    buffer_add(&name, "_Z");
    for (;;) {
        size_t same = 0;
        while (plain[same] && plain[same] == shifted[same])
            same++;
        if (!plain[same])
            break;
        while (same && plain[same - 1] != 'S')
            same--;
        if (!same || !strchr(plain + same, '_') || !strchr(shifted + same, '_'))
            break;
        buffer_add_bytes(&name, plain, same);
        add_place(&name, strtoul(plain + same, NULL, BASE) + 1 - NAMES_IN_FRONT);
        plain = strchr(plain + same, '_');
        shifted = strchr(shifted + same, '_');
    }
    buffer_add(&name, plain);
    return name.text;
}

/* A carrier mangles even a kernel that is extern "C". This is its name if so, or else NULL. */
static const char *c_name(const char *encoding) {
    if (*encoding != 'N') {
        const char *name = next_identifier(&encoding);
        return *encoding == 'I' ? NULL : name;
    }
    const char *name = NULL, *next;
    for (encoding++; (next = next_identifier(&encoding));)
        name = next;
    return *encoding == 'E' ? name : NULL;
}

SlotList kernel_names_read(Strings carriers, const Map *kernels) {
    Map symbols = {0};
    Strings shifted = {0};
    for (size_t i = 0; i < carriers.count; i++) {
        Slot slot = split(carriers.items[i], SHIFTED_START);
        if (slot.symbol && map_add(&symbols, slot.symbol))
            *LIST_ADD(shifted) = slot.kernel;
    }
    SlotList slots = {0};
    for (size_t i = 0; i < carriers.count; i++) {
        Slot slot = split(carriers.items[i], PLAIN_START);
        size_t twin = slot.symbol ? map_find(&symbols, slot.symbol) : NOT_FOUND;
        if (twin >= shifted.count)
            continue;
        const char *mangled = unshift(slot.kernel, shifted.items[twin]),
                   *bare = c_name(slot.kernel);
        bool is_bare =
            bare && map_find(kernels, mangled) == NOT_FOUND && map_find(kernels, bare) != NOT_FOUND;
        *LIST_ADD(slots) = (Slot){slot.symbol, is_bare ? bare : mangled};
    }
    return slots;
}
