#include "formats/lz4_block.h"

#include <string.h>

enum {
    SHORTEST_MATCH = 4,
    FARTHEST_MATCH = 65535,
    LAST_LITERALS = 5, /* the format ends every block with this many */
    LAST_MATCH = 12,   /* and starts no match so near the end */
    LONG_LENGTH = 15,  /* in a token: more bytes of the length follow */
    HASH_BITS = 16,
    TRIES = 48 /* earlier places that are compared with each new one */
};

typedef struct {
    const char *bytes;
    size_t size;
    size_t *newest;  /* per hash: a place + 1, or 0 */
    size_t *earlier; /* per place in the window: the one before it with the same hash + 1, or 0 */
    size_t indexed;  /* the places before this are in the chains */
} Matcher;

typedef struct {
    size_t length, distance;
} Repeat;

static uint32_t hash_at(const Matcher *matcher, size_t at) {
    uint32_t word = 0;
    for (size_t i = 0; i < SHORTEST_MATCH; i++)
        word = word << 8 | (unsigned char)matcher->bytes[at + i];
    return word * 2654435761U >> (32 - HASH_BITS);
}

static Repeat longest_repeat(Matcher *matcher, size_t at) {
    Repeat best = {0};
    if (at + LAST_MATCH > matcher->size)
        return best;
    for (; matcher->indexed < at; matcher->indexed++) {
        size_t *newest = &matcher->newest[hash_at(matcher, matcher->indexed)];
        matcher->earlier[matcher->indexed & FARTHEST_MATCH] = *newest;
        *newest = matcher->indexed + 1;
    }
    const char *bytes = matcher->bytes;
    size_t next = matcher->newest[hash_at(matcher, at)], limit = matcher->size - LAST_LITERALS - at;
    for (int tries = TRIES; tries && next && at - (next - 1) <= FARTHEST_MATCH; tries--) {
        size_t from = next - 1, length = 0;
        if (bytes[from + best.length] == bytes[at + best.length])
            while (length < limit && bytes[from + length] == bytes[at + length])
                length++;
        if (length > best.length)
            best = (Repeat){length, at - from};
        next = matcher->earlier[from & FARTHEST_MATCH];
    }
    return best;
}

static size_t nibble(size_t length) {
    return length < LONG_LENGTH ? length : LONG_LENGTH;
}

static void add_long_length(Buffer *out, size_t length) {
    if (length < LONG_LENGTH)
        return;
    for (length -= LONG_LENGTH; length >= 255; length -= 255)
        buffer_add_char(out, (char)255);
    buffer_add_char(out, (char)length);
}

static void add_sequence(Buffer *out, const char *literals, size_t count, Repeat repeat) {
    size_t extra = repeat.length ? repeat.length - SHORTEST_MATCH : 0;
    buffer_add_char(out, (char)(nibble(count) << 4 | nibble(extra)));
    add_long_length(out, count);
    buffer_add_bytes(out, literals, count);
    if (!repeat.length)
        return;
    buffer_add_char(out, (char)(repeat.distance & 255));
    buffer_add_char(out, (char)(repeat.distance >> 8));
    add_long_length(out, extra);
}

void lz4_block_write(Buffer *out, const char *bytes, size_t size) {
    Matcher matcher = {bytes, size, NEW(size_t, (size_t)1 << HASH_BITS),
                       NEW(size_t, FARTHEST_MATCH + 1), 0};
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        Repeat repeat = longest_repeat(&matcher, at);
        if (repeat.length < SHORTEST_MATCH ||
            longest_repeat(&matcher, at + 1).length > repeat.length) {
            at++;
            continue;
        }
        add_sequence(out, bytes + written, at - written, repeat);
        written = at += repeat.length;
    }
    add_sequence(out, bytes + written, size - written, (Repeat){0});
}
