#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

static char *reserve(Buffer *buffer, size_t extra) {
    size_t needed = buffer->length + extra + 1;
    if (!buffer->text || needed > buffer->capacity) {
        size_t capacity = needed < 32 ? 64 : needed * 2;
        buffer->text = arena_resize(buffer->text, buffer->capacity, capacity);
        buffer->capacity = capacity;
    }
    return buffer->text + buffer->length;
}

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t length) {
    char *end = reserve(buffer, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    buffer->length += length;
}

void buffer_add(Buffer *buffer, const char *text) {
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, char c) {
    buffer_add_bytes(buffer, &c, 1);
}

void buffer_add_number(Buffer *buffer, int64_t number) {
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *start = end;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--start = '-';
    buffer_add_bytes(buffer, start, (size_t)(end - start));
}

void buffer_add_item(Buffer *buffer, const char *separator, const char *text) {
    if (buffer->length)
        buffer_add(buffer, separator);
    buffer_add(buffer, text);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof line) {
        buffer_add_bytes(buffer, line, (size_t)length);
        return;
    }
    va_start(arguments, format);
    buffer_add_bytes(buffer, arena_vformat(format, arguments), (size_t)length);
    va_end(arguments);
}

void buffer_add_c_string(Buffer *buffer, const char *text) {
    buffer_add_char(buffer, '"');
    for (const char *c = text; *c; c++) {
        unsigned char byte = (unsigned char)*c;
        /* Two question marks would start a trigraph. */
        if (byte == '"' || byte == '\\' || (byte == '?' && c > text && c[-1] == '?'))
            buffer_format(buffer, "\\%c", byte);
        else if (byte < ' ' || byte >= 0x7F)
            buffer_format(buffer, "\\%03o", byte);
        else
            buffer_add_char(buffer, *c);
    }
    buffer_add_char(buffer, '"');
}

void buffer_add_comment(Buffer *buffer, const char *text) {
    for (const char *c = text; *c; c++) {
        buffer_add_char(buffer, (char)((unsigned char)*c < ' ' ? ' ' : *c));
        if ((*c == '*' && c[1] == '/') || (*c == '/' && c[1] == '*') || (*c == '?' && c[1] == '?'))
            buffer_add_char(buffer, ' ');
    }
}

void buffer_add_json_string(Buffer *buffer, const char *text) {
    buffer_add_char(buffer, '"');
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            buffer_format(buffer, "\\%c", *c);
        else if ((unsigned char)*c < ' ')
            buffer_format(buffer, "\\u%04x", (unsigned)*c);
        else
            buffer_add_char(buffer, *c);
    }
    buffer_add_char(buffer, '"');
}

void buffer_add_json_after(Buffer *buffer, const char *before, const char *text) {
    buffer_add(buffer, before);
    buffer_add_json_string(buffer, text);
}

void buffer_add_json_list(Buffer *buffer, const char *key, Strings strings) {
    buffer_add_json_after(buffer, ", ", key);
    buffer_add(buffer, ": [");
    for (size_t i = 0; i < strings.count; i++)
        buffer_add_json_after(buffer, i ? ", " : "", strings.items[i]);
    buffer_add_char(buffer, ']');
}

const char *buffer_json_string(const char *text) {
    Buffer json = {0};
    buffer_add_json_string(&json, text);
    return json.text;
}

void buffer_clear(Buffer *buffer) {
    buffer->length = 0;
    if (buffer->text)
        buffer->text[0] = '\0';
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->text ? buffer->text : "";
}
