#include "spec/axes.h"

#include "base/text.h"
#include "spec/enumerators.h"
#include "spec/imports.h"
#include "spec/matching.h"
#include "spec/names.h"
#include "spec/pattern.h"
#include "spec/row.h"
#include "spec/scalar.h"

#include <inttypes.h>
#include <string.h>

#define FORMS "types values range cases from"
#define SETTINGS                                                                                   \
    "name step key enum enumerators match otherwise skip_invalid fallback unused link description"

static Axis *current_axis(Spec *spec) {
    return &spec->axes[spec->axis_count - 1];
}

static void set_count(Spec *spec, uint64_t count, Position at) {
    if (!count)
        diag_fatal(at, "the axis %s has no values", current_axis(spec)->name);
    if (count > MAX_ROWS || count * spec->row_count > MAX_ROWS)
        diag_fatal(at, "with the axis %s there are more rows than the limit of %s (2^24)",
                   current_axis(spec)->name, text_count(MAX_ROWS));
    current_axis(spec)->count = (uint32_t)count;
    spec->row_count *= (uint32_t)count;
}

static Variable *new_variable(const Spec *spec, const char *name, ValueKind kind) {
    Variable *variable = NEW(Variable, 1);
    uint32_t axis = spec->axis_count - 1;
    *variable = (Variable){.name = name, .kind = kind, .axis = axis, .axes = UINT32_C(1) << axis};
    variable_lay_out(spec, variable);
    return variable;
}

/* Makes a variable visible to the holes of later axes, and to rules. */
static void publish(Spec *spec, Variable *variable, Position at) {
    names_check_field(variable->name, at);
    if (!map_add(&spec->variable_names, variable->name))
        diag_fatal(at, "there is already an axis or a variable called '%s'", variable->name);
    variable->index = (uint32_t)spec->variables.count;
    *LIST_ADD(spec->variables) = variable;
}

static const char *kind_name(ValueKind kind) {
    return kind == VALUE_INTEGER ? "an integer" : kind == VALUE_BOOLEAN ? "a boolean" : "C++ text";
}

/* A variable of the current axis, from one JSON scalar for each of the axis's values. */
static Variable *read_variable(Spec *spec, const char *name, const Node **nodes, bool is_type) {
    uint32_t count = current_axis(spec)->count;
    int64_t *integers = NEW(int64_t, count);
    ValueKind kind = scalar_classify(nodes[0], integers);
    Variable *variable = new_variable(spec, name, is_type ? VALUE_TYPE : kind);
    variable->places = NEW(Position, count);
    for (uint32_t i = 0; i < count; i++) {
        ValueKind own = scalar_classify(nodes[i], &integers[i]);
        variable->places[i] = scalar_start(nodes[i]);
        if (is_type && (own != VALUE_TEXT || !*text_trim(nodes[i]->string)))
            diag_fatal(nodes[i]->at, "expected a C++ type, saw %s",
                       own == VALUE_TEXT ? "an empty string" : kind_name(own));
        if (own != kind)
            diag_fatal(nodes[i]->at, "the values of %s are mixed: this is %s, the first is %s",
                       name, kind_name(own), kind_name(kind));
    }
    if (kind != VALUE_TEXT) {
        variable->integers = integers;
        return variable;
    }
    Pattern *patterns = NEW(Pattern, count);
    for (uint32_t i = 0; i < count; i++) {
        patterns[i] = pattern_parse(spec, nodes[i]->string, variable->places[i]);
        variable->axes |= patterns[i].axes;
        pattern_check_value(&patterns[i], nodes[i]->at);
    }
    variable_lay_out(spec, variable);
    pattern_fill(spec, variable, patterns);
    return variable;
}

static void add_label(Axis *axis, const char *label, const Node *value) {
    Position at = value->key ? value->key_at : value->at;
    if (!*label)
        diag_fatal(at, "a label may not be empty; write {\"label\": value}");
    if (!map_add(&axis->labels, label))
        diag_fatal(at, "duplicate value: %s has '%s' twice", axis->name, label);
}

/* The values of a list or of an object with labels, in the axis's order. */
static const Node **open_values(Spec *spec, const Node *form) {
    if (form->kind != NODE_ARRAY && form->kind != NODE_OBJECT)
        diag_fatal(form->at, "expected a list or an object for '%s', saw %s", form->key,
                   node_kind_name(form->kind));
    set_count(spec, form->count, form->at);
    return node_ordered(form);
}

/* Callers ask for integers and booleans by value, and everyone may name a value by spelling. */
static void check_unambiguous(const Axis *axis, const Node **values) {
    Map seen = {0};
    for (uint32_t i = 0; i < axis->count; i++) {
        const char *spelling = scalar_spelling(values[i]);
        if (!map_add(&seen, spelling) && axis_is_numeric(axis) && !axis->is_cases)
            diag_fatal(values[i]->at, "duplicate value: %s has %s twice", axis->name, spelling);
        size_t other = map_find(&axis->labels, spelling);
        if (other != NOT_FOUND && !text_equal(scalar_spelling(values[other]), spelling))
            diag_fatal(values[i]->at, "'%s' is the spelling of this value and the label of another",
                       spelling);
    }
}

static void read_values(Spec *spec, const Node *form) {
    Axis *axis = current_axis(spec);
    const Node **values = open_values(spec, form);
    Variable *variable = read_variable(spec, axis->name, values, text_equal(form->key, "types"));
    for (uint32_t i = 0; i < axis->count; i++)
        add_label(axis, values[i]->key ? values[i]->key : scalar_spelling(values[i]), values[i]);
    axis->self = variable;
    check_unambiguous(axis, values);
    publish(spec, variable, axis->at);
}

static void read_range(Spec *spec, const Node *form, const Node *step) {
    int64_t first, last;
    if (node_expect(form, NODE_ARRAY)->count != 2 ||
        scalar_classify(&form->items[0], &first) != VALUE_INTEGER ||
        scalar_classify(&form->items[1], &last) != VALUE_INTEGER)
        diag_fatal(form->at, "a range is two integers: [first, last]");
    if (last < first)
        diag_fatal(form->at, "this range is empty: %" PRId64 " is above %" PRId64, first, last);
    uint64_t span = (uint64_t)last - (uint64_t)first;
    Axis *axis = current_axis(spec);
    if (step && step->integer < 1)
        diag_fatal(step->at, "a step is at least 1");
    axis->step = step ? (uint64_t)step->integer : 1;
    if (step && span % axis->step)
        diag_fatal(step->at, "steps of %" PRId64 " from %" PRId64 " do not reach %" PRId64,
                   step->integer, first, last);
    set_count(spec, span < UINT64_MAX ? (span / axis->step) + 1 : span, form->at);
    Variable *variable = new_variable(spec, axis->name, VALUE_INTEGER);
    variable->integers = NEW(int64_t, axis->count);
    for (uint32_t i = 0; i < axis->count; i++)
        variable->integers[i] = (int64_t)((uint64_t)first + (i * axis->step));
    axis->self = variable;
    publish(spec, variable, axis->at);
}

/* columns[v][c] is variable v of case c, with the variables in byte order. */
static const Node ***tie_cases(const Node **cases, uint32_t count) {
    size_t width = node_expect(cases[0], NODE_OBJECT)->count;
    if (!width)
        diag_fatal(cases[0]->at, "a case needs at least one variable");
    const Node ***columns = NEW(const Node **, width);
    const Node **first = node_ordered(cases[0]);
    for (uint32_t c = 0; c < count; c++) {
        const Node **members = node_ordered(node_expect(cases[c], NODE_OBJECT));
        for (size_t v = 0; v < width || v < cases[c]->count; v++) {
            int order = v == width             ? -1
                        : v == cases[c]->count ? 1
                                               : strcmp(members[v]->key, first[v]->key);
            if (order < 0)
                diag_fatal(members[v]->key_at,
                           "each case needs the same variables, and the first "
                           "has no '%s'",
                           members[v]->key);
            if (order > 0)
                diag_fatal(cases[c]->at,
                           "each case needs the same variables, and this one has "
                           "no '%s'",
                           first[v]->key);
            columns[v] = c ? columns[v] : NEW(const Node *, count);
            columns[v][c] = members[v];
        }
    }
    return columns;
}

/* Adds the variables that `key` names to the axis's keys. Returns their places among `tied`. */
static size_t *read_keys(Axis *axis, const Node *key, Variable **tied, Strings names) {
    Node list = key ? scalar_list(key) : (Node){0};
    if (key && !list.count)
        diag_fatal(key->at, "'key' names no variable");
    size_t *places = NEW(size_t, list.count);
    Map seen = {0};
    for (size_t k = 0; k < list.count; k++) {
        const char *name = node_expect(&list.items[k], NODE_STRING)->string;
        size_t v = places[k] = text_index(names, name);
        if (v == NOT_FOUND || !tied[v]->integers)
            diag_fatal(list.items[k].at, "the key '%s' is no integer variable of these cases%s",
                       name, v == NOT_FOUND ? text_suggest(name, names) : "");
        if (!map_add(&seen, name))
            diag_fatal(list.items[k].at, "the key %s is named twice", name);
        LIST_ADD(axis->keys)->variable = tied[v];
    }
    return places;
}

/* A listed case is labelled by its keys and, if those do not tell it apart, its other values. */
static void label_cases(Axis *axis, const Node **cases, const Node ***columns, const size_t *keys) {
    size_t width = cases[0]->count;
    bool *is_key = NEW(bool, width);
    Buffer *labels = NEW(Buffer, axis->count);
    size_t *kinds = NEW(size_t, axis->count), *sizes = NEW(size_t, axis->count);
    Map seen = {0};
    for (uint32_t c = 0; c < axis->count; c++) {
        for (size_t k = 0; k < axis->keys.count; k++) {
            buffer_add_item(&labels[c], "_", scalar_spelling(columns[keys[k]][c]));
            is_key[keys[k]] = true;
        }
        kinds[c] = map_intern(&seen, buffer_text(&labels[c]));
        if (!sizes[kinds[c]]++ || !axis->keys.count)
            continue;
        if (cases[c]->key || !(axis->skip_invalid || axis->fallback))
            diag_fatal(
                columns[keys[0]][c]->at,
                "duplicate value: %s has %s twice; for several candidates, put the cases in a "
                "list, best first, and add \"fallback\" or \"skip_invalid\"",
                axis->name, labels[c].text);
        axis->has_candidates = true;
    }
    for (uint32_t c = 0; c < axis->count; c++) {
        for (size_t v = 0; v < width && (!axis->keys.count || sizes[kinds[c]] > 1); v++)
            if (!is_key[v])
                buffer_add_item(&labels[c], "_", scalar_spelling(columns[v][c]));
        add_label(axis, cases[c]->key ? cases[c]->key : buffer_text(&labels[c]), cases[c]);
    }
}

static void read_cases(Spec *spec, const Node *form, const Node *key) {
    Axis *axis = current_axis(spec);
    const Node **cases = open_values(spec, form);
    const Node ***columns = tie_cases(cases, axis->count);
    size_t width = cases[0]->count;
    Variable **tied = NEW(Variable *, width);
    Strings names = {0};
    for (size_t v = 0; v < width; v++) {
        tied[v] = read_variable(spec, columns[v][0]->key, columns[v], false);
        *LIST_ADD(names) = tied[v]->name;
    }
    const size_t *keys = read_keys(axis, key, tied, names);
    label_cases(axis, cases, columns, keys);
    const Variable *only_key = axis->keys.count == 1 ? tied[keys[0]] : NULL;
    Variable *self = new_variable(spec, axis->name, only_key ? only_key->kind : VALUE_LABEL);
    self->integers = only_key ? only_key->integers : NULL;
    self->spellings = axis->labels.keys.items;
    axis->self = self;
    axis->is_cases = true;
    if (only_key)
        check_unambiguous(axis, columns[keys[0]]);
    for (size_t v = 0; v < width; v++) {
        if (tied[v]->integers && !axis_has_key(axis, tied[v]) &&
            text_equal(tied[v]->name, axis->name))
            diag_fatal(columns[v][0]->key_at,
                       "%s is also the name of its axis, so that field of the key would hold what "
                       "callers ask by, and not this value; rename one of them",
                       axis->name);
        publish(spec, tied[v], columns[v][0]->key_at);
    }
    if (text_index(names, axis->name) == NOT_FOUND)
        publish(spec, self, axis->at);
}

static void read_axis(Spec *spec, const Node *written) {
    node_check_keys(written, FORMS " " SETTINGS);
    const Node *name = node_require(written, "name", NODE_STRING);
    if (spec->axis_count == MAX_AXES)
        diag_fatal(written->at, "there are more axes than the limit of %d", MAX_AXES);
    static const ImportKind kind = {"axes", "axis", "an axis", FORMS, FORMS " " SETTINGS};
    Node node = imports_flatten(spec, &kind, written, name->string);
    Axis *axis = &spec->axes[spec->axis_count++];
    *axis = (Axis){.name = name->string, .at = name->at, .otherwise = NONE};
    axis->unused = node_flag(&node, "unused");
    axis->link = node_get(&node, "link");
    axis->skip_invalid = node_flag(&node, "skip_invalid");
    axis->fallback = node_flag(&node, "fallback");
    const Node *form = node_one_of(&node, "an axis", FORMS), *key = node_get(&node, "key");
    const Node *step = node_optional(&node, "step", NODE_INTEGER);
    if (step && !text_equal(form->key, "range"))
        diag_fatal(step->key_at, "only a range has a 'step'");
    if (text_equal(form->key, "cases"))
        read_cases(spec, form, key);
    else if (key)
        diag_fatal(key->key_at, "only an axis of cases has a 'key'");
    else if (text_equal(form->key, "range"))
        read_range(spec, form, step);
    else
        read_values(spec, form);
    enumerators_load(spec, axis, &node, form);
    if (!axis->is_cases && !axis->enum_type && axis->self->integers)
        LIST_ADD(axis->keys)->variable = axis->self;
    matching_load(axis, &node);
    if (spec_field_count(spec) > MAX_AXES)
        diag_fatal(written->at, "there are more axes and keys than the limit of %d", MAX_AXES);
}

void axes_load(Spec *spec, const Node *list) {
    if (!list->count)
        diag_fatal(list->at, "a spec needs at least one axis");
    spec->row_count = 1;
    for (size_t i = 0; i < list->count; i++)
        read_axis(spec, &list->items[i]);
    uint32_t stride = spec->row_count;
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        stride /= spec->axes[a].count;
        spec->axes[a].stride = stride;
    }
}
