#include "emit/axes.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/text.h"
#include "spec/row.h"

#include <stdlib.h>

/* The most places in a shortcut. */
#define SHORTCUT_LIMIT 4096
/* Constants lie above any integer that a caller might pass by mistake. */
#define LOWEST_CONSTANT (INT64_C(1) << 24)
#define CONSTANT_SPAN (INT64_C(1) << 30)

/* An axis's choices, before they are sorted. */
typedef struct {
    const Axis *axis;
    uint32_t width;
} Choices;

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
        for (const instgen_field *other = earlier->fields; other < earlier[a].fields; other++)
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

static void set_values(instgen_field *field, int64_t *values) {
    bool ascending = true, consecutive = true;
    for (uint32_t i = 1; i < field->count; i++) {
        ascending &= values[i - 1] < values[i];
        consecutive &= ascending && values[i - 1] == values[i] - 1;
    }
    field->first = consecutive ? values[0] : 0;
    field->values = consecutive ? NULL : values;
    if (ascending)
        return;
    uint32_t *order = NEW(uint32_t, field->count);
    for (uint32_t i = 0; i < field->count; i++)
        order[i] = i;
    qsort_r(order, field->count, sizeof *order, compare_values, values);
    field->ascending = order;
}

static bool all_powers_of_two(const instgen_field *field) {
    for (uint32_t i = 0; i < field->count; i++) {
        int64_t value = instgen_value(field, i);
        if (value > 0 && (value & (value - 1)))
            return false;
    }
    return true;
}

static void add_shortcut(instgen_field *field) {
    int64_t low = instgen_value(field, instgen_ranked(field, 0));
    int64_t high = instgen_value(field, instgen_ranked(field, field->count - 1));
    bool folds = field->match == INSTGEN_DIVIDES;
    if ((!field->values && field->match == INSTGEN_EXACT) || (folds && !all_powers_of_two(field)))
        return;
    low = low < 1 ? low : 1;
    high = high > 0 ? high : 0;
    if ((uint64_t)high - (uint64_t)low > SHORTCUT_LIMIT)
        return;
    uint32_t count = (uint32_t)(high - low) + 2;
    uint16_t *places = NEW(uint16_t, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t request = folds && high && i == count - 1 ? 2 * high : low + i;
        places[i] = (uint16_t)(instgen_best_match(field, request) + 1);
    }
    field->shortcut = (instgen_shortcut){places, low, count, folds};
}

static uint32_t choice_count(const Axis *axis) {
    return axis->enum_type ? (uint32_t)axis->enumerators.count : axis->count;
}

static int64_t choice_key(const Axis *axis, uint32_t choice, uint32_t k) {
    return axis->enum_type ? axis->enumerators.items[choice].number
                           : axis->keys.items[k].variable->integers[choice];
}

static Match match_of(const Axis *axis, uint32_t k) {
    return axis->enum_type ? MATCH_EXACT : axis->keys.items[k].match;
}

/* The better match first, key by key. */
static int compare_keys(const Choices *choices, uint32_t first, uint32_t second) {
    for (uint32_t k = 0; k < choices->width; k++) {
        int64_t a = choice_key(choices->axis, first, k), b = choice_key(choices->axis, second, k);
        Match match = match_of(choices->axis, k);
        if (a != b)
            return (a > b) == (match == MATCH_EXACT || match == MATCH_AT_LEAST) ? 1 : -1;
    }
    return 0;
}

static int compare_choices(const void *a, const void *b, void *choices) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    int order = compare_keys(choices, first, second);
    return order ? order : (first > second) - (first < second);
}

static int compare_numbers(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* What one key is in each choice. With `distinct`, each number once and in ascending order. */
static int64_t *list_keys(const Axis *axis, uint32_t k, bool distinct, uint32_t *count) {
    uint32_t all = *count = choice_count(axis);
    if (!distinct && !axis->enum_type)
        return axis->keys.items[k].variable->integers;
    int64_t *numbers = NEW(int64_t, all);
    for (uint32_t choice = 0; choice < all; choice++)
        numbers[choice] = choice_key(axis, choice, k);
    if (!distinct)
        return numbers;
    qsort(numbers, all, sizeof *numbers, compare_numbers);
    *count = 1;
    for (uint32_t i = 1; i < all; i++)
        if (numbers[i] != numbers[*count - 1])
            numbers[(*count)++] = numbers[i];
    return numbers;
}

/* Whether an axis's values are not just those of one field. */
static bool has_choices(const Axis *axis) {
    uint32_t distinct = axis->count;
    if (axis->enum_type)
        list_keys(axis, 0, true, &distinct);
    return axis->keys.count > 1 || axis->has_candidates || axis->enumerators.count > axis->count ||
           distinct < axis->count;
}

const Enumerator *axes_enumerator(const Axis *axis, int64_t number) {
    const Enumerator *enumerator = axis->enumerators.items;
    while (enumerator->number != number)
        enumerator++;
    return enumerator;
}

/* A value's first enumerator goes by the value's label, and any other by its own name. */
static const char **label_enumerators(const Axis *axis, const instgen_field *field) {
    const char **labels = NEW(const char *, field->count);
    for (uint32_t i = 0; i < field->count; i++) {
        const Enumerator *own = axes_enumerator(axis, instgen_value(field, i));
        bool is_first = own == axis->enumerators.items || own[-1].value != own->value;
        labels[i] = is_first ? axis_label(axis, own->value) : own->text;
    }
    return labels;
}

static instgen_field describe_field(const Axis *axis, uint32_t k, bool by_choices) {
    const Variable *key = axis->enum_type ? axis->self : axis->keys.items[k].variable;
    instgen_field field = {.name = axis->keys.count > 1 ? key->name : axis->name,
                           .labels = by_choices ? NULL : axis->labels.keys.items,
                           .otherwise = axis->otherwise,
                           .asked_by = axis->enum_type              ? INSTGEN_BY_ENUMERATOR
                                       : key->kind == VALUE_BOOLEAN ? INSTGEN_BY_BOOLEAN
                                                                    : INSTGEN_BY_INTEGER,
                           .match = (instgen_match)match_of(axis, k)};
    int64_t *values = list_keys(axis, k, by_choices, &field.count);
    set_values(&field, values);
    if (by_choices && axis->otherwise != NONE)
        field.otherwise = instgen_listed(&field, choice_key(axis, axis->otherwise, k));
    if (by_choices && axis->enum_type)
        field.labels = label_enumerators(axis, &field);
    add_shortcut(&field);
    return field;
}

static instgen_choices describe_choices(const Axis *axis, const instgen_field *first_field,
                                        uint32_t width) {
    Choices unsorted = {axis, width};
    uint32_t count = choice_count(axis), *order = NEW(uint32_t, count);
    for (uint32_t choice = 0; choice < count; choice++)
        order[choice] = choice;
    qsort_r(order, count, sizeof *order, compare_choices, &unsorted);
    int64_t *keys = NEW(int64_t, (size_t)count * width);
    uint32_t *indices = NEW(uint32_t, count), *starts = NEW(uint32_t, first_field->count);
    uint32_t *own = NEW(uint32_t, axis->count);
    instgen_choices choices = {keys, indices, starts, own, count, 0, 0};
    for (uint32_t place = count; place-- > 0;) {
        uint32_t choice = order[place];
        const Enumerator *enumerator = axis->enum_type ? &axis->enumerators.items[choice] : NULL;
        for (uint32_t k = 0; k < width; k++)
            keys[((size_t)place * width) + k] = choice_key(axis, choice, k);
        indices[place] = enumerator ? enumerator->value : choice;
        starts[instgen_listed(first_field, choice_key(axis, choice, 0))] = place;
        if (!enumerator || !choice || enumerator[-1].value != enumerator->value)
            own[indices[place]] = place;
        if (axis->otherwise != NONE && !compare_keys(&unsorted, choice, axis->otherwise)) {
            choices.otherwise = place;
            choices.otherwise_count++;
        }
    }
    return choices;
}

const instgen_axis *axes_describe(const Spec *spec) {
    instgen_axis *described = NEW(instgen_axis, spec->axis_count);
    instgen_field *fields = NEW(instgen_field, spec_field_count(spec));
    for (uint32_t a = 0, place = 0; a < spec->axis_count; place += described[a++].width) {
        const Axis *axis = &spec->axes[a];
        instgen_axis *seen = &described[a];
        *seen = (instgen_axis){.name = axis->name,
                               .labels = axis->labels.keys.items,
                               .count = axis->count,
                               .stride = axis->stride,
                               .fields = &fields[place],
                               .place = place,
                               .width = axis->keys.count ? (uint32_t)axis->keys.count : 1,
                               .skip_invalid = axis->skip_invalid,
                               .fallback = axis->fallback,
                               .may_be_ignored = spec->ignored_axes >> a & 1};
        if (!axis->keys.count && !axis->enum_type) {
            fields[place] = (instgen_field){.name = axis->name,
                                            .labels = seen->labels,
                                            .first = first_constant(spec, described, a),
                                            .count = axis->count,
                                            .otherwise = NONE};
            continue;
        }
        bool by_choices = has_choices(axis);
        for (uint32_t k = 0; k < seen->width; k++)
            fields[place + k] = describe_field(axis, k, by_choices);
        if (by_choices)
            seen->choices = describe_choices(axis, seen->fields, seen->width);
    }
    return described;
}
