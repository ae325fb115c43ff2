#include "base/tokens.h"

#include "base/text.h"

#include <string.h>

bool tokens_take(const char **at, const char *text) {
    bool there = text_starts_with(*at, text);
    *at += there ? strlen(text) : 0;
    return there;
}

static bool take_splice(const char **at) {
    return tokens_take(at, "\\\n") || tokens_take(at, "\\\r\n");
}

void tokens_skip_blanks(const char **at) {
    for (;;) {
        *at += strspn(*at, " \t\r\f\v");
        if (tokens_take(at, "/*")) {
            const char *end = strstr(*at, "*/");
            *at = end ? end + 2 : *at + strlen(*at);
        } else if (tokens_take(at, "//")) {
            while (**at && **at != '\n')
                if (!take_splice(at))
                    ++*at;
        } else if (!take_splice(at)) {
            return;
        }
    }
}

static bool skip_raw_string(const char **at) {
    size_t length = strcspn(*at + 1, "( \n");
    const char *closing = arena_format(")%.*s\"", (int)length, *at + 1);
    const char *end = strstr(*at, closing);
    *at = end ? end + strlen(closing) : *at + 1;
    return end != NULL;
}

bool tokens_skip(const char **at) {
    const char *start = *at;
    if (text_is_word_char(*start)) {
        bool is_number = *start >= '0' && *start <= '9';
        do
            *at += text_word_length(*at);
        while (is_number && **at == '\'' && text_is_word_char((*at)[1]) && tokens_take(at, "'"));
        bool is_raw = **at == '"' && (*at)[-1] == 'R' && *at - start <= 3;
        return !is_raw || skip_raw_string(at);
    }
    ++*at;
    if (*start != '"' && *start != '\'')
        return true;
    while (**at && **at != '\n') {
        char c = *(*at)++;
        if (c == *start)
            return true;
        if (c == '\\' && **at && !tokens_take(at, "\r\n"))
            ++*at;
    }
    return false;
}
