#include "emit/axes.h"

#include "base/hash.h"
#include "base/text.h"
#include "spec/row.h"

#include <inttypes.h>
#include <stdlib.h>

/* The most places in a shortcut. */
#define SHORTCUT_LIMIT 4096
/* Constants lie above any integer that a caller might pass by mistake. */
#define LOWEST_CONSTANT (INT64_C(1) << 24)
#define CONSTANT_SPAN (INT64_C(1) << 30)
#define ITEMS_PER_LINE 16

/* Where an axis's constants start. That depends on its labels, so a caller that was compiled
 * before an edit gets an unknown value and not another row. */
static int64_t first_constant(const Spec *spec, const instgen_axis *earlier, uint32_t a) {
    const Axis *axis = &spec->axes[a];
    Buffer key = {0};
    buffer_format(&key, "%s\n%s\n%s", spec->name, axis->name, text_join(axis->labels.keys, "\n"));
    for (;; buffer_add_char(&key, '+')) {
        int64_t first =
            LOWEST_CONSTANT + (int64_t)(hash_bytes(key.text, key.length) % CONSTANT_SPAN);
        bool overlaps = false;
        for (const instgen_axis *other = earlier; other < earlier + a; other++)
            overlaps |= other->asked_by == INSTGEN_BY_CONSTANT &&
                        first < other->first + other->count && other->first < first + axis->count;
        if (!overlaps)
            return first;
    }
}

static int compare_values(const void *a, const void *b, void *context) {
    const int64_t *values = context;
    int64_t first = values[*(const uint32_t *)a], second = values[*(const uint32_t *)b];
    return (first > second) - (first < second);
}

static void set_values(instgen_axis *axis, int64_t *values) {
    bool ascending = true, consecutive = true;
    for (uint32_t i = 1; i < axis->count; i++) {
        ascending &= values[i - 1] < values[i];
        consecutive &= ascending && values[i - 1] == values[i] - 1;
    }
    axis->first = consecutive ? values[0] : 0;
    axis->values = consecutive ? NULL : values;
    if (ascending)
        return;
    uint32_t *order = NEW(uint32_t, axis->count);
    for (uint32_t i = 0; i < axis->count; i++)
        order[i] = i;
    qsort_r(order, axis->count, sizeof *order, compare_values, values);
    axis->ascending = order;
}

static bool all_powers_of_two(const instgen_axis *axis) {
    for (uint32_t i = 0; i < axis->count; i++) {
        int64_t value = instgen_value(axis, i);
        if (value > 0 && (value & (value - 1)))
            return false;
    }
    return true;
}

static void add_shortcut(instgen_axis *axis) {
    int64_t low = instgen_value(axis, instgen_ranked(axis, 0));
    int64_t high = instgen_value(axis, instgen_ranked(axis, axis->count - 1));
    bool folds = axis->match == INSTGEN_DIVIDES;
    if ((!axis->values && axis->match == INSTGEN_EXACT) || (folds && !all_powers_of_two(axis)))
        return;
    low = low < 1 ? low : 1;
    high = high > 0 ? high : 0;
    if ((uint64_t)high - (uint64_t)low > SHORTCUT_LIMIT)
        return;
    uint32_t count = (uint32_t)(high - low) + 2;
    uint16_t *places = NEW(uint16_t, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t request = folds && high && i == count - 1 ? 2 * high : low + i;
        places[i] = (uint16_t)(instgen_best_match(axis, request) + 1);
    }
    axis->shortcut = (instgen_shortcut){places, low, count, folds};
}

const instgen_axis *axes_describe(const Spec *spec) {
    instgen_axis *described = NEW(instgen_axis, spec->axis_count);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        described[a] = (instgen_axis){.name = axis->name,
                                      .labels = axis->labels.keys.items,
                                      .count = axis->count,
                                      .stride = axis->stride,
                                      .otherwise = axis->otherwise,
                                      .match = (instgen_match)axis->match,
                                      .skip_invalid = axis->skip_invalid,
                                      .fallback = axis->fallback};
        if (!axis_is_numeric(axis)) {
            described[a].first = first_constant(spec, described, a);
            continue;
        }
        described[a].asked_by =
            axis->self->kind == VALUE_BOOLEAN ? INSTGEN_BY_BOOLEAN : INSTGEN_BY_INTEGER;
        set_values(&described[a], axis->self->integers);
        add_shortcut(&described[a]);
    }
    return described;
}

const char *axes_field_type(const Variable *variable) {
    ValueKind kind = variable->kind;
    return kind == VALUE_BOOLEAN ? "bool" : kind == VALUE_INTEGER ? "int64_t" : "int32_t";
}

const char *axes_literal(int64_t value) {
    return value == INT64_MIN ? "INT64_MIN" : arena_format("%" PRId64, value);
}

/* Starts the item with this index in an initializer. */
static Buffer *next_item(Buffer *list, uint32_t index) {
    if (index)
        buffer_add(list, index % ITEMS_PER_LINE ? ", " : ",\n    ");
    return list;
}

static const char *number_list(const int64_t *numbers, uint32_t count) {
    Buffer list = {0};
    for (uint32_t i = 0; numbers && i < count; i++)
        buffer_add(next_item(&list, i), axes_literal(numbers[i]));
    return list.text;
}

static void set_arrays(Scope *scope, const instgen_axis *axis) {
    Buffer labels = {0}, ascending = {0}, places = {0};
    for (uint32_t i = 0; axis->labels && i < axis->count; i++)
        buffer_add_c_string(next_item(&labels, i), axis->labels[i]);
    for (uint32_t i = 0; axis->ascending && i < axis->count; i++)
        buffer_add(next_item(&ascending, i), axes_literal(axis->ascending[i]));
    for (uint32_t i = 0; i < axis->shortcut.count; i++)
        buffer_add(next_item(&places, i), axes_literal(axis->shortcut.places[i]));
    scope_set(scope, "labels", labels.text);
    scope_set(scope, "numbers", number_list(axis->values, axis->count));
    scope_set(scope, "ascending", ascending.text);
    scope_set(scope, "places", places.text);
}

/* What a field takes, for its comment. */
static const char *summary(const Spec *spec, const Axis *axis) {
    if (!axis_is_numeric(axis))
        return arena_format("one of %s_%s_*", spec->name, axis->name);
    Strings values = {0};
    for (uint32_t i = 0; axis->labels.keys.count && i < axis->count; i++)
        *LIST_ADD(values) = variable_spelling(axis->self, i);
    static const char *const takes[] = {"", "takes the smallest that is no less, of ",
                                        "takes the largest divisor of "};
    return arena_format(
        "%s%s%s%s", takes[axis->match], values.count ? text_list(values) : axis_label_list(axis),
        axis->otherwise == NONE ? "" : "; otherwise ",
        axis->otherwise == NONE ? "" : variable_spelling(axis->self, axis->otherwise));
}

static void set_axis(Scope *scope, const Spec *spec, const Axis *axis, const instgen_axis *seen) {
    static const char *const ways[] = {"INSTGEN_BY_CONSTANT", "INSTGEN_BY_INTEGER",
                                       "INSTGEN_BY_BOOLEAN"};
    static const char *const matches[] = {"INSTGEN_EXACT", "INSTGEN_AT_LEAST", "INSTGEN_DIVIDES"};
    scope_set(scope, "axis", axis->name);
    scope_set_number(scope, "number", axis - spec->axes);
    bool has_two_names = axis->key && !text_equal(axis->key->name, axis->name);
    scope_set(scope, "key", has_two_names ? axis->key->name : NULL);
    scope_set(scope, "summary", summary(spec, axis));
    scope_set(scope, "field_type", axes_field_type(axis->self));
    scope_set(scope, "asked_by", ways[seen->asked_by]);
    scope_set(scope, "match", matches[seen->match]);
    scope_set(scope, "lowest", axes_literal(seen->first));
    scope_set_number(scope, "count", axis->count);
    scope_set_number(scope, "stride", axis->stride);
    scope_set(scope, "otherwise",
              axis->otherwise == NONE ? "INSTGEN_NONE" : axes_literal(axis->otherwise));
    scope_set(scope, "skip_invalid", axis->skip_invalid ? "true" : "false");
    scope_set(scope, "fallback", axis->fallback ? "true" : "false");
    scope_set(scope, "shortcut",
              arena_format("%s, %" PRIu32 ", %s", axes_literal(seen->shortcut.first),
                           seen->shortcut.count, seen->shortcut.by_lowest_bit ? "true" : "false"));
    scope_set_flag(scope, "by_constant", !axis_is_numeric(axis));
    for (uint32_t i = 0; !axis_is_numeric(axis) && i < axis->count; i++) {
        Scope *value = scope_add(scope, "values");
        scope_set(value, "constant", axis_constant(spec, axis, i));
        scope_set_number(value, "value", seen->first + i);
    }
    set_arrays(scope, seen);
}

void axes_fill_scope(const Spec *spec, Scope *scope) {
    const instgen_axis *described = axes_describe(spec);
    for (uint32_t a = 0; a < spec->axis_count; a++)
        set_axis(scope_add(scope, "axes"), spec, &spec->axes[a], &described[a]);
    scope_set(scope, "variables", NULL);
    for (size_t v = 0; v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        const Axis *axis = &spec->axes[variable->axis];
        if (!variable->integers || text_equal(variable->name, axis->name) || variable == axis->key)
            continue;
        Scope *item = scope_add(scope, "variables");
        scope_set(item, "variable", variable->name);
        scope_set(item, "axis", axis->name);
        scope_set_number(item, "number", variable->axis);
        scope_set(item, "field_type", axes_field_type(variable));
        scope_set(item, "numbers", number_list(variable->integers, axis->count));
    }
}
