#include "link/listing_tokens.h"

#include "base/file.h"
#include "base/text.h"
#include "base/tokens.h"

#include <stdlib.h>
#include <string.h>

Token listing_token(const Item *item, size_t index) {
    return index < item->tokens.count ? item->tokens.items[index] : (Token){"", 0};
}

bool listing_is(const Item *item, size_t index, const char *text) {
    Token token = listing_token(item, index);
    return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}

bool listing_is_one_of(const Item *item, size_t index, const char *characters) {
    Token token = listing_token(item, index);
    return token.length == 1 && strchr(characters, *token.start);
}

bool listing_is_word(const Item *item, size_t index) {
    Token token = listing_token(item, index);
    return token.length && !strchr("0123456789\"'", *token.start) &&
           (text_is_word_char(*token.start) || token.length > 1);
}

const char *listing_text(const Item *item, size_t index, Buffer *scratch) {
    Token token = listing_token(item, index);
    buffer_clear(scratch);
    buffer_add_bytes(scratch, token.start, token.length);
    return buffer_text(scratch);
}

size_t listing_closing(const Item *item, size_t open) {
    size_t depth = 0, at = open;
    for (; at < item->tokens.count; at++) {
        depth += listing_is_one_of(item, at, "([{");
        if (listing_is_one_of(item, at, ")]}") && !--depth)
            break;
    }
    return at;
}

bool listing_is_attribute(const Item *item, size_t index) {
    Token token = listing_token(item, index);
    return listing_is(item, index + 1, "(") && !listing_is(item, index + 2, "*") &&
           token.length > 4 && !memcmp(token.start, "__", 2) &&
           !memcmp(token.start + token.length - 2, "__", 2);
}

size_t listing_declared_name(const Item *item, size_t first) {
    size_t name = SIZE_MAX;
    for (size_t i = first; i < item->tokens.count && !listing_is_one_of(item, i, "[=;,){"); i++) {
        if (listing_is_attribute(item, i))
            i = listing_closing(item, i + 1);
        else if (listing_is(item, i, "(") && !listing_is(item, i + 1, "*"))
            break;
        else if (listing_is_word(item, i))
            name = i;
    }
    return name;
}

/* A brace at file scope opens a function if it follows a parameter list, and no type or value. */
static bool opens_function(const Item *item) {
    size_t brace = item->tokens.count - 1;
    if (!listing_is(item, brace - 1, ")"))
        return false;
    bool is_type = listing_is(item, 0, "struct") || listing_is(item, 0, "union") ||
                   listing_is(item, 0, "enum") || listing_is(item, 0, "typedef");
    for (size_t i = 0; i < brace; i++) {
        if (listing_is(item, i, "___device__") || listing_is(item, i, "__global__"))
            return true;
        is_type |= listing_is(item, i, "=");
    }
    return !is_type;
}

/* Steps over white space and the preprocessor's lines, and notes the line markers among those. */
static void skip_to_token(const char **at, const char **marker) {
    for (*at += strspn(*at, " \t\r\n"); **at == '#'; *at += strspn(*at, " \t\r\n")) {
        if ((*at)[1] == ' ')
            *marker = *at;
        *at += strcspn(*at, "\n");
    }
}

bool listing_next_item(const char **at, Item *item) {
    item->tokens.count = 0;
    item->body = SIZE_MAX;
    const char *inner = NULL;
    skip_to_token(at, &item->marker);
    for (size_t depth = 0; **at; skip_to_token(at, &inner)) {
        const char *start = *at;
        tokens_skip(at);
        *LIST_ADD(item->tokens) = (Token){start, (size_t)(*at - start)};
        if (*start == '{' && !depth && opens_function(item))
            item->body = item->tokens.count - 1;
        depth += *start == '(' || *start == '{';
        depth -= depth && (*start == ')' || *start == '}');
        if (!depth && (*start == ';' || (*start == '}' && item->body != SIZE_MAX)))
            break;
    }
    if (item->body == SIZE_MAX)
        item->body = item->tokens.count;
    return item->tokens.count > 0;
}

bool listing_has_module_id(const char *name) {
    return strstr(name, "_INTERNAL") || strstr(name, "_GLOBAL__N_") || strstr(name, "__nv_static_");
}

const char *listing_place(const char *marker) {
    char *rest = NULL;
    long line = marker ? strtol(marker + 1, &rest, 10) : 0;
    if (!line || !text_starts_with(rest, " \""))
        return "";
    rest += strlen(" \"");
    return arena_format(" (%s:%ld)", file_name(arena_copy(rest, strcspn(rest, "\"\n"))), line);
}
