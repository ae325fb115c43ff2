/* Says in words what becomes of a request. */
#ifndef INSTGEN_RUNTIME_TABLE_EXPLAIN_H
#define INSTGEN_RUNTIME_TABLE_EXPLAIN_H

#include "runtime/table/lookup.h"

/* A list in a message stops after this many values. */
#define INSTGEN_LIST_LIMIT 32
/* And one of reasons, which are long, after this many. */
#define INSTGEN_REASON_LIMIT 8

INSTGEN_LOCAL void instgen_say_label(instgen_text *out, const instgen_field *field,
                                     uint32_t index) {
    if (field->labels)
        instgen_say(out, "%s", field->labels[index]);
    else
        instgen_say(out, "%lld", (long long)instgen_value(field, index));
}

INSTGEN_LOCAL void instgen_say_axis_label(instgen_text *out, const instgen_axis *axis,
                                          uint32_t index) {
    if (axis->labels)
        instgen_say(out, "%s", axis->labels[index]);
    else
        instgen_say_label(out, axis->fields, index);
}

/* What a field holds: by its label, and an integer with a label of its own by both. */
INSTGEN_LOCAL void instgen_say_value(instgen_text *out, const instgen_field *field, int64_t value) {
    uint32_t index = field->labels ? instgen_listed(field, value) : INSTGEN_NONE;
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)value);
    const char *label = index == INSTGEN_NONE ? number : field->labels[index];
    if (field->asked_by == INSTGEN_BY_BOOLEAN)
        instgen_say(out, "%s", value ? "true" : "false");
    else if (field->asked_by == INSTGEN_BY_INTEGER && strcmp(label, number) != 0)
        instgen_say(out, "%s (%s)", label, number);
    else
        instgen_say(out, "%s", label);
}

/* Some fields of a request: "IdxT=int64_t, PqBits=8". */
INSTGEN_LOCAL void instgen_say_fields(instgen_text *out, const instgen_field *fields,
                                      uint32_t count, const int64_t *request) {
    for (uint32_t f = 0; f < count; f++) {
        instgen_say(out, "%s%s=", f ? ", " : "", fields[f].name);
        instgen_say_value(out, &fields[f], request[f]);
    }
}

/* A row by its labels. */
INSTGEN_LOCAL void instgen_say_row(instgen_text *out, const instgen_table *table, uint32_t row) {
    for (uint32_t a = 0; a < table->axis_count; a++) {
        instgen_say(out, "%s%s=", a ? ", " : "", table->axes[a].name);
        instgen_say_axis_label(out, &table->axes[a], instgen_index(&table->axes[a], row));
    }
}

/* Writes what comes before the item at `place` in a list. Returns that place, or the last one once
 * the list is long. */
INSTGEN_LOCAL uint32_t instgen_say_next(instgen_text *out, uint32_t place, uint32_t count) {
    bool skip = place == INSTGEN_LIST_LIMIT && place + 1 < count;
    instgen_say(out, "%s", skip ? ", ..., " : place ? ", " : "");
    return skip ? count - 1 : place;
}

INSTGEN_LOCAL const char *instgen_fault_of(const instgen_field *field, int64_t value) {
    static const char *const faults[] = {
        "is not one of its values", "is more than its largest value",
        "is no multiple of any of its values", "is less than its smallest value"};
    if (field->asked_by == INSTGEN_BY_CONSTANT)
        return value ? "is not one of its constants" : "was never set";
    return faults[value > 0 ? field->match : INSTGEN_EXACT];
}

/* Why a request has no match on an axis, and the values that there are. */
INSTGEN_LOCAL void instgen_say_unknown(instgen_text *out, const instgen_axis *axis,
                                       const int64_t *request) {
    const instgen_field *field = axis->fields;
    instgen_say_fields(out, field, axis->width, request + axis->place);
    if (axis->width > 1) {
        instgen_say(out, " suits no case of %s; available: ", axis->name);
        for (uint32_t place = 0; place < axis->count; place++) {
            place = instgen_say_next(out, place, axis->count);
            instgen_say_axis_label(out, axis, axis->choices.indices[place]);
        }
        return;
    }
    instgen_say(out, " %s; available: ", instgen_fault_of(field, request[axis->place]));
    for (uint32_t rank = 0; rank < field->count; rank++) {
        rank = instgen_say_next(out, rank, field->count);
        instgen_say_value(out, field, instgen_value(field, instgen_ranked(field, rank)));
    }
}

/* The usable rows that differ from this one on a single axis, or else the first of all. */
INSTGEN_LOCAL void instgen_say_neighbours(instgen_text *out, const instgen_table *table,
                                          uint32_t row) {
    bool any = false;
    for (const instgen_axis *axis = table->axes; axis < table->axes + table->axis_count; axis++) {
        uint32_t first = row - instgen_index(axis, row) * axis->stride, shown = 0;
        for (uint32_t rank = 0; rank < axis->count && shown < INSTGEN_LIST_LIMIT; rank++) {
            uint32_t index = axis->choices.keys ? rank : instgen_ranked(axis->fields, rank);
            if (!instgen_is_usable(table, first + index * axis->stride))
                continue;
            if (shown++)
                instgen_say(out, ", ");
            else
                instgen_say(out,
                            "%s%s=", any ? "; or " : "; available with one change: ", axis->name);
            if (axis->choices.keys)
                instgen_say_axis_label(out, axis, index);
            else
                instgen_say_value(out, axis->fields, instgen_value(axis->fields, index));
            any = true;
        }
    }
    if (!any && table->instance_count) {
        instgen_say(out, "; the first available row is ");
        instgen_say_row(out, table, table->instances[0].row);
    }
}

INSTGEN_LOCAL const char *instgen_row_reason(const void *context, uint32_t row) {
    const instgen_table *table = (const instgen_table *)context;
    return table->reasons[instgen_reason_of(table, row)];
}

typedef struct {
    const void *context;
    const char *(*reason_of)(const void *context, uint32_t row);
    const char **reasons; /* those that differ, and then NULL */
} instgen_reasons;

/* A test that notes a row's reason, and ends the search when there is no room for more. */
INSTGEN_LOCAL bool instgen_note_reason(const void *context, uint32_t row) {
    const instgen_reasons *noted = (const instgen_reasons *)context;
    const char *reason = noted->reason_of(noted->context, row);
    uint32_t place = 0;
    while (noted->reasons[place] && strcmp(noted->reasons[place], reason) != 0)
        place++;
    noted->reasons[place] = reason;
    return place + 1 == INSTGEN_REASON_LIMIT;
}

/* For a request whose matches are all invalid: the reasons beside that of the best one. */
INSTGEN_LOCAL void instgen_say_other_reasons(instgen_text *out, const instgen_axis *axes,
                                             uint32_t axis_count, const int64_t *request,
                                             const char *(*reason_of)(const void *, uint32_t),
                                             const void *context) {
    const char *reasons[INSTGEN_REASON_LIMIT + 1] = {NULL};
    instgen_reasons noted = {context, reason_of, reasons};
    instgen_rows rows = {axes, axis_count, instgen_note_reason, NULL, NULL, &noted};
    instgen_search(&rows, request, 0, 0, INSTGEN_NONE);
    for (uint32_t place = 1; reasons[place]; place++)
        instgen_say(out, "%s%s", place == 1 ? "; other matches fail " : ", or ", reasons[place]);
    instgen_say(out, "%s", reasons[INSTGEN_REASON_LIMIT - 1] ? ", ..." : "");
}

INSTGEN_LOCAL void instgen_say_outcome(instgen_text *out, const instgen_table *table,
                                       const int64_t *request, uint32_t row) {
    static const char *const states[] = {"invalid", "built", "served", "compiled at run time",
                                         "omitted"};
    const char *reason = instgen_row_reason(table, row);
    instgen_say(out, "%s", states[instgen_state_of(table, row)]);
    if (instgen_is_usable(table, row))
        instgen_say(out, " %s %s", instgen_state_of(table, row) == INSTGEN_ROW_SERVED ? "by" : "as",
                    table->instances[instgen_instance_of(table, row)].name);
    instgen_say(out, "%s%s", *reason ? ": " : "", reason);
    if (!instgen_row_is_valid(table, row))
        instgen_say_other_reasons(out, table->axes, table->axis_count, request, instgen_row_reason,
                                  table);
    if (!instgen_is_usable(table, row))
        instgen_say_neighbours(out, table, row);
}

/* The axes with no match, or the fields in which a row differs from the request that reached it. */
INSTGEN_LOCAL void instgen_say_matches(instgen_text *out, const instgen_table *table,
                                       const int64_t *request, uint32_t row) {
    uint32_t unknown = 0;
    for (const instgen_axis *axis = table->axes; axis < table->axes + table->axis_count; axis++) {
        bool matched = instgen_best_choice(axis, request) != INSTGEN_NONE;
        if (!matched && row == INSTGEN_NONE) {
            instgen_say(out, "%s", unknown++ ? ". " : ": unknown value: ");
            instgen_say_unknown(out, axis, request);
        }
        for (uint32_t k = 0; matched && row != INSTGEN_NONE && k < axis->width; k++) {
            int64_t key = instgen_key(axis, instgen_index(axis, row), k);
            if (key == request[axis->place + k])
                continue;
            instgen_say(out, ", which takes ");
            instgen_say_fields(out, &axis->fields[k], 1, &key);
        }
    }
}

/* Returns the length of the whole text. */
INSTGEN_LOCAL size_t instgen_explain(const instgen_table *table, const int64_t *request, char *text,
                                     size_t size) {
    instgen_text out = {text, text ? size : 0, 0};
    instgen_code code = {true, NULL, false, NULL};
    instgen_reach reach;
    instgen_status status = instgen_judge(table, request, &reach, &code);
    uint32_t row = reach.asked;
    instgen_say(&out, "%s(", table->name);
    instgen_say_fields(&out, table->fields, table->field_count, request);
    instgen_say(&out, ")");
    instgen_say_matches(&out, table, request, row);
    if (row == INSTGEN_NONE)
        return out.length;
    if (reach.taken != row) {
        instgen_say(&out, ": %s, so it falls back to ",
                    instgen_is_usable(table, row) ? "not for this GPU" : "omitted");
        row = reach.taken;
        instgen_say_row(&out, table, row);
    }
    if (status == INSTGEN_OK)
        status = instgen_obtain(table, instgen_instance_of(table, row), &code);
    instgen_say(&out, ": ");
    instgen_say_outcome(&out, table, request, row);
    if (status != INSTGEN_OK && code.error)
        instgen_say(&out, "; but %s", code.error);
    return out.length;
}

#endif
