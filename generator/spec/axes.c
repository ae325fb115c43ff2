#include "spec/axes.h"

#include "base/file.h"
#include "base/source.h"
#include "base/text.h"
#include "spec/names.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <inttypes.h>
#include <string.h>

#define FORMS "types values range cases from"
#define SETTINGS "name key match otherwise skip_invalid fallback unused description"

static Position text_start(const Node *node) {
    return node->kind == NODE_STRING ? node_text_start(node) : node->at;
}

/* What kind of value a JSON scalar is. Integers and booleans set `*integer`. */
static ValueKind classify(const Node *node, int64_t *integer) {
    *integer = node->integer;
    if (node->kind == NODE_INTEGER || node->kind == NODE_BOOLEAN)
        return node->kind == NODE_INTEGER ? VALUE_INTEGER : VALUE_BOOLEAN;
    if (node->kind != NODE_STRING)
        diag_fatal(node->at, "expected an integer, a boolean or a string, saw %s",
                   node_kind_name(node->kind));
    if (text_to_integer(node->string, integer))
        return VALUE_INTEGER;
    const char *digits = node->string + (node->string[0] == '-');
    if (*digits && !digits[strspn(digits, "0123456789")])
        diag_fatal(node->at, "overflow: %s does not fit a signed 64-bit integer", node->string);
    return VALUE_TEXT;
}

static const char *written_spelling(const Node *node) {
    int64_t integer;
    ValueKind kind = classify(node, &integer);
    if (kind == VALUE_TEXT)
        return node->string;
    return variable_spelling(&(Variable){.kind = kind, .integers = &integer}, 0);
}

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
    ValueKind kind = classify(nodes[0], integers);
    Variable *variable = new_variable(spec, name, is_type ? VALUE_TYPE : kind);
    variable->places = NEW(Position, count);
    for (uint32_t i = 0; i < count; i++) {
        ValueKind own = classify(nodes[i], &integers[i]);
        variable->places[i] = text_start(nodes[i]);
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
        for (size_t p = 0; p < patterns[i].pieces.count; p++)
            if (patterns[i].pieces.items[p].form == HOLE_ALIAS)
                diag_fatal(nodes[i]->at, "a value cannot hold an alias; use the type itself");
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
        const char *spelling = written_spelling(values[i]);
        if (!map_add(&seen, spelling) && axis_is_numeric(axis))
            diag_fatal(values[i]->at, "duplicate value: %s has %s twice", axis->name, spelling);
        size_t other = map_find(&axis->labels, spelling);
        if (other != NOT_FOUND && !text_equal(written_spelling(values[other]), spelling))
            diag_fatal(values[i]->at, "'%s' is the spelling of this value and the label of another",
                       spelling);
    }
}

static void read_values(Spec *spec, const Node *form) {
    Axis *axis = current_axis(spec);
    const Node **values = open_values(spec, form);
    Variable *variable = read_variable(spec, axis->name, values, text_equal(form->key, "types"));
    for (uint32_t i = 0; i < axis->count; i++)
        add_label(axis, values[i]->key ? values[i]->key : written_spelling(values[i]), values[i]);
    axis->self = variable;
    check_unambiguous(axis, values);
    publish(spec, variable, axis->at);
}

static void read_range(Spec *spec, const Node *form) {
    int64_t first, last;
    if (node_expect(form, NODE_ARRAY)->count != 2 ||
        classify(&form->items[0], &first) != VALUE_INTEGER ||
        classify(&form->items[1], &last) != VALUE_INTEGER)
        diag_fatal(form->at, "a range is two integers: [first, last]");
    if (last < first)
        diag_fatal(form->at, "this range is empty: %" PRId64 " is above %" PRId64, first, last);
    uint64_t span = (uint64_t)last - (uint64_t)first;
    set_count(spec, span < UINT64_MAX ? span + 1 : span, form->at);
    Axis *axis = current_axis(spec);
    Variable *variable = new_variable(spec, axis->name, VALUE_INTEGER);
    variable->integers = NEW(int64_t, axis->count);
    for (uint32_t i = 0; i < axis->count; i++)
        variable->integers[i] = first + i;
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

static void read_cases(Spec *spec, const Node *form, const Node *key) {
    Axis *axis = current_axis(spec);
    const Node **cases = open_values(spec, form), **key_column = NULL;
    const Node ***columns = tie_cases(cases, axis->count);
    size_t width = cases[0]->count;
    Variable **tied = NEW(Variable *, width);
    Strings names = {0};
    for (size_t v = 0; v < width; v++) {
        tied[v] = read_variable(spec, columns[v][0]->key, columns[v], false);
        *LIST_ADD(names) = tied[v]->name;
        if (key && text_equal(node_expect(key, NODE_STRING)->string, tied[v]->name)) {
            axis->key = tied[v];
            key_column = columns[v];
        }
    }
    if (key && (!axis->key || axis->key->kind != VALUE_INTEGER))
        diag_fatal(key->at, "the key '%s' is no integer variable of these cases%s", key->string,
                   axis->key ? "" : text_suggest(key->string, names));
    for (uint32_t c = 0; c < axis->count; c++) {
        Buffer spelled = {0};
        for (size_t v = 0; v < width; v++)
            if (!key_column || key_column == columns[v])
                buffer_add_item(&spelled, "_", written_spelling(columns[v][c]));
        add_label(axis, cases[c]->key ? cases[c]->key : buffer_text(&spelled), cases[c]);
    }
    Variable *self = new_variable(spec, axis->name, axis->key ? VALUE_INTEGER : VALUE_LABEL);
    self->integers = axis->key ? axis->key->integers : NULL;
    self->spellings = axis->labels.keys.items;
    axis->self = self;
    axis->is_cases = true;
    if (key_column)
        check_unambiguous(axis, key_column);
    for (size_t v = 0; v < width; v++) {
        if (tied[v]->integers && tied[v] != axis->key && text_equal(tied[v]->name, axis->name))
            diag_fatal(columns[v][0]->key_at,
                       "%s is also the name of its axis, so that field of the key would hold what "
                       "callers ask by, and not this value; rename one of them",
                       axis->name);
        publish(spec, tied[v], columns[v][0]->key_at);
    }
    if (text_index(names, axis->name) == NOT_FOUND)
        publish(spec, self, axis->at);
}

/* The axis of this name in the file that `from` names. */
static const Node *follow(Spec *spec, const Node *from, const char *name) {
    const char *path =
        file_join(file_folder(from->at.source->name), node_expect(from, NODE_STRING)->string);
    const Node *list = node_parse(source_read(path, MAX_SPEC_BYTES, from->at));
    if (text_index(spec->files, path) == NOT_FOUND)
        *LIST_ADD(spec->files) = path;
    if (list->kind != NODE_ARRAY) {
        if (node_get(list, "version"))
            node_check_version(list, "this file of axes", 1);
        list = node_require(list, "axes", NODE_ARRAY);
    }
    Strings names = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *other = node_require(&list->items[i], "name", NODE_STRING)->string;
        if (text_equal(other, name))
            return &list->items[i];
        *LIST_ADD(names) = other;
    }
    diag_fatal(from->at, "%s has no axis called '%s'%s", path, name, text_suggest(name, names));
}

/* One object with the members of an axis, and then of those that it is taken from. Where two have
 * a setting, node_get finds the nearer. */
static Node flatten(Spec *spec, const Node *axis, const char *name) {
    LIST(Node) members = {0};
    Node flat = *axis;
    Map visited = {0};
    for (;;) {
        node_check_keys(axis, FORMS " " SETTINGS);
        const Node *form = node_one_of(axis, "an axis", FORMS);
        bool imported = text_equal(form->key, "from");
        for (size_t i = 0; i < axis->count; i++)
            if (!imported || &axis->items[i] != form)
                *LIST_ADD(members) = axis->items[i];
        if (!imported)
            break;
        axis = follow(spec, form, name);
        const char *file = file_resolve(axis->at.source->name);
        if (!map_add(&visited, file ? file : ""))
            diag_fatal(form->at, "'from' goes round in a cycle for the axis %s", name);
    }
    flat.items = members.items;
    flat.count = members.count;
    return flat;
}

static void read_matching(Axis *axis, const Node *node) {
    const Node *match = node_optional(node, "match", NODE_STRING);
    const Node *otherwise = node_get(node, "otherwise");
    axis->skip_invalid = node_flag(node, "skip_invalid");
    if ((match || otherwise || axis->skip_invalid) && axis->self->kind != VALUE_INTEGER) {
        const Node *setting = match ? match : otherwise;
        setting = setting ? setting : node_get(node, "skip_invalid");
        diag_fatal(setting->key_at, "'%s' needs an integer axis, or cases with a 'key'",
                   setting->key);
    }
    if (match) {
        Strings matches = text_split("exact at_least divides", " ");
        size_t index = text_index(matches, match->string);
        if (index == NOT_FOUND)
            diag_fatal(match->at, "expected exact, at_least or divides, saw '%s'%s", match->string,
                       text_suggest(match->string, matches));
        axis->match = (Match)index;
    }
    if (otherwise)
        axis->otherwise = axis_require_value(axis, written_spelling(otherwise), otherwise->at);
    axis->fallback = node_flag(node, "fallback");
    if (axis->fallback && axis->match == MATCH_EXACT && !otherwise)
        diag_fatal(node_get(node, "fallback")->key_at,
                   "a request has only one match on %s, so there is nothing to fall back to; add "
                   "'match' or 'otherwise'",
                   axis->name);
}

static void read_axis(Spec *spec, const Node *written) {
    node_check_keys(written, FORMS " " SETTINGS);
    const Node *name = node_require(written, "name", NODE_STRING);
    if (spec->axis_count == MAX_AXES)
        diag_fatal(written->at, "there are more axes than the limit of %d", MAX_AXES);
    Node node = flatten(spec, written, name->string);
    Axis *axis = &spec->axes[spec->axis_count++];
    *axis = (Axis){.name = name->string, .at = name->at, .otherwise = NONE};
    axis->unused = node_flag(&node, "unused");
    const Node *form = node_one_of(&node, "an axis", FORMS), *key = node_get(&node, "key");
    if (text_equal(form->key, "cases"))
        read_cases(spec, form, key);
    else if (key)
        diag_fatal(key->key_at, "only an axis of cases has a 'key'");
    else if (text_equal(form->key, "range"))
        read_range(spec, form);
    else
        read_values(spec, form);
    read_matching(axis, &node);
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
