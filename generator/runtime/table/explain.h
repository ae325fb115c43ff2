/* Says in words what becomes of a request. */
#ifndef INSTGEN_RUNTIME_TABLE_EXPLAIN_H
#define INSTGEN_RUNTIME_TABLE_EXPLAIN_H

#include "runtime/table/lookup.h"

/* A list in a message stops after this many values. */
#define INSTGEN_LIST_LIMIT 32

INSTGEN_LOCAL void instgen_say_label(instgen_text *out, const instgen_axis *axis, uint32_t index) {
    if (axis->labels)
        instgen_say(out, "%s", axis->labels[index]);
    else
        instgen_say(out, "%lld", (long long)instgen_value(axis, index));
}

/* A value as callers ask for it. */
INSTGEN_LOCAL void instgen_say_value(instgen_text *out, const instgen_axis *axis, int64_t value) {
    uint32_t index = instgen_best_match(axis, value);
    if (axis->asked_by == INSTGEN_BY_BOOLEAN)
        instgen_say(out, "%s", value ? "true" : "false");
    else if (axis->asked_by == INSTGEN_BY_CONSTANT && index != INSTGEN_NONE)
        instgen_say_label(out, axis, index);
    else
        instgen_say(out, "%lld", (long long)value);
}

/* A row by its labels: "IdxT=int64_t, PqBits=8". */
INSTGEN_LOCAL void instgen_say_row(instgen_text *out, const instgen_table *table, uint32_t row) {
    for (uint32_t a = 0; a < table->axis_count; a++) {
        instgen_say(out, "%s%s=", a ? ", " : "", table->axes[a].name);
        instgen_say_label(out, &table->axes[a], instgen_index(&table->axes[a], row));
    }
}

/* Why a value has no match, and the values that there are. */
INSTGEN_LOCAL void instgen_say_unknown(instgen_text *out, const instgen_axis *axis, int64_t value) {
    const char *fault = "is not one of its values";
    if (axis->asked_by == INSTGEN_BY_CONSTANT)
        fault = value ? "is not one of its constants" : "was never set";
    else if (value > 0 && axis->match != INSTGEN_EXACT)
        fault = axis->match == INSTGEN_AT_LEAST ? "is more than its largest value"
                                                : "is no multiple of any of its values";
    instgen_say(out, "%s=", axis->name);
    instgen_say_value(out, axis, value);
    instgen_say(out, " %s; available: ", fault);
    for (uint32_t index = 0; index < axis->count; index++) {
        bool skip = index == INSTGEN_LIST_LIMIT && index + 1 < axis->count;
        instgen_say(out, "%s", skip ? ", ..., " : index ? ", " : "");
        index = skip ? axis->count - 1 : index;
        instgen_say_value(out, axis, instgen_value(axis, index));
    }
}

/* The usable rows that differ from this one on a single axis, or else the first of all. */
INSTGEN_LOCAL void instgen_say_neighbours(instgen_text *out, const instgen_table *table,
                                          uint32_t row) {
    bool any = false;
    for (const instgen_axis *axis = table->axes; axis < table->axes + table->axis_count; axis++) {
        uint32_t first = row - instgen_index(axis, row) * axis->stride, shown = 0;
        for (uint32_t index = 0; index < axis->count && shown < INSTGEN_LIST_LIMIT; index++) {
            if (!instgen_is_usable(table, first + index * axis->stride))
                continue;
            if (shown++)
                instgen_say(out, ", ");
            else
                instgen_say(out,
                            "%s%s=", any ? "; or " : "; available with one change: ", axis->name);
            instgen_say_value(out, axis, instgen_value(axis, index));
            any = true;
        }
    }
    if (!any && table->instance_count) {
        instgen_say(out, "; the first available row is ");
        instgen_say_row(out, table, table->instances[0].row);
    }
}

INSTGEN_LOCAL void instgen_say_outcome(instgen_text *out, const instgen_table *table,
                                       uint32_t row) {
    static const char *const states[] = {"invalid", "built", "served", "compiled at run time",
                                         "omitted"};
    const char *reason = instgen_reason_of(table, row);
    instgen_say(out, "%s", states[instgen_state_of(table, row)]);
    if (instgen_is_usable(table, row))
        instgen_say(out, " %s %s", instgen_state_of(table, row) == INSTGEN_ROW_SERVED ? "by" : "as",
                    table->instances[instgen_instance_of(table, row)].name);
    instgen_say(out, "%s%s", *reason ? ": " : "", reason);
    if (!instgen_is_usable(table, row))
        instgen_say_neighbours(out, table, row);
}

/* Returns the length of the whole text. */
INSTGEN_LOCAL size_t instgen_explain(const instgen_table *table, const int64_t *request, char *text,
                                     size_t size) {
    instgen_text out = {text, text ? size : 0, 0};
    instgen_code code = {true, NULL, false, NULL};
    instgen_reach reach;
    instgen_status status = instgen_judge(table, request, &reach, &code);
    uint32_t row = reach.asked, unknown = 0;
    instgen_say(&out, "%s(", table->name);
    for (uint32_t a = 0; a < table->axis_count; a++) {
        instgen_say(&out, "%s%s=", a ? ", " : "", table->axes[a].name);
        instgen_say_value(&out, &table->axes[a], request[a]);
    }
    instgen_say(&out, ")");
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        if (instgen_best_match(axis, request[a]) == INSTGEN_NONE) {
            instgen_say(&out, "%s", unknown++ ? ". " : ": unknown value: ");
            instgen_say_unknown(&out, axis, request[a]);
        } else if (row != INSTGEN_NONE &&
                   instgen_value(axis, instgen_index(axis, row)) != request[a]) {
            instgen_say(&out, ", which takes %s=%lld", axis->name,
                        (long long)instgen_value(axis, instgen_index(axis, row)));
        }
    }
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
    instgen_say_outcome(&out, table, row);
    if (status != INSTGEN_OK && code.error)
        instgen_say(&out, "; but %s", code.error);
    return out.length;
}

#endif
