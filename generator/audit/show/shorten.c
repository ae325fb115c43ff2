#include "audit/show/shorten.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define GAP "..."
/* A longer word is several tokens. */
#define LONGEST_TOKEN 48
/* So much of a name is searched for the words that its nearest lacks. */
#define SEARCHED ((size_t)4096)
/* The end of a name counts as if it were this many tokens from a difference. */
#define END_DISTANCE 6

static bool is_continuation(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

const char *shorten_text(const char *text, size_t limit) {
    if (strnlen(text, limit + 1) <= limit)
        return text;
    size_t length = limit - strlen(GAP);
    while (length && is_continuation(text[length]))
        length--;
    return arena_format("%.*s" GAP, (int)length, text);
}

/* The length of "(Kind)" before a number, as the demangler writes an enumerator; or 0. */
static size_t cast_length(const char *c) {
    size_t length = *c == '(' ? 1 + strcspn(c + 1, "()<") : 0;
    return length && c[length] == ')' && c[length + 1] >= '0' && c[length + 1] <= '9' ? length + 1
                                                                                      : 0;
}

static const char *without_namespaces(const char *name) {
    static const char anonymous[] = "(anonymous namespace)::";
    char *plain = NEW(char, strlen(name) + 1), *end = plain;
    for (const char *c = name; *c;) {
        size_t length = text_word_length(c);
        if (text_starts_with(c, anonymous)) {
            c += strlen(anonymous);
        } else if (cast_length(c)) {
            c += cast_length(c);
        } else if (length && text_starts_with(c + length, "::")) {
            c += length + 2;
        } else {
            length += !length;
            end = mempcpy(end, c, length);
            c += length;
        }
    }
    return plain;
}

/* A word, or another character, with the spaces after it. */
static size_t token_length(const char *c) {
    size_t length = 1;
    while (text_is_word_char(*c) && length < LONGEST_TOKEN && text_is_word_char(c[length]))
        length++;
    while (is_continuation(c[length]) || c[length] == ' ')
        length++;
    return length;
}

typedef struct {
    size_t start, length;
    size_t distance; /* in tokens, from the nearest that must stay */
    bool is_kept;
} Token;

typedef LIST(Token) Tokens;

/* The names in byte order, each once. */
typedef struct {
    Strings names;
    size_t *agreed; /* how many bytes each has in common with the next */
} Sorted;

static Sorted sort_names(Strings distinct) {
    Sorted sorted = {.agreed = NEW(size_t, distinct.count)};
    text_append(&sorted.names, distinct);
    text_sort(sorted.names);
    for (size_t i = 0; i < sorted.names.count; i++) {
        const char *name = sorted.names.items[i],
                   *next = i + 1 < sorted.names.count ? sorted.names.items[i + 1] : "";
        while (name[sorted.agreed[i]] && name[sorted.agreed[i]] == next[sorted.agreed[i]])
            sorted.agreed[i]++;
    }
    return sorted;
}

static void keep_at(Tokens tokens, size_t offset) {
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].start <= offset &&
            (i + 1 == tokens.count || tokens.items[i + 1].start > offset))
            tokens.items[i].is_kept = true;
}

/* Keeps the token at which the name parts from each of the others. */
static void keep_differences(Tokens tokens, const Sorted *sorted, size_t place) {
    size_t least = SIZE_MAX;
    for (size_t i = place; i + 1 < sorted->names.count && least; i++)
        if (sorted->agreed[i] < least)
            keep_at(tokens, least = sorted->agreed[i]);
    least = SIZE_MAX;
    for (size_t i = place; i-- > 0 && least;)
        if (sorted->agreed[i] < least)
            keep_at(tokens, least = sorted->agreed[i]);
}

static bool has_word(const char *text, const char *word, size_t length) {
    const char *end = text + strnlen(text, SEARCHED);
    for (const char *c = text; (c = memmem(c, (size_t)(end - c), word, length)); c++)
        if ((c == text || !text_is_word_char(c[-1])) && !text_is_word_char(c[length]))
            return true;
    return false;
}

/* After the tokens that must stay come the start, and the words that the nearest name lacks. */
static void measure_distances(Tokens tokens, const Sorted *sorted, size_t place) {
    bool is_after = place && sorted->agreed[place - 1] >= sorted->agreed[place];
    size_t other = is_after ? place - 1 : place + 1, distance = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        Token *token = &tokens.items[i];
        const char *word = sorted->names.items[place] + token->start;
        size_t length = token->start < SEARCHED ? text_word_length(word) : 0;
        distance = token->is_kept || !i ? 0 : distance + 1;
        bool differs = length && other < sorted->names.count &&
                       !has_word(sorted->names.items[other], word, length);
        token->distance = differs && distance ? 1 : distance;
    }
    distance = END_DISTANCE;
    for (size_t i = tokens.count; i-- > 0;) {
        Token *token = &tokens.items[i];
        distance = token->is_kept ? 0 : distance + 2;
        token->distance = distance < token->distance ? distance : token->distance;
    }
}

static size_t width_of(Tokens tokens) {
    size_t width = 0;
    for (size_t i = 0; i < tokens.count; i++)
        width += tokens.items[i].is_kept ? tokens.items[i].length
                                         : (!i || tokens.items[i - 1].is_kept) * strlen(GAP);
    return width;
}

static const char *cut(const Sorted *sorted, size_t place, size_t width, Tokens *tokens) {
    const char *name = sorted->names.items[place];
    tokens->count = 0;
    for (size_t at = 0; name[at]; at += token_length(name + at))
        *LIST_ADD(*tokens) = (Token){.start = at, .length = token_length(name + at)};
    keep_differences(*tokens, sorted, place);
    measure_distances(*tokens, sorted, place);
    bool is_full = false;
    for (size_t distance = 0; !is_full && distance <= width; distance++)
        for (size_t i = 0; i < tokens->count && !is_full; i++) {
            Token *token = &tokens->items[i];
            if (token->is_kept || token->distance != distance)
                continue;
            token->is_kept = true;
            is_full = width_of(*tokens) > width && (i || sorted->names.count > 1);
            token->is_kept = !is_full;
        }
    Buffer out = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        size_t start = tokens->items[i].start, length = tokens->items[i].length;
        bool is_gap = !tokens->items[i].is_kept;
        while (is_gap && i + 1 < tokens->count && !tokens->items[i + 1].is_kept)
            length += tokens->items[++i].length;
        is_gap &= length > strlen(GAP);
        buffer_add_bytes(&out, is_gap ? GAP : name + start, is_gap ? strlen(GAP) : length);
    }
    return buffer_text(&out);
}

/* Each distinct name without its namespaces, unless that makes it another's. */
static Strings plain_names(Strings distinct) {
    Map seen = {0}, shared = {0};
    Strings plain = {NEW(const char *, distinct.count), distinct.count, distinct.count};
    for (size_t i = 0; i < distinct.count; i++) {
        const char *name = plain.items[i] = without_namespaces(distinct.items[i]);
        if (!map_add(&seen, name) || !*name)
            map_add(&shared, name);
    }
    for (size_t i = 0; i < plain.count; i++)
        if (map_find(&shared, plain.items[i]) != NOT_FOUND)
            plain.items[i] = distinct.items[i];
    return plain;
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Strings shorten_names(Strings names, size_t width) {
    bool any = false;
    for (size_t i = 0; i < names.count; i++)
        any |= strlen(names.items[i]) > width;
    if (!any)
        return names;
    Map distinct = {0};
    for (size_t i = 0; i < names.count; i++)
        map_add(&distinct, names.items[i]);
    Strings plain = plain_names(distinct.keys), shortened = {0};
    Sorted sorted = sort_names(plain);
    Tokens tokens = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        name = strlen(name) > width ? plain.items[map_find(&distinct, name)] : name;
        const char **found =
            (const char **)bsearch((const void *)&name, (const void *)sorted.names.items,
                                   sorted.names.count, sizeof name, compare_texts);
        *LIST_ADD(shortened) =
            strlen(name) > width
                ? cut(&sorted, (size_t)(found - sorted.names.items), width, &tokens)
                : name;
    }
    return shortened;
}
