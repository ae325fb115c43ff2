/* Requests as text: "IdxT=int64_t, PqBits=8". */
#ifndef INSTGEN_RUNTIME_TABLE_LABELS_H
#define INSTGEN_RUNTIME_TABLE_LABELS_H

#include "runtime/table/failure.h"
#include "runtime/table/lookup.h"

#include <errno.h>
#include <stdlib.h>

#define INSTGEN_SEPARATORS ",; \t\r\n"

/* What else a field and its values are called. */
typedef struct {
    const char *key;              /* the variable that callers ask by, or NULL */
    const char *const *spellings; /* per value; NULL if they are its labels */
} instgen_synonyms;

/* The text of one value, and the best reading of it so far. */
typedef struct {
    const char *text;
    const char *ends; /* what may follow the value, beside the end of the text */
    size_t length;    /* 0 if there is no reading */
    int64_t value;
} instgen_reading;

/* The longest reading wins, since a label may hold a separator. */
INSTGEN_SELDOM INSTGEN_LOCAL void instgen_try_word(instgen_reading *reading, const char *word,
                                                   size_t length, int64_t value) {
    if (length > reading->length && strncmp(reading->text, word, length) == 0 &&
        strchr(reading->ends, reading->text[length])) {
        reading->length = length;
        reading->value = value;
    }
}

/* Reads a number that the field matches, or any number if there is no field. */
INSTGEN_SELDOM INSTGEN_LOCAL void instgen_try_number(instgen_reading *reading,
                                                     const instgen_field *field) {
    const char *text = reading->text, *digits = text + (*text == '-');
    char *end;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (*digits >= '0' && *digits <= '9' && !errno &&
        (!field || instgen_best_match(field, value) != INSTGEN_NONE))
        instgen_try_word(reading, text, (size_t)(end - text), value);
}

/* Reads a label, a spelling, or a number that the field matches. */
INSTGEN_SELDOM INSTGEN_LOCAL bool instgen_try_value(const instgen_table *table, uint32_t a,
                                                    const instgen_synonyms *synonyms,
                                                    instgen_reading *reading) {
    const instgen_field *field = &table->fields[a];
    const char *const *lists[] = {field->labels, synonyms[a].spellings};
    for (int list = 0; list < 2; list++)
        for (uint32_t i = 0; lists[list] && i < field->count; i++)
            instgen_try_word(reading, lists[list][i], strlen(lists[list][i]),
                             instgen_value(field, i));
    for (uint32_t i = 0; field->asked_by == INSTGEN_BY_BOOLEAN && i < field->count; i++) {
        int64_t value = instgen_value(field, i);
        instgen_try_word(reading, value ? "true" : "false", value ? 4 : 5, value);
    }
    if (field->asked_by != INSTGEN_BY_CONSTANT)
        instgen_try_number(reading, field);
    return reading->length != 0;
}

/* The same, and says why if there is none. */
INSTGEN_SELDOM INSTGEN_LOCAL bool instgen_read_value(const instgen_table *table, uint32_t a,
                                                     const instgen_synonyms *synonyms,
                                                     instgen_reading *reading) {
    const instgen_field *field = &table->fields[a];
    if (instgen_try_value(table, a, synonyms, reading))
        return true;
    instgen_text out = instgen_fail(table);
    instgen_say(&out, "'%.*s' matches no value of %s; available: ",
                (int)strcspn(reading->text, reading->ends), reading->text, field->name);
    for (uint32_t rank = 0; rank < field->count; rank++) {
        rank = instgen_say_next(&out, rank, field->count);
        instgen_say_label(&out, field, instgen_ranked(field, rank));
    }
    return false;
}

/* The index of the field with a name of this length, or INSTGEN_NONE. */
INSTGEN_SELDOM INSTGEN_LOCAL uint32_t instgen_read_axis(const instgen_table *table,
                                                        const instgen_synonyms *synonyms,
                                                        const char *name, size_t length) {
    for (uint32_t i = 0; i < 2 * table->field_count; i++) {
        const char *own = i % 2 ? synonyms[i / 2].key : table->fields[i / 2].name;
        if (own && strncmp(own, name, length) == 0 && !own[length])
            return i / 2;
    }
    instgen_text out = instgen_fail(table);
    instgen_say(&out, "no axis is called '%.*s'; the axes are ", (int)length, name);
    for (uint32_t a = 0; a < table->field_count; a++)
        instgen_say(&out, "%s%s", a ? ", " : "", table->fields[a].name);
    return INSTGEN_NONE;
}

INSTGEN_SELDOM INSTGEN_LOCAL bool instgen_refuse_axis(const instgen_table *table, uint32_t a,
                                                      const char *fault) {
    instgen_text out = instgen_fail(table);
    instgen_say(&out, "%s %s", table->fields[a].name, fault);
    return false;
}

/* The first of the `unset` fields, which have a bit each, whose axis applies to the row that the
 * other fields ask for; or INSTGEN_NONE. It does not ask the GPU. */
INSTGEN_SELDOM INSTGEN_LOCAL uint32_t instgen_needed_field(const instgen_table *table,
                                                           const int64_t *request, uint32_t unset) {
    instgen_rows rows = {table->axes,          table->axis_count,   instgen_row_is_valid,
                         instgen_row_is_valid, instgen_row_ignores, table};
    int64_t filled[INSTGEN_MAX_AXES] = {0};
    uint32_t axis_of[INSTGEN_MAX_AXES] = {0};
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        bool is_unset = (unset >> axis->place & (UINT32_MAX >> (32 - axis->width))) != 0;
        for (uint32_t k = 0, f = axis->place; k < axis->width; k++, f++) {
            if (unset >> f & 1 && !axis->may_be_ignored)
                return f;
            axis_of[f] = a;
            filled[f] = is_unset ? instgen_key(axis, 0, k) : request[f];
        }
    }
    uint32_t row = unset ? instgen_follow(&rows, filled).asked : INSTGEN_NONE;
    uint32_t ignored = row == INSTGEN_NONE ? 0 : instgen_row_ignores(table, row);
    for (uint32_t f = 0; f < table->field_count; f++)
        if (unset >> f & 1 && !(ignored >> axis_of[f] & 1))
            return f;
    return INSTGEN_NONE;
}

/* Reads Axis=value for every axis, in any order. One that does not apply to the row may be left
 * out, or have any number. */
INSTGEN_SELDOM INSTGEN_LOCAL bool instgen_read_request(const instgen_table *table,
                                                       const instgen_synonyms *synonyms,
                                                       const char *text, int64_t *request) {
    const char *texts[INSTGEN_MAX_AXES] = {NULL};
    uint32_t unset = UINT32_MAX >> (32 - table->field_count);
    memset(request, 0, table->field_count * sizeof *request);
    while (*(text += strspn(text, INSTGEN_SEPARATORS))) {
        size_t length = strcspn(text, "=" INSTGEN_SEPARATORS);
        uint32_t a = instgen_read_axis(table, synonyms, text, length);
        if (a == INSTGEN_NONE)
            return false;
        text += length + strspn(text + length, " \t");
        if (*text != '=')
            return instgen_refuse_axis(table, a, "needs '=' and a value");
        if (texts[a])
            return instgen_refuse_axis(table, a, "is given twice");
        instgen_reading reading = {text + 1 + strspn(text + 1, " \t"), INSTGEN_SEPARATORS, 0, 0};
        if (instgen_try_value(table, a, synonyms, &reading))
            unset &= ~(1U << a);
        else if (table->ignored)
            instgen_try_number(&reading, NULL);
        if (!reading.length)
            return instgen_read_value(table, a, synonyms, &reading);
        texts[a] = reading.text;
        request[a] = reading.value;
        text = reading.text + reading.length;
    }
    uint32_t needed = instgen_needed_field(table, request, unset);
    if (needed == INSTGEN_NONE)
        return true;
    instgen_reading reading = {texts[needed], INSTGEN_SEPARATORS, 0, 0};
    return reading.text ? instgen_read_value(table, needed, synonyms, &reading)
                        : instgen_refuse_axis(table, needed, "is not given");
}

/* A listed value by its label, and any other as a number. */
INSTGEN_SELDOM INSTGEN_LOCAL void instgen_say_request(instgen_text *out, const instgen_field *field,
                                                      int64_t value) {
    uint32_t index = instgen_listed(field, value);
    if (index != INSTGEN_NONE)
        instgen_say_label(out, field, index);
    else
        instgen_say(out, "%lld", (long long)value);
}

/* An empty text in a caller's buffer, which may be NULL. */
INSTGEN_LOCAL instgen_text instgen_open_text(char *text, size_t size) {
    instgen_text out = {text, text ? size : 0, 0};
    if (out.size)
        *text = '\0';
    return out;
}

#endif
