#include "spec/replacement.h"

#include "base/buffer.h"
#include "base/text.h"
#include "spec/row.h"
#include "spec/scalar.h"

#include <inttypes.h>

static const uint32_t *read_map(const Axis *axis, const Node *pairs, const char **words) {
    uint32_t *map = NEW(uint32_t, axis->count);
    for (uint32_t value = 0; value < axis->count; value++)
        map[value] = value;
    if (!pairs->count)
        diag_fatal(pairs->at, "this map replaces no value of %s", axis->name);
    Strings list = {0};
    Map seen = {0};
    for (const Node *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        uint32_t from = axis_require_value(axis, pair->key, pair->key_at);
        if (!map_add(&seen, axis_label(axis, from)))
            diag_fatal(pair->key_at, "this map has %s=%s twice", axis->name,
                       axis_label(axis, from));
        map[from] = axis_require_value(axis, scalar_spelling(pair), pair->at);
        *LIST_ADD(list) =
            arena_format("%s for %s", axis_label(axis, map[from]), axis_label(axis, from));
    }
    *words = text_list(list);
    return map;
}

/* Text that names no variable and calls nothing is a misspelt value. */
static bool is_expression(const Spec *spec, const char *text) {
    while (*text) {
        size_t length = text_word_length(text);
        if (length && (text[length] == '(' || variable_find(spec, arena_copy(text, length))))
            return true;
        text += length ? length : 1;
    }
    return false;
}

static void check_results(const Axis *axis, const Expr *expr) {
    for (size_t i = 1; expr->op == OP_CHOOSE && i < expr->operands.count; i++)
        check_results(axis, expr->operands.items[i]);
    if (expr->op == OP_TEXT && !expr->pattern->axes)
        axis_require_value(axis, expr->pattern->pieces.items[0].text, expr->at);
}

Replacement replacement_read(Spec *spec, const Node *member, const char **words) {
    Replacement replacement = {.axis = axis_find(spec, member->key)};
    if (replacement.axis == NONE) {
        const Variable *variable = variable_require(spec, member->key, member->key_at);
        if (variable->derivation)
            diag_fatal(member->key_at, "%s is a let; replace an axis that it follows from",
                       member->key);
        diag_fatal(member->key_at, "%s is tied to other variables; replace its axis, %s",
                   member->key, spec->axes[variable->axis].name);
    }
    const Axis *axis = &spec->axes[replacement.axis];
    if (member->kind == NODE_OBJECT) {
        replacement.map = read_map(axis, member, words);
        return replacement;
    }
    *words = member->kind == NODE_STRING ? member->string : scalar_spelling(member);
    if (axis_find_value(axis, *words) != NONE || !is_expression(spec, *words)) {
        replacement.value = axis_require_value(axis, *words, member->at);
        *words = axis_label(axis, replacement.value);
        return replacement;
    }
    replacement.expr = expr_parse_value(spec, *words, scalar_start(member));
    if (!expr_is_text(replacement.expr) && !axis_is_numeric(axis))
        diag_fatal(member->at, "this gives a number, and %s takes a label in quotes", axis->name);
    check_results(axis, replacement.expr);
    return replacement;
}

uint32_t replacement_apply(const Replacement *replacement, const Environment *environment) {
    const Expr *expr = replacement->expr;
    if (!expr)
        return replacement->map ? replacement->map[environment->row->at[replacement->axis]]
                                : replacement->value;
    const Spec *spec = environment->spec;
    const Axis *axis = &spec->axes[replacement->axis];
    const char *text = expr_is_text(expr) ? expr_evaluate_text(expr, environment) : NULL;
    int64_t number = text ? 0 : expr_evaluate(expr, environment);
    uint32_t own = environment->row->at[replacement->axis];
    if (!text && axis->self->integers[own] == number) /* a candidate stays the one that it is */
        return own;
    uint32_t value = text ? axis_find_value(axis, text) : axis_find_integer(axis, number);
    if (value == NONE)
        diag_fatal(expr->at, "this gives %s on the row %s, which is no value of %s (%s)",
                   text ? text : arena_format("%" PRId64, number),
                   row_name(spec, row_number(spec, environment->row)), axis->name,
                   axis_label_list(axis));
    return value;
}
