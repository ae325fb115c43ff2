#include "audit/read/printable.h"

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* The length of the printable UTF-8 character at `text`, or 0. */
static size_t character_length(const unsigned char *text) {
    if (*text < 0x80)
        return *text >= ' ' && *text != 0x7F;
    size_t length = *text >= 0xF0 ? 4 : (*text >= 0xE0 ? 3 : 2);
    uint32_t code = *text & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    static const uint32_t least[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    bool is_surrogate = code >= 0xD800 && code < 0xE000;
    bool is_valid = *text >= 0xC0 && *text < 0xF8 && code >= least[length] && code <= 0x10FFFF;
    return is_valid && !is_surrogate ? length : 0;
}

const char *printable_text(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    while (*c >= ' ' && *c < 0x7F)
        c++;
    if (!*c)
        return text;
    Buffer out = {0};
    for (c = (const unsigned char *)text; *c;) {
        size_t length = character_length(c);
        if (length)
            buffer_add_bytes(&out, c, length);
        else
            buffer_format(&out, "\\x%02x", *c);
        c += length ? length : 1;
    }
    return out.text;
}
