#include "emit/key.h"

#include "base/text.h"
#include "spec/row.h"

#include <inttypes.h>

#define ITEMS_PER_LINE 16

const char *key_field_type(const instgen_field *field) {
    return field->asked_by == INSTGEN_BY_BOOLEAN    ? "bool"
           : field->asked_by == INSTGEN_BY_CONSTANT ? "int32_t"
                                                    : "int64_t";
}

static const char *variable_type(const Variable *variable) {
    return variable->kind == VALUE_BOOLEAN ? "bool" : "int64_t";
}

const char *key_literal(int64_t value) {
    return value == INT64_MIN ? "INT64_MIN" : arena_format("%" PRId64, value);
}

/* Starts the item with this index in an initializer. */
static Buffer *next_item(Buffer *list, size_t index) {
    if (index)
        buffer_add(list, index % ITEMS_PER_LINE ? ", " : ",\n    ");
    return list;
}

static const char *number_list(const int64_t *numbers, size_t count) {
    Buffer list = {0};
    for (size_t i = 0; numbers && i < count; i++)
        buffer_add(next_item(&list, i), key_literal(numbers[i]));
    return list.text;
}

static const char *index_list(const uint32_t *indices, uint32_t count) {
    Buffer list = {0};
    for (uint32_t i = 0; indices && i < count; i++)
        buffer_add_number(next_item(&list, i), indices[i]);
    return list.text;
}

static const char *text_items(const char *const *texts, uint32_t count) {
    Buffer list = {0};
    for (uint32_t i = 0; texts && i < count; i++)
        buffer_add_c_string(next_item(&list, i), texts[i]);
    return list.text;
}

static const char *flag_text(bool flag) {
    return flag ? "true" : "false";
}

/* What a field takes, for its comment. */
static const char *summary(const Spec *spec, const Axis *axis, const instgen_field *field) {
    if (axis->enum_type)
        return arena_format("a %s, or one of %s_%s_*", axis->enum_type, spec->name, axis->name);
    if (!axis->keys.count)
        return arena_format("one of %s_%s_*", spec->name, axis->name);
    Strings values = {0};
    for (uint32_t i = 0; axis->labels.keys.count && i < field->count; i++)
        *LIST_ADD(values) = field->asked_by == INSTGEN_BY_BOOLEAN
                                ? flag_text(instgen_value(field, i))
                                : arena_format("%" PRId64, instgen_value(field, i));
    static const char *const takes[] = {"", "takes the smallest that is no less, of ",
                                        "takes the largest divisor of ",
                                        "takes the largest that is no more, of "};
    return arena_format(
        "%s%s%s", takes[field->match], values.count ? text_list(values) : axis_label_list(axis),
        field->otherwise == NONE
            ? ""
            : arena_format("; otherwise %" PRId64, instgen_value(field, field->otherwise)));
}

/* What else a field's values are called, if that says more than their labels; or NULL. */
static const char *const *spellings_of(const Axis *axis, const instgen_field *field) {
    const Variable *self = axis->self;
    if (!axis->enum_type && (axis->keys.count || self->axes != UINT32_C(1) << self->axis))
        return NULL;
    const char **spellings = NEW(const char *, field->count);
    bool differ = false;
    for (uint32_t i = 0; i < field->count; i++) {
        spellings[i] = axis->enum_type ? axes_enumerator(axis, instgen_value(field, i))->text
                                       : self->spellings[i];
        differ |= !text_equal(spellings[i], field->labels[i]);
    }
    return differ ? spellings : NULL;
}

static void set_field(Scope *scope, const Spec *spec, const Axis *axis, const instgen_axis *seen,
                      uint32_t k) {
    static const char *const ways[] = {"CONSTANT", "INTEGER", "BOOLEAN", "ENUMERATOR"};
    static const char *const matches[] = {"EXACT", "AT_LEAST", "DIVIDES", "AT_MOST"};
    const instgen_field *field = &seen->fields[k];
    Buffer places = {0};
    for (uint32_t i = 0; i < field->shortcut.count; i++)
        buffer_add_number(next_item(&places, i), field->shortcut.places[i]);
    scope_set(scope, "field", field->name);
    scope_set_number(scope, "place", seen->place + k);
    scope_set_number(scope, "number", axis - spec->axes);
    scope_set_number(scope, "key_number", k);
    scope_set(scope, "key", axis_key_name(axis));
    scope_set(scope, "summary", summary(spec, axis, field));
    scope_set(scope, "field_type", key_field_type(field));
    scope_set(scope, "asked_by", ways[field->asked_by]);
    scope_set(scope, "match", matches[field->match]);
    scope_set(scope, "lowest", key_literal(field->first));
    scope_set_number(scope, "count", field->count);
    scope_set(scope, "otherwise",
              field->otherwise == NONE ? "INSTGEN_NONE" : key_literal(field->otherwise));
    scope_set(scope, "shortcut",
              arena_format("%s, %" PRIu32 ", %s", key_literal(field->shortcut.first),
                           field->shortcut.count, flag_text(field->shortcut.by_lowest_bit)));
    scope_set(scope, "own_labels",
              field->labels == seen->labels ? NULL : text_items(field->labels, field->count));
    scope_set(scope, "labels",
              !field->labels ? "NULL"
              : field->labels == seen->labels
                  ? arena_format("labels_%d", (int)(axis - spec->axes))
                  : arena_format("field_labels_%" PRIu32, seen->place + k));
    scope_set(scope, "spellings", text_items(spellings_of(axis, field), field->count));
    scope_set(scope, "numbers", number_list(field->values, field->count));
    scope_set(scope, "ascending", index_list(field->ascending, field->count));
    scope_set(scope, "places", places.text);
}

/* C's enums hold only an int, so larger constants are macros. */
static void set_constants(Scope *scope, const Spec *spec, const Axis *axis,
                          const instgen_axis *seen) {
    bool fit = true;
    scope_set(scope, "constants", NULL);
    for (uint32_t i = 0; !axis->keys.count && i < axis->count; i++) {
        int64_t number = instgen_key(seen, i, 0);
        Scope *item = scope_add(scope, "constants");
        scope_set(item, "constant", axis_constant(spec, axis, i));
        scope_set(item, "value", key_literal(number));
        fit &= number >= INT32_MIN && number <= INT32_MAX;
    }
    scope_set_flag(scope, "as_enum", !axis->keys.count && fit);
    scope_set_flag(scope, "as_macros", !fit);
    scope_set(scope, "enum_type", axis->enum_type);
}

static void set_axis(Scope *scope, const Spec *spec, const Axis *axis, const instgen_axis *seen) {
    const instgen_choices *choices = &seen->choices;
    scope_set(scope, "axis", axis->name);
    scope_set_number(scope, "number", axis - spec->axes);
    scope_set_number(scope, "count", axis->count);
    scope_set_number(scope, "stride", axis->stride);
    scope_set_number(scope, "place", seen->place);
    scope_set_number(scope, "width", seen->width);
    scope_set(scope, "flags",
              arena_format("%s, %s, %s", flag_text(seen->skip_invalid), flag_text(seen->fallback),
                           flag_text(seen->may_be_ignored)));
    scope_set(scope, "labels", text_items(seen->labels, axis->count));
    scope_set(scope, "keys", number_list(choices->keys, (size_t)choices->count * seen->width));
    scope_set(scope, "indices", index_list(choices->indices, choices->count));
    scope_set(scope, "starts", index_list(choices->starts, seen->fields->count));
    scope_set(scope, "own", index_list(choices->own, axis->count));
    scope_set(scope, "choice_counts",
              arena_format("%" PRIu32 ", %" PRIu32 ", %" PRIu32, choices->count, choices->otherwise,
                           choices->otherwise_count));
    set_constants(scope, spec, axis, seen);
}

void key_fill_scope(const Spec *spec, Scope *scope) {
    const instgen_axis *described = axes_describe(spec);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        set_axis(scope_add(scope, "axes"), spec, &spec->axes[a], &described[a]);
        for (uint32_t k = 0; k < described[a].width; k++)
            set_field(scope_add(scope, "fields"), spec, &spec->axes[a], &described[a], k);
    }
    scope_set_number(scope, "axis_count", spec->axis_count);
    scope_set_number(scope, "field_count", spec_field_count(spec));
    scope_set(scope, "variables", NULL);
    for (size_t v = 0; v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        const Axis *axis = &spec->axes[variable->axis];
        if (!variable->integers || variable == axis->self || axis_has_key(axis, variable))
            continue;
        Scope *item = scope_add(scope, "variables");
        scope_set(item, "variable", variable->name);
        scope_set(item, "axis", axis->name);
        scope_set_number(item, "number", variable->axis);
        scope_set(item, "field_type", variable_type(variable));
        scope_set(item, "numbers", number_list(variable->integers, axis->count));
    }
}

void key_fill_lets(const Spec *spec, const uint32_t *rows, size_t count, Scope *scope) {
    scope_set(scope, "lets", NULL);
    for (size_t v = 0; v < spec->lets.count; v++) {
        const Variable *let = spec->lets.items[v];
        if (!let->integers)
            continue;
        int64_t *numbers = NEW(int64_t, count + 1); /* an array cannot be empty */
        for (size_t i = 0; i < count; i++) {
            Row row = row_at(spec, rows[i]);
            numbers[i] = let->integers[variable_cell(let, &row)];
        }
        Scope *item = scope_add(scope, "lets");
        scope_set(item, "variable", let->name);
        scope_set(item, "field_type", variable_type(let));
        scope_set(item, "numbers", number_list(numbers, count + 1));
    }
}
