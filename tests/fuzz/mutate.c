/* Most edits of single bytes only break a document's syntax. So, for an input that looks like JSON,
 * every other mutation replaces one whole value: with another of the input's, or with an odd one.
 */
#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const char *const odd_values[] = {"0",
                                         "-1",
                                         "1",
                                         "64",
                                         "65536",
                                         "4294967296",
                                         "9223372036854775807",
                                         "0.00005",
                                         "99.96",
                                         "1e308",
                                         "true",
                                         "null",
                                         "[]",
                                         "{}",
                                         "[[]]",
                                         "[1, 2]",
                                         "\"\"",
                                         "\"0\"",
                                         "\"@\"",
                                         "\"\\n\"",
                                         "\"\\u00e9'\\\\\"",
                                         "\"a b\"",
                                         "\"a_b\"",
                                         "{\"\": 1}",
                                         "[{}]",
                                         "[\"a\", \"b\"]",
                                         "-9223372036854775808"};

typedef struct {
    size_t start, end;
} Span;

static bool is_one_of(uint8_t byte, const char *set) {
    return byte && strchr(set, byte);
}

/* What follows the first separator at or after `from`: a value or a key, unless that was in a
 * string. */
static Span span_after(const uint8_t *data, size_t size, size_t from) {
    while (from < size && !is_one_of(data[from], ":[{,"))
        from++;
    Span span = {from + (from < size), from + (from < size)};
    bool quoted = false;
    for (size_t depth = 0; span.end < size; span.end++) {
        uint8_t byte = data[span.end];
        if (byte == '"' && data[span.end - 1] != '\\')
            quoted = !quoted;
        else if (!quoted && !depth && is_one_of(byte, ":,]}"))
            break;
        else if (!quoted)
            depth = depth + is_one_of(byte, "[{") - is_one_of(byte, "]}");
    }
    return span;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (!size || !is_one_of(data[0], "[{") || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, room);
    Span old = span_after(data, size, (size_t)rand_r(&seed) % size);
    Span other = span_after(data, size, (size_t)rand_r(&seed) % size);
    const char *value = odd_values[(size_t)rand_r(&seed) % COUNT_OF(odd_values)];
    size_t length = strlen(value);
    if (rand_r(&seed) % 2) {
        length = other.end - other.start;
        value = arena_copy((const char *)data + other.start, length);
    }
    if (size - (old.end - old.start) + length <= room) {
        memmove(data + old.start + length, data + old.end, size - old.end);
        // NOLINTNEXTLINE(bugprone-not-null-terminated-result): the input is bytes, not a string
        memcpy(data + old.start, value, length);
        size = size - (old.end - old.start) + length;
    }
    arena_release();
    return size;
}
