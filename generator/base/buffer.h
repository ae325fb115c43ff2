/* A growing string in the arena, and the escapes that keep users' text as text. */
#ifndef INSTGEN_BASE_BUFFER_H
#define INSTGEN_BASE_BUFFER_H

#include "base/arena.h"

#include <stdint.h>

/* Empty when zeroed. */
typedef struct {
    char *text;      /* terminated; NULL until something is added */
    size_t length;   /* without the terminator */
    size_t capacity; /* allocated bytes */
} Buffer;

/* Appends bytes. */
void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t length);
/* Appends a string. */
void buffer_add(Buffer *buffer, const char *text);
/* Appends a character. */
void buffer_add_char(Buffer *buffer, char c);
/* Appends a number in decimal. */
void buffer_add_number(Buffer *buffer, int64_t number);
/* Appends `separator`, unless the buffer is empty, and then `text`. */
void buffer_add_item(Buffer *buffer, const char *separator, const char *text);
/* Appends as printf would. */
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends a C string literal, quotes included. */
void buffer_add_c_string(Buffer *buffer, const char *text);
/* Appends text that is safe on one line inside a C block comment. */
void buffer_add_comment(Buffer *buffer, const char *text);
/* Appends a JSON string, quotes included. `text` is UTF-8. */
void buffer_add_json_string(Buffer *buffer, const char *text);
/* Appends `before` as it is, and then `text` as a JSON string. */
void buffer_add_json_after(Buffer *buffer, const char *before, const char *text);
/* Appends a further member of a JSON object, whose value is a list of strings. */
void buffer_add_json_list(Buffer *buffer, const char *key, Strings strings);
/* A JSON string on its own. */
const char *buffer_json_string(const char *text);
/* Empties the buffer and keeps its memory. */
void buffer_clear(Buffer *buffer);
/* The contents; never NULL. */
const char *buffer_text(const Buffer *buffer);

#endif
