#include "matrix/matrix_axes.h"

#include "base/text.h"
#include "matrix/statements.h"
#include "spec/names.h"
#include "spec/pattern.h"

#include <inttypes.h>
#include <string.h>

#define BUILT_IN_TYPES                                                                             \
    " const void bool char short int long signed unsigned float double size_t int8_t int16_t "     \
    "int32_t int64_t uint8_t uint16_t uint32_t uint64_t "
#define TOOLKIT_TYPES " half __half half2 __half2 nv_bfloat16 __nv_bfloat16 "

/* A variable, on each case of its factor. */
typedef struct {
    const char *name;
    ValueKind kind;
    Strings spellings;
    size_t distinct; /* spellings that stay apart as words of a constant */
    size_t length;   /* of all the spellings */
    bool used;       /* it fills a hole */
    bool plain;      /* every spelling can be a label, also inside a rule's quotes */
} Column;

/* A factor, with the names that the spec gives it. */
typedef struct {
    const char *name;
    LIST(Column) columns;
    const Column *lead; /* the variable whose values are the labels, or NULL */
    Strings labels;
    bool numeric;       /* callers ask by the lead's value */
    const Column *only; /* its one variable, if it needs no cases; or NULL */
    size_t used;        /* how many of its variables fill a hole */
} Named;

static ValueKind kind_of(const MatrixTerm *value, const char *spelling) {
    int64_t integer;
    const char *digits = spelling + (*spelling == '-');
    if (text_equal(spelling, "true") || text_equal(spelling, "false"))
        return VALUE_BOOLEAN;
    if (!*digits || digits[strspn(digits, "0123456789")])
        return VALUE_TEXT;
    if (!text_to_integer(spelling, &integer) ||
        !text_equal(arena_format("%" PRId64, integer), spelling))
        diag_fatal(value->node->at, "a spec would not keep the spelling of %s; write \"(%s)\"",
                   spelling, spelling);
    return VALUE_INTEGER;
}

static bool is_plain(const char *spelling) {
    for (const char *c = spelling; *c; c++)
        if (*c < ' ' || *c > '~' || strchr("'\"\\@", *c))
            return false;
    return *text_trim(spelling);
}

/* `rows` has the first row of each case. */
static Column read_column(const Matrix *matrix, uint32_t name, MatrixRow *rows, uint32_t count) {
    Column column = {.name = matrix->names.keys.items[name], .plain = true};
    const MatrixTerm *some = NULL, *integer = NULL, *other = NULL;
    size_t kinds[VALUE_LABEL] = {0}, missing = 0;
    Map words = {0};
    for (uint32_t c = 0; c < count; c++) {
        const MatrixTerm *value = rows[c][name];
        const char *spelling = matrix_factor_spelling(value);
        ValueKind kind = kind_of(value, spelling);
        kinds[kind]++;
        missing += !value;
        some = value ? value : some;
        *(kind == VALUE_INTEGER ? &integer : &other) = value;
        *LIST_ADD(column.spellings) = spelling;
        column.distinct += map_add(&words, text_to_word(spelling));
        column.length += strlen(spelling);
        column.plain &= is_plain(spelling);
    }
    Position at = some ? some->member->key_at : NOWHERE;
    names_check_field(column.name, at);
    if (kinds[VALUE_INTEGER] && kinds[VALUE_INTEGER] < count)
        diag_fatal(
            other ? other->node->at : at,
            "%s is %s here and an integer elsewhere, which a spec does not allow; give every "
            "row an integer, or write each integer as text: \"(%s)\"",
            column.name, other ? "text" : "missing from a row", matrix_factor_spelling(integer));
    if (missing)
        diag_warn(at, "some rows have no %s; in the spec it is empty there", column.name);
    column.kind = kinds[VALUE_INTEGER]            ? VALUE_INTEGER
                  : kinds[VALUE_BOOLEAN] == count ? VALUE_BOOLEAN
                                                  : VALUE_TEXT;
    return column;
}

static void read_columns(const Factoring *factoring, const Factor *factor, Named *axis) {
    const Matrix *matrix = factoring->matrix;
    MatrixRow *rows = NEW(MatrixRow, factor->count);
    for (uint32_t number = 0; number < matrix->root.rows; number++) {
        MatrixRow *row = &rows[factor->cases[number]];
        if (!*row)
            matrix_get_row(matrix, number, *row = matrix_new_row(matrix));
    }
    for (size_t i = 0; i < factor->names.count; i++) {
        Column column = read_column(matrix, factor->names.items[i], rows, factor->count);
        *LIST_ADD(axis->columns) = column;
    }
}

/* Of the variables that tell the cases apart, the one that is shortest to write. A number must fill
 * a hole, since callers ask by it, and `true` says less than a word does. */
static const Column *find_lead(const Named *axis, uint32_t count) {
    const Column *lead = NULL;
    for (size_t i = 0; i < axis->columns.count; i++) {
        const Column *column = &axis->columns.items[i];
        if (!column->plain || column->distinct != count)
            continue;
        if (column->kind != VALUE_TEXT && axis->used == 1 && column->used)
            return column;
        bool may_be_key = column->used || !axis->used;
        if ((column->kind == VALUE_TEXT ||
             (may_be_key && (column->kind == VALUE_INTEGER || axis->columns.count == 1))) &&
            (!lead || column->length < lead->length))
            lead = column;
    }
    return lead;
}

/* The labels with a variable's words added, and in `*distinct` how many then differ. */
static Strings extend_labels(Strings labels, const Column *column, size_t *distinct) {
    Strings longer = {0};
    Map seen = {0};
    for (size_t c = 0; c < column->spellings.count; c++) {
        const char *word = text_to_word(column->spellings.items[c]);
        *LIST_ADD(longer) = labels.count ? arena_format("%s_%s", labels.items[c], word) : word;
        map_add(&seen, longer.items[c]);
    }
    *distinct = seen.keys.count;
    return longer;
}

/* Labels from several variables, taking those first that tell most for their length; or numbers. */
static Strings compose_labels(const Named *axis, uint32_t count) {
    Strings labels = {0};
    for (size_t apart = 0; apart < count;) {
        Strings best = {0};
        size_t best_apart = apart;
        double best_gain = 0;
        for (size_t i = 0; i < axis->columns.count; i++) {
            const Column *column = &axis->columns.items[i];
            if (!column->plain || (column->distinct == 1 && count > 1))
                continue;
            size_t distinct;
            Strings longer = extend_labels(labels, column, &distinct);
            double gain = ((double)distinct - (double)apart) / (double)column->length;
            if (gain > best_gain) {
                best = longer;
                best_apart = distinct;
                best_gain = gain;
            }
        }
        labels = best;
        apart = best.count ? best_apart : count;
    }
    for (uint32_t c = (uint32_t)labels.count; c < count; c++)
        *LIST_ADD(labels) = arena_format("case%" PRIu32, c + 1);
    return labels;
}

static void check_field(void *name) {
    names_check_field(name, NOWHERE);
}

/* `_data` gives "data", and so does a variable called data_type. `taken` gets the name. */
static const char *name_cases(const Factor *factor, const char *variable, Map *taken) {
    const char *group = factor->group ? factor->group + strspn(factor->group, "_") : "";
    const char *underscore = strrchr(variable, '_');
    const char *names[] = {group,
                           arena_copy(variable, underscore ? (size_t)(underscore - variable) : 0),
                           arena_format("%.100s_case", variable)};
    for (size_t i = 0;; i++) {
        const char *name = i < COUNT_OF(names) ? names[i] : arena_format("axis%zu", i);
        if (!diag_catch(check_field, (void *)name) && map_add(taken, name))
            return name;
    }
}

/* The one variable that is left of an axis, if its values can stand under the axis's labels. */
static const Column *find_only(const Named *axis) {
    if (!axis->used)
        return axis->columns.count == 1 ? axis->lead : NULL;
    const Column *only = axis->columns.items;
    while (!only->used)
        only++;
    if (axis->used > 1 || only == axis->lead)
        return axis->used > 1 ? NULL : only;
    Map labels = {0};
    for (size_t c = 0; c < axis->labels.count; c++)
        map_add(&labels, axis->labels.items[c]);
    for (size_t c = 0; c < axis->labels.count; c++) {
        size_t other = map_find(&labels, only->spellings.items[c]);
        if (other != NOT_FOUND && other != c)
            return NULL;
    }
    return only->kind == VALUE_TEXT && only->distinct == axis->labels.count ? only : NULL;
}

static bool has_hole(const char *patterns, const char *name) {
    return strstr(patterns, arena_format("@%s@", name)) ||
           strstr(patterns, arena_format("@%s.", name));
}

static Named name_axis(const Factoring *factoring, const Factor *factor, const char *patterns,
                       Map *taken) {
    Named axis = {0};
    read_columns(factoring, factor, &axis);
    for (Column *column = axis.columns.items; column < axis.columns.items + axis.columns.count;
         column++) {
        column->used = has_hole(patterns, column->name);
        axis.used += column->used;
    }
    axis.lead = find_lead(&axis, factor->count);
    axis.labels = axis.lead ? axis.lead->spellings : compose_labels(&axis, factor->count);
    axis.numeric = axis.lead && axis.lead->kind != VALUE_TEXT;
    const char *variable =
        axis.lead ? axis.lead->name : factoring->matrix->names.keys.items[factor->names.items[0]];
    if (axis.columns.count > 1 || !axis.lead)
        axis.name = name_cases(factor, variable, taken);
    axis.only = axis.name && has_hole(patterns, axis.name) ? NULL : find_only(&axis);
    axis.name = axis.only ? axis.only->name : axis.name;
    return axis;
}

static bool is_known_type(const char *spelling, bool has_headers) {
    Strings words = text_split(spelling, " *");
    for (size_t w = 0; w < words.count; w++) {
        const char *word = words.items[w] + (text_starts_with(words.items[w], "std::") ? 5 : 0);
        if (!text_is_among(word, BUILT_IN_TYPES) &&
            !(has_headers && text_is_among(word, TOOLKIT_TYPES)))
            return false;
    }
    return words.count;
}

/* A template's arguments are all types if one is. In a file, each must mean the same outside it. */
static bool holds_types(const Column *column, const MatrixUse *use) {
    size_t known = 0;
    for (size_t c = 0; c < column->spellings.count; c++) {
        if (column->kind != VALUE_TEXT || !*text_trim(column->spellings.items[c]))
            return false;
        known += is_known_type(column->spellings.items[c], use->has_headers);
    }
    const char *hole = arena_format("@%s@", column->name);
    for (const char *at = use->patterns; (at = strstr(at, hole)); at += strlen(hole))
        if ((at > use->patterns && (text_is_word_char(at[-1]) || at[-1] == ':')) ||
            text_is_word_char(at[strlen(hole)]))
            return false;
    if (!use->aliased)
        return known;
    return known == column->spellings.count ||
           (use->has_headers && map_find(use->aliased, column->name) != NOT_FOUND);
}

static const char *json_value(const Column *column, size_t value) {
    const char *spelling = column->spellings.items[value];
    if (column->kind != VALUE_TEXT)
        return spelling;
    return buffer_json_string(pattern_escape(spelling));
}

static const char *describe_value(const Named *axis, size_t value) {
    Buffer members = {0};
    for (const Column *column = axis->columns.items;
         column < axis->columns.items + axis->columns.count; column++)
        if (column->used || !axis->used)
            buffer_add_item(&members, ", ",
                            arena_format("\"%s\": %s", column->name, json_value(column, value)));
    const char *text =
        axis->only ? json_value(axis->only, value) : arena_format("{%s}", members.text);
    bool is_listed = axis->only ? axis->only == axis->lead : axis->numeric;
    return is_listed ? text
                     : arena_format("%s: %s", buffer_json_string(axis->labels.items[value]), text);
}

static void describe_axis(const Named *axis, bool used, const MatrixUse *use, Scope *scope) {
    scope_set(scope, "axis", axis->name);
    scope_set_flag(scope, "unused", !used);
    scope_set(scope, "key", axis->numeric && !axis->only ? axis->lead->name : NULL);
    scope_set(scope, "form", axis->only && holds_types(axis->only, use) ? "types" : "values");
    Strings items = {0};
    for (size_t c = 0; c < axis->labels.count; c++)
        *LIST_ADD(items) = describe_value(axis, c);
    scope_set(scope, "values",
              axis->only
                  ? arena_format(axis->only == axis->lead ? "[%s]" : "{%s}", text_join(items, ", "))
                  : NULL);
    scope_set_strings(scope, "cases", items);
}

static bool is_in_a_gap(const Factoring *factoring, size_t a) {
    for (size_t g = 0; g < factoring->gaps.count; g++)
        if (factoring->gaps.items[g].admits[a])
            return true;
    return false;
}

/* An expression that is true on the cases where `admits` is `wanted`. */
static const char *condition(const Named *axis, const bool *admits, bool wanted) {
    Strings sides[2] = {{0}};
    for (size_t c = 0; c < axis->labels.count; c++) {
        const char *label = axis->labels.items[c];
        *LIST_ADD(sides[admits[c] == wanted]) =
            axis->numeric && *label != '-' ? label : arena_format("'%s'", label);
    }
    if (sides[true].count == 1 || sides[false].count == 1)
        return arena_format("%s %s %s", axis->name, sides[true].count == 1 ? "==" : "!=",
                            sides[sides[true].count == 1].items[0]);
    return arena_format("%s in [%s]", axis->name, text_join(sides[true], ", "));
}

/* A gap has at least two factors, since every case of a factor is in some row. */
static void describe_rule(const Named *axes, const Gap *gap, Map *taken, Scope *scope) {
    Strings names = {0}, conditions = {0};
    size_t last = MAX_AXES - 1;
    while (last && !gap->admits[last])
        last--;
    for (size_t a = 0; a <= last; a++) {
        if (!gap->admits[a])
            continue;
        *LIST_ADD(names) = axes[a].name;
        if (a < last)
            *LIST_ADD(conditions) = condition(&axes[a], gap->admits[a], true);
    }
    const char *stem = text_join(names, "-"), *name = stem;
    for (size_t number = 2; !map_add(taken, name); number++)
        name = arena_format("%s-%zu", stem, number);
    scope_set(scope, "rule", name);
    scope_set(scope, "when", buffer_json_string(text_join(conditions, " && ")));
    scope_set(scope, "require",
              buffer_json_string(condition(&axes[last], gap->admits[last], false)));
}

/* The spec will lack a variable whose hole is misspelt, so only here can it be suggested. */
static void check_holes(const char *patterns, const Matrix *matrix, const Map *names) {
    for (const char *c = patterns; *c;) {
        size_t length = text_starts_with(c, "@@") ? 2 : statements_hole_length(c);
        const char *name = length > 2 ? arena_copy(c + 1, text_word_length(c + 1)) : NULL;
        if (name && map_find(names, name) == NOT_FOUND)
            diag_fatal(NOWHERE, "the matrix has no variable for the hole @%s@%s", name,
                       text_suggest(name, matrix->names.keys));
        c += length ? length : 1;
    }
}

const char *matrix_axes_describe(const Factoring *factoring, const MatrixUse *use, Scope *scope) {
    Named *axes = NEW(Named, MAX_AXES);
    Map fields = {0}, rules = {0};
    for (size_t i = 0; i < factoring->matrix->names.keys.count; i++)
        map_add(&fields, factoring->matrix->names.keys.items[i]);
    map_add(&fields, "row"); /* the spec may need that name for a let */
    scope_set(scope, "axes", NULL);
    scope_set(scope, "rules", NULL);
    Buffer word = {0};
    for (size_t a = 0; a < factoring->factors.count; a++) {
        axes[a] = name_axis(factoring, &factoring->factors.items[a], use->patterns, &fields);
        const Named *axis = &axes[a];
        bool used = axis->used || has_hole(use->patterns, axis->name);
        if (used || is_in_a_gap(factoring, a))
            describe_axis(axis, used, use, scope_add(scope, "axes"));
        if (used && axis->labels.count > 1)
            buffer_add_item(&word, "_", arena_format("@%s.word@", axis->name));
        else if (axis->labels.count > 1)
            diag_warn(
                NOWHERE,
                "the axis %s fills no hole, so its %s would run the same code; if that is not "
                "meant, add a hole such as @%s@",
                axis->name, text_plural(axis->labels.count, "value"), axis->columns.items[0].name);
    }
    check_holes(use->patterns, factoring->matrix, &fields);
    for (size_t g = 0; g < factoring->gaps.count; g++)
        describe_rule(axes, &factoring->gaps.items[g], &rules, scope_add(scope, "rules"));
    return buffer_text(&word);
}
