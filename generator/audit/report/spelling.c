#include "audit/report/spelling.h"

#include "base/buffer.h"
#include "base/text.h"

#include <string.h>

/* As on 64-bit Linux, and without spaces, which a normal spelling does not have. */
static const char *const aliases[][2] = {{"int8_t", "signedchar"},
                                         {"uint8_t", "unsignedchar"},
                                         {"int16_t", "short"},
                                         {"uint16_t", "unsignedshort"},
                                         {"int32_t", "int"},
                                         {"uint32_t", "unsigned"},
                                         {"int64_t", "long"},
                                         {"uint64_t", "unsignedlong"},
                                         {"ptrdiff_t", "long"},
                                         {"size_t", "unsignedlong"},
                                         {"intptr_t", "long"},
                                         {"uintptr_t", "unsignedlong"},
                                         {"half", "__half"},
                                         {"half2", "__half2"},
                                         {"nv_bfloat16", "__nv_bfloat16"},
                                         {"nv_bfloat162", "__nv_bfloat162"},
                                         {"true", "1"},
                                         {"false", "0"}};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *normal_word(const char *word, const char *before) {
    if (is_digit(*word) && word[1] != 'x')
        return arena_copy(word, strcspn(word, "uUlL"));
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_equal(word, aliases[i][0]))
            return aliases[i][1];
    bool is_sized = text_ends_with(before, "unsigned") || text_ends_with(before, "long") ||
                    text_ends_with(before, "short");
    return (is_sized && text_equal(word, "int")) || text_equal(word, "std") ? "" : word;
}

const char *spelling_normalize(const char *argument) {
    Buffer out = {0};
    uint64_t pending_const =
        0; /* a bit for each depth of <>: a const that waits for its type's end */
    bool at_start = true;
    for (const char *c = argument; *c;) {
        size_t length = text_word_length(c), cast = *c == '(' ? strcspn(c, ")") : 0;
        if (length) {
            const char *word = arena_copy(c, length);
            bool waits = at_start && text_equal(word, "const");
            pending_const |= (uint64_t)waits;
            word = waits ? "" : normal_word(word, buffer_text(&out));
            buffer_add(&out, word);
            at_start &= !*word;
            c += length;
        } else if (cast && c[cast] && (is_digit(c[cast + 1]) || c[cast + 1] == '-')) {
            c += cast + 1;
        } else if (*c == ' ' || (*c == ':' && at_start)) {
            c++;
        } else {
            if (pending_const & 1 && strchr("*&,>", *c)) {
                buffer_add(&out, "const");
                pending_const ^= 1U;
            }
            pending_const = *c == '<' ? pending_const * 2 : pending_const / (*c == '>' ? 2 : 1);
            at_start = *c == '<' || *c == ',';
            buffer_add_char(&out, *c++);
        }
    }
    buffer_add(&out, pending_const ? "const" : "");
    return buffer_text(&out);
}

bool spelling_names_template(const char *written, const char *found, bool members) {
    Strings wanted = text_split(written, ": "), parts = text_split(found, ": ");
    size_t matched = 0;
    for (size_t i = 0; i < parts.count && matched < wanted.count; i++) {
        bool is_last = matched + 1 == wanted.count;
        if (!is_last || members == (i + 1 < parts.count))
            matched += text_equal(wanted.items[matched], parts.items[i]);
    }
    return wanted.count && matched == wanted.count;
}
