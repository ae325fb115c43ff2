#include "spec/row.h"

#include "base/buffer.h"
#include "base/text.h"
#include "spec/expr.h"

#include <inttypes.h>
#include <string.h>

Row row_at(const Spec *spec, uint32_t number) {
    Row row = {{0}};
    for (uint32_t a = spec->axis_count; a-- > 0; number /= spec->axes[a].count)
        row.at[a] = number % spec->axes[a].count;
    return row;
}

uint32_t row_number(const Spec *spec, const Row *row) {
    uint32_t number = 0;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        number += row->at[a] * spec->axes[a].stride;
    return number;
}

bool row_step(const Spec *spec, Row *row, uint32_t axes) {
    for (uint32_t a = spec->axis_count; a-- > 0;) {
        if (!(axes >> a & 1))
            continue;
        if (++row->at[a] < spec->axes[a].count)
            return true;
        row->at[a] = 0;
    }
    return false;
}

const char *row_name(const Spec *spec, uint32_t number) {
    Row row = row_at(spec, number);
    Buffer name = {0};
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        buffer_add_item(&name, ", ", spec->axes[a].name);
        buffer_add_char(&name, '=');
        buffer_add(&name, axis_label(&spec->axes[a], row.at[a]));
    }
    return buffer_text(&name);
}

/* A label may hold commas, so it ends only where the next axis is named. */
uint32_t row_find(const Spec *spec, const char *name) {
    Row row = {{0}};
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        size_t length = strlen(spec->axes[a].name);
        if (!text_starts_with(name, spec->axes[a].name) || name[length] != '=')
            return NONE;
        const char *label = name + length + 1, *end = strchr(label, '\0');
        if (a + 1 < spec->axis_count)
            end = strstr(label, arena_format(", %s=", spec->axes[a + 1].name));
        if (!end)
            return NONE;
        row.at[a] = axis_find_value(&spec->axes[a], arena_copy(label, (size_t)(end - label)));
        if (row.at[a] == NONE)
            return NONE;
        name = *end ? end + 2 : end;
    }
    return row_number(spec, &row);
}

uint32_t axis_find(const Spec *spec, const char *name) {
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (text_equal(spec->axes[a].name, name))
            return a;
    return NONE;
}

Strings axis_names(const Spec *spec) {
    Strings names = {0};
    for (uint32_t a = 0; a < spec->axis_count; a++)
        *LIST_ADD(names) = spec->axes[a].name;
    return names;
}

const char *axis_label(const Axis *axis, uint32_t value) {
    return axis->labels.keys.count ? axis->labels.keys.items[value]
                                   : variable_spelling(axis->self, value);
}

const char *axis_label_list(const Axis *axis) {
    if (axis->labels.keys.count)
        return text_list(axis->labels.keys);
    return arena_format("%s to %s%s", axis_label(axis, 0), axis_label(axis, axis->count - 1),
                        axis->step > 1 ? arena_format(" in steps of %" PRIu64, axis->step) : "");
}

uint32_t axis_find_integer(const Axis *axis, int64_t integer) {
    const int64_t *integers = axis->self->integers;
    if (axis->step) {
        uint64_t value = ((uint64_t)integer - (uint64_t)integers[0]) / axis->step;
        return value < axis->count && integers[value] == integer ? (uint32_t)value : NONE;
    }
    for (uint32_t value = 0; value < axis->count; value++)
        if (integers[value] == integer)
            return value;
    return NONE;
}

uint32_t axis_find_value(const Axis *axis, const char *text) {
    size_t label = map_find(&axis->labels, text);
    if (label != NOT_FOUND)
        return (uint32_t)label;
    const Variable *self = axis->self;
    int64_t integer;
    if (self->kind == VALUE_INTEGER)
        return text_to_integer(text, &integer) ? axis_find_integer(axis, integer) : NONE;
    /* A variable's own axis is its last, so that axis steps fastest through the cells. */
    for (uint32_t cell = 0; cell < self->cell_count; cell++)
        if (text_equal(variable_spelling(self, cell), text))
            return cell % axis->count;
    return NONE;
}

uint32_t axis_require_value(const Axis *axis, const char *text, Position at) {
    uint32_t value = axis_find_value(axis, text);
    if (value == NONE)
        diag_fatal(at, "'%s' is no value of %s (%s)%s", text, axis->name, axis_label_list(axis),
                   text_suggest(text, axis->labels.keys));
    return value;
}

bool axis_is_numeric(const Axis *axis) {
    return axis->self->integers != NULL;
}

bool axis_has_key(const Axis *axis, const Variable *variable) {
    for (size_t k = 0; k < axis->keys.count; k++)
        if (axis->keys.items[k].variable == variable)
            return true;
    return false;
}

const char *axis_key_name(const Axis *axis) {
    const char *name = axis->keys.count == 1 ? axis->keys.items[0].variable->name : axis->name;
    return text_equal(name, axis->name) ? NULL : name;
}

const char *axis_constant(const Spec *spec, const Axis *axis, uint32_t value) {
    return arena_format("%s_%s_%s", spec->name, axis->name, text_to_word(axis_label(axis, value)));
}

void variable_lay_out(const Spec *spec, Variable *variable) {
    variable->cell_count = 1;
    for (uint32_t a = spec->axis_count; a-- > 0;) {
        if (variable->axes >> a & 1) {
            variable->strides[a] = variable->cell_count;
            variable->cell_count *= spec->axes[a].count;
        }
    }
}

const char *variable_spelling(const Variable *variable, uint32_t cell) {
    if (variable->kind == VALUE_BOOLEAN)
        return variable->integers[cell] ? "true" : "false";
    if (variable->kind != VALUE_INTEGER)
        return variable->spellings[cell];
    Buffer digits = {0};
    buffer_add_number(&digits, variable->integers[cell]);
    return digits.text;
}

const Variable *variable_find(const Spec *spec, const char *name) {
    size_t index = map_find(&spec->variable_names, name);
    if (index != NOT_FOUND)
        return spec->variables.items[index];
    index = map_find(&spec->let_names, name);
    return index == NOT_FOUND ? NULL : spec->lets.items[index];
}

bool variable_needs_fact(const Variable *variable) {
    return variable->derivation && expr_needs_fact(variable->derivation);
}

const Variable *variable_require(const Spec *spec, const char *name, Position at) {
    const Variable *variable = variable_find(spec, name);
    if (variable && !variable->cell_count)
        diag_fatal(at, "the value of %s depends on itself", name);
    if (variable)
        return variable;
    Strings names = {0};
    text_append(&names, spec->variable_names.keys);
    text_append(&names, spec->let_names.keys);
    const char *hint = text_suggest(name, names);
    if (!*hint && names.count)
        hint = arena_format("; the variables here are %s", text_list(names));
    diag_fatal(at, "no variable is called '%s'%s", name, hint);
}
