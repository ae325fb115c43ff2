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

/* A JSON value: the label that a request has on an axis, its number, or null. */
INSTGEN_LOCAL void instgen_record_label(instgen_text *out, const instgen_axis *axis,
                                        const int64_t *value) {
    uint32_t index = value ? instgen_best_match(axis, *value) : INSTGEN_NONE;
    if (!value || (index == INSTGEN_NONE && axis->asked_by == INSTGEN_BY_CONSTANT)) {
        instgen_say(out, "null");
    } else if (index == INSTGEN_NONE || !axis->labels) {
        instgen_say(out, "\"%lld\"", (long long)*value);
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
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        const int64_t of_row = instgen_value(axis, instgen_index(axis, number)), *value = &of_row;
        uint32_t stray = number - table->row_count;
        if (number >= table->row_count)
            value = stray < INSTGEN_STRAYS ? &strays->values[stray][a] : NULL;
        instgen_say(out, "%s\"%s\": ", a ? ", " : "", axis->name);
        instgen_record_label(out, axis, value);
    }
}

/* The place of a request that reaches no row; INSTGEN_STRAYS if there is none left. `values` gets
 * the request, with the value that each axis would take. */
INSTGEN_LOCAL uint32_t instgen_record_stray(const instgen_table *table, instgen_strays *strays,
                                            const int64_t *request, int64_t *values) {
    uint64_t hash = 1;
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        uint32_t index = instgen_best_match(axis, request[a]);
        values[a] = index == INSTGEN_NONE ? request[a] : instgen_value(axis, index);
        hash = (hash ^ (uint64_t)values[a]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    hash += !hash;
    for (uint32_t step = 0; step < INSTGEN_STRAYS; step++) {
        uint32_t place = (uint32_t)((hash + step) % INSTGEN_STRAYS);
        uint64_t found = 0;
        if (__atomic_compare_exchange_n(&strays->hashes[place], &found, hash, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
            found == hash)
            return place;
    }
    return INSTGEN_STRAYS;
}

/* The table's `record` step. */
INSTGEN_LOCAL bool instgen_record(const instgen_table *table, const int64_t *request,
                                  uint32_t row) {
    instgen_recording *recording =
        instgen_recording_of(&instgen_table_recorder, table->name, table, instgen_record_row,
                             (size_t)table->row_count + INSTGEN_STRAYS + 1, sizeof(instgen_strays));
    if (!recording)
        return false;
    instgen_strays *strays = (instgen_strays *)recording->extra;
    int64_t values[INSTGEN_MAX_AXES];
    uint32_t stray =
        row == INSTGEN_NONE ? instgen_record_stray(table, strays, request, values) : INSTGEN_STRAYS;
    uint32_t number = row == INSTGEN_NONE ? table->row_count + stray : row;
    uint64_t count = instgen_count_call(recording, number);
    if (count == 1 && stray < INSTGEN_STRAYS)
        memcpy(strays->values[stray], values, table->axis_count * sizeof *values);
    instgen_publish_call(&instgen_table_recorder, number, count);
    return true;
}

static __attribute__((destructor, cold)) void instgen_record_end(void) {
    instgen_end_recording(&instgen_table_recorder);
}

#endif
