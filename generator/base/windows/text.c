/* What glibc does with bytes and text, for Windows. */
#include "base/text.h"
#include "base/os.h"
#include "base/windows/gnu.h"

#include <stdlib.h>
#include <string.h>

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++)
        if (memcmp((const char *)bytes + at, part, part_size) == 0)
            return (char *)bytes + at;
    return NULL;
}

typedef struct {
    int (*compare)(const void *left, const void *right, void *context);
    void *context;
} Order;

static int compare_by(void *context, const void *left, const void *right) {
    const Order *order = context;
    return order->compare(left, right, order->context);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *left, const void *right, void *context), void *context) {
    qsort_s(items, count, size, compare_by, &(Order){compare, context});
}

/* What follows the pattern's first element, which is no `*`, if that matches `c`; else NULL. */
static const char *match_one(const char *pattern, char c) {
    const char *set = pattern + 1;
    bool is_negated = *pattern == '[' && (*set == '!' || *set == '^'), is_member = false;
    set += is_negated;
    const char *end = *pattern == '[' && *set ? strchr(set + 1, ']') : NULL;
    if (!end) {
        bool is_escaped = *pattern == '\\' && pattern[1];
        return *pattern == '?' || pattern[is_escaped] == c ? pattern + is_escaped + 1 : NULL;
    }
    while (set < end) {
        size_t last = set[1] == '-' && set + 2 < end ? 2 : 0;
        is_member |= c >= *set && c <= set[last];
        set += last + 1;
    }
    return is_member != is_negated ? end + 1 : NULL;
}

bool os_name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        const char *rest;
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if ((rest = match_one(pattern, *name))) {
            pattern = rest;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* Text as units of 1, 2 or 4 bytes. */
typedef struct {
    const unsigned char *at, *end;
    size_t width;
    bool is_big_endian;
} Units;

enum { NOT_VALID = 0x110000, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALVES_END = 0xe000 };

static uint32_t next_unit(Units *units) {
    if ((size_t)(units->end - units->at) < units->width)
        return NOT_VALID;
    uint32_t unit = 0;
    for (size_t i = 0; i < units->width; i++)
        unit = unit << 8 | units->at[units->is_big_endian ? i : units->width - 1 - i];
    units->at += units->width;
    return unit;
}

/* How many bytes follow the first in UTF-8. */
static int tail_of(uint32_t point) {
    return (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
}

static uint32_t next_point(Units *units) {
    uint32_t point = next_unit(units);
    if (units->width == 2 && point >= HIGH_HALF && point < LOW_HALF) {
        uint32_t low = next_unit(units) - LOW_HALF;
        return low < 0x400 ? 0x10000 + ((point - HIGH_HALF) << 10) + low : NOT_VALID;
    }
    if (units->width > 1 || point < 0x80)
        return point;
    if (point < 0xc0 || point >= 0xf8)
        return NOT_VALID;
    int tail = 1 + (point >= 0xe0) + (point >= 0xf0);
    point &= 0x3fU >> tail;
    for (int i = 0; i < tail; i++) {
        uint32_t bits = next_unit(units) - 0x80;
        if (bits >= 0x40)
            return NOT_VALID;
        point = point << 6 | bits;
    }
    return tail_of(point) == tail ? point : NOT_VALID;
}

int os_decode(const char *encoding, const char *bytes, size_t length, Buffer *text, size_t *used) {
    const unsigned char *start = (const unsigned char *)bytes;
    Units units = {start, start + length, strtoul(encoding + strlen("UTF-"), NULL, 10) / 8,
                   text_ends_with(encoding, "BE")};
    buffer_add(text, "");
    for (;;) {
        *used = (size_t)(units.at - start);
        uint32_t point = next_point(&units);
        if (point >= NOT_VALID || (point >= HIGH_HALF && point < HALVES_END))
            return 0;
        int tail = tail_of(point);
        char spelt[4] = {(char)((tail ? 0xff80U >> tail : 0) | point >> 6 * tail)};
        for (int i = 1; i <= tail; i++)
            spelt[i] = (char)(0x80 | (point >> 6 * (tail - i) & 0x3f));
        buffer_add_bytes(text, spelt, (size_t)tail + 1);
    }
}
