#include "report/json_output.h"

#include "base/buffer.h"
#include "base/diag.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A byte that Jansson would refuse passes through it as the private-use character U+10FF00 + byte.
 * In UTF-8 that is this prefix, and then two bytes with the top 2 and the low 6 bits. */
#define ESCAPE "\xF4\x8F"
/* Enough for any rounded figure, and too few to show its binary error. */
#define DIGITS 15

json_t *json_output_text(const char *text) {
    json_t *valid = text && !strstr(text, ESCAPE) ? json_string(text) : NULL;
    if (valid || !text)
        return valid;
    Buffer escaped = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < 0x80)
            buffer_add_char(&escaped, (char)*c);
        else
            buffer_format(&escaped, ESCAPE "%c%c", 0xBC | *c >> 6, 0x80 | (*c & 0x3F));
    }
    return json_string(escaped.text);
}

json_t *json_output_texts(Strings texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < texts.count; i++)
        json_array_append_new(list, json_output_text(texts.items[i]));
    return list;
}

json_t *json_output_real(double value, int decimals) {
    return json_real(strtod(arena_format("%.*f", decimals, value), NULL));
}

static const char *dump(const json_t *value, size_t flags) {
    const char *text = json_dumps(value, flags | JSON_REAL_PRECISION(DIGITS));
    if (!text)
        diag_fatal(NOWHERE, "internal error: the result cannot be written as JSON");
    Buffer bytes = {0};
    for (const char *at; (at = strstr(text, ESCAPE)); text = at + 4) {
        buffer_add_bytes(&bytes, text, (size_t)(at - text));
        buffer_add_char(&bytes, (char)((at[2] & 3) << 6 | (at[3] & 0x3F)));
    }
    buffer_add(&bytes, text);
    return bytes.text;
}

const char *json_output_line(const json_t *value) {
    return dump(value, 0);
}

void json_output_print(const json_t *document) {
    puts(dump(document, JSON_INDENT(2)));
}
