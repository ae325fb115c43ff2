#include "toolchain/gfx.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define LAST_NUMBER 0xFFFF

/* Reads a name whose last one or two digits may be x. Returns the rest of the text, or NULL. */
static const char *read_family(const char *text, GfxRange *range) {
    if (!text_starts_with(text, "gfx"))
        return NULL;
    text += strlen("gfx");
    size_t digits = strspn(text, "0123456789abcdef"), open = strspn(text + digits, "x");
    size_t length = digits + open;
    if (length < 3 || length > 4 || open > 2 || strspn(text, "0123456789") < length - 2 ||
        *text == '0')
        return NULL;
    range->low = (int)strtol(arena_copy(text, digits), NULL, 16) << (4 * open);
    range->high = range->low + (1 << (4 * open)) - 1;
    return text + length;
}

int gfx_number(const char *target) {
    GfxRange range;
    const char *rest = read_family(target, &range);
    if (!rest || range.low != range.high)
        return 0;
    while (text_starts_with_any(rest, ":xnack+ :xnack- :sramecc+ :sramecc-"))
        rest = strpbrk(rest, "+-") + 1;
    return *rest ? 0 : range.low;
}

const char *gfx_name(int number) {
    return arena_format("gfx%x", (unsigned)number);
}

bool gfx_read_range(const char *text, GfxRange *range) {
    const char *rest = read_family(text, range);
    if (!rest || !*rest)
        return rest != NULL;
    GfxRange last = {.high = LAST_NUMBER};
    rest = *rest == '+' ? rest + 1 : *rest == '-' ? read_family(rest + 1, &last) : NULL;
    range->high = last.high;
    return rest && !*rest;
}
