/* NAME_key, its constants, and the table's descriptors of its fields and axes. */
#ifndef INSTGEN_EMIT_KEY_H
#define INSTGEN_EMIT_KEY_H

#include "base/template.h"
#include "emit/axes.h"

/* The type of a field in a key. */
const char *key_field_type(const instgen_field *field);
/* An integer as C spells it. */
const char *key_literal(int64_t value);
/* Sets the lists `axes`, `fields` and `variables`, for header.h, table.c and key_text.c. */
void key_fill_scope(const Spec *spec, Scope *scope);
/* Sets the list `lets`, with their values on these rows. */
void key_fill_lets(const Spec *spec, const uint32_t *rows, size_t count, Scope *scope);

#endif
