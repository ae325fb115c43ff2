/* Records the rows that a program asks a table for. */
#ifndef INSTGEN_RUNTIME_TABLE_RECORD_H
#define INSTGEN_RUNTIME_TABLE_RECORD_H

#include "runtime/load/profile.h"
#include "runtime/table/explain.h"

/* How many different requests that reach no row are told apart. */
#define INSTGEN_STRAYS 256

/* The requests that reach no row. Their tallies follow those of the rows, and one more counts all
 * further strays. */
typedef struct {
    uint64_t hashes[INSTGEN_STRAYS]; /* 0 for a free place */
    int64_t values[INSTGEN_STRAYS][INSTGEN_MAX_AXES];
} instgen_strays;

static instgen_recorder instgen_table_recorder;

/* A JSON value: the label of the value with this index; or with INSTGEN_NONE, the integer that a
 * request has in its place, or null. `request` may be NULL. */
INSTGEN_LOCAL void instgen_record_label(instgen_text *out, const instgen_axis *axis, uint32_t index,
                                        const int64_t *request) {
    instgen_asked_by asked_by = axis->fields->asked_by;
    bool is_number =
        axis->width == 1 && (asked_by == INSTGEN_BY_INTEGER || asked_by == INSTGEN_BY_BOOLEAN);
    if (index == INSTGEN_NONE && !(request && is_number)) {
        instgen_say(out, "null");
    } else if (index == INSTGEN_NONE || !axis->labels) {
        instgen_say(out, "\"%lld\"",
                    (long long)(index == INSTGEN_NONE ? request[axis->place]
                                                      : instgen_key(axis, index, 0)));
    } else {
        instgen_say(out, "\"");
        for (const unsigned char *c = (const unsigned char *)axis->labels[index]; *c; c++)
            instgen_say(out, *c < ' ' ? "\\u%04x" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
        instgen_say(out, "\"");
    }
}

/* The members of a line's "row". */
INSTGEN_LOCAL void instgen_record_row(instgen_text *out, const instgen_recording *recording,
                                      uint32_t number) {
    const instgen_table *table = (const instgen_table *)recording->owner;
    const instgen_strays *strays = (const instgen_strays *)recording->extra;
    bool is_stray = number >= table->row_count;
    uint32_t stray = number - table->row_count;
    const int64_t *request = is_stray && stray < INSTGEN_STRAYS ? strays->values[stray] : NULL;
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        uint32_t index = !is_stray ? instgen_index(axis, number)
                         : request ? instgen_best_choice(axis, request)
                                   : INSTGEN_NONE;
        instgen_say(out, "%s\"%s\": ", a ? ", " : "", axis->name);
        instgen_record_label(out, axis, index, request);
    }
}

/* The place of a request that reaches no row; INSTGEN_STRAYS if there is none left. `values` gets
 * the request, with the value that each axis would take. */
INSTGEN_LOCAL uint32_t instgen_record_stray(const instgen_table *table, instgen_strays *strays,
                                            const int64_t *request, int64_t *values) {
    uint64_t hash = 1;
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        uint32_t index = instgen_best_choice(axis, request);
        for (uint32_t f = axis->place; f < axis->place + axis->width; f++) {
            values[f] =
                index == INSTGEN_NONE ? request[f] : instgen_key(axis, index, f - axis->place);
            hash = (hash ^ (uint64_t)values[f]) * UINT64_C(0x9e3779b97f4a7c15);
            hash ^= hash >> 29;
        }
    }
    hash += !hash;
    for (uint32_t step = 0; step < INSTGEN_STRAYS; step++) {
        uint32_t place = (uint32_t)((hash + step) % INSTGEN_STRAYS);
        uint64_t found = 0;
        if (INSTGEN_REPLACE(&strays->hashes[place], &found, hash, false, RELAXED, RELAXED) ||
            found == hash)
            return place;
    }
    return INSTGEN_STRAYS;
}

static void instgen_record_end(void);

/* The table's `record` step. */
INSTGEN_LOCAL bool instgen_record(const instgen_table *table, const int64_t *request,
                                  uint32_t row) {
    instgen_recording *recording =
        instgen_recording_of(&instgen_table_recorder, table->name, table, instgen_record_row,
                             (size_t)table->row_count + INSTGEN_STRAYS + 1, sizeof(instgen_strays));
    if (!recording)
        return false;
    INSTGEN_ARM_DESTRUCTOR(instgen_record_end);
    instgen_strays *strays = (instgen_strays *)recording->extra;
    int64_t values[INSTGEN_MAX_AXES];
    uint32_t stray =
        row == INSTGEN_NONE ? instgen_record_stray(table, strays, request, values) : INSTGEN_STRAYS;
    uint32_t number = row == INSTGEN_NONE ? table->row_count + stray : row;
    uint64_t count = instgen_count_call(recording, number);
    if (count == 1 && stray < INSTGEN_STRAYS)
        memcpy(strays->values[stray], values, table->field_count * sizeof *values);
    instgen_publish_call(&instgen_table_recorder, number, count);
    return true;
}

static INSTGEN_ATTRIBUTE(destructor, cold) void instgen_record_end(void) {
    instgen_end_recording(&instgen_table_recorder);
}

#endif
