#include "base/text.h"

#include "base/buffer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LONGEST_LIST 24
#define LONGEST_SUGGESTION 80

bool text_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_starts_with_any(const char *text, const char *prefixes) {
    Strings list = text_split(prefixes, " ");
    for (size_t i = 0; i < list.count; i++)
        if (text_starts_with(text, list.items[i]))
            return true;
    return false;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && text_equal(text + length - tail, suffix);
}

bool text_is_word_char(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

size_t text_word_length(const char *text) {
    size_t length = 0;
    while (text_is_word_char(text[length]))
        length++;
    return length;
}

bool text_is_identifier(const char *text) {
    return *text && !strchr(DIGITS, *text) && !text[text_word_length(text)];
}

char *text_to_word(const char *text) {
    char *word = NEW(char, strlen(text) + 1), *end = word;
    for (const char *c = text; *c; c++) {
        if (text_is_word_char(*c))
            *end++ = *c;
        else if (c == text || text_is_word_char(c[-1]))
            *end++ = '_';
    }
    return word;
}

char *text_trim(const char *text) {
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    size_t length = strlen(text);
    while (length && strchr(space, text[length - 1]))
        length--;
    return arena_copy(text, length);
}

bool text_to_integer(const char *text, int64_t *value) {
    const char *digits = text + (*text == '-');
    if (!*digits || digits[strspn(digits, DIGITS)])
        return false;
    errno = 0;
    *value = strtoll(text, NULL, 10);
    return errno == 0;
}

bool text_to_size(const char *text, uint64_t *bytes) {
    static const char units[] = "KkMmGgTt";
    size_t digits = strspn(text, DIGITS ".");
    char *end;
    double size = strtod(text, &end);
    if (!digits || end != text + digits)
        return false;
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit) {
        size *= (double)(UINT64_C(1) << (10 * ((unit - units) / 2 + 1)));
        end += end[1] == 'i' ? 2 : 1;
    }
    if ((*end && !text_equal(end, "B")) || size >= 0x1p63)
        return false;
    *bytes = (uint64_t)size;
    return true;
}

char *text_count(uint64_t count) {
    if (count < 1000)
        return arena_format("%" PRIu64, count);
    return arena_format("%s,%03" PRIu64, text_count(count / 1000), count % 1000);
}

char *text_plural(uint64_t count, const char *noun) {
    return arena_format("%s %s%s", text_count(count), noun, count == 1 ? "" : "s");
}

Strings text_split(const char *text, const char *separators) {
    Strings pieces = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        *LIST_ADD(pieces) = arena_copy(text, length);
        text += length;
    }
    return pieces;
}

void text_append(Strings *list, Strings more) {
    for (size_t i = 0; i < more.count; i++)
        *LIST_ADD(*list) = more.items[i];
}

const char *text_join(Strings strings, const char *separator) {
    Buffer joined = {0};
    for (size_t i = 0; i < strings.count; i++) {
        buffer_add(&joined, i ? separator : "");
        buffer_add(&joined, strings.items[i]);
    }
    return buffer_text(&joined);
}

const char *text_list(Strings strings) {
    if (strings.count <= LONGEST_LIST)
        return text_join(strings, ", ");
    size_t more = strings.count - LONGEST_LIST;
    strings.count = LONGEST_LIST;
    return arena_format("%s and %s more", text_join(strings, ", "), text_count(more));
}

bool text_is_among(const char *word, const char *words) {
    return strstr(words, arena_format(" %s ", word)) != NULL;
}

size_t text_index(Strings strings, const char *text) {
    for (size_t i = 0; i < strings.count; i++)
        if (text_equal(strings.items[i], text))
            return i;
    return SIZE_MAX;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z');
}

/* Edit distance, ignoring case; two swapped neighbours are one edit. */
static size_t distance(const char *a, const char *b) {
    size_t n = strlen(a), m = strlen(b), rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    if (n > LONGEST_SUGGESTION || m > LONGEST_SUGGESTION)
        return SIZE_MAX;
    for (size_t j = 0; j <= m; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= n; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= m; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[n % 3][m];
}

const char *text_suggest(const char *wrong, Strings candidates) {
    const char *best = NULL;
    size_t limit = (strlen(wrong) + 1) / 3 + 1;
    for (size_t i = 0; i < candidates.count; i++) {
        size_t edits = distance(wrong, candidates.items[i]);
        if (edits < limit) {
            limit = edits;
            best = candidates.items[i];
        }
    }
    return best ? arena_format("; did you mean '%s'?", best) : "";
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void text_sort(Strings strings) {
    if (strings.count)
        qsort((void *)strings.items, strings.count, sizeof *strings.items, compare_strings);
}
