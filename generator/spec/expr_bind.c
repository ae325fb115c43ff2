#include "spec/expr_bind.h"

#include "base/text.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <inttypes.h>

/* Bounds the evaluator's stack on a long chain such as a + b + c + ... */
#define MAX_HEIGHT 4096
/* A `let` that needs a fact is evaluated wherever it is named, which could double the work with
 * each. */
#define MAX_COST 65536

/* A function of the language, and the C++ around its arguments if it is a fact. */
typedef struct {
    const char *name;
    FactKind kind;
    size_t arity;
    const char *before, *after;
} Function;

static const Function functions[] = {
    {"sizeof", FACT_INTEGER, 1, "sizeof(", ")"},
    {"alignof", FACT_INTEGER, 1, "alignof(", ")"},
    {"constant", FACT_INTEGER, 1, "((", ") | 0)"}, /* only an integer takes that operator */
    {"is_same", FACT_INTEGER, 2, "std::is_same<", ">{}"},
    {"is_integral", FACT_TRAIT, 1, "std::is_integral<", ">{}"},
    {"is_signed", FACT_TRAIT, 1, "std::is_signed<", ">{}"},
    {"is_floating_point", FACT_TRAIT, 1, "std::is_floating_point<", ">{}"},
    {"min", FACT_INTEGER, 0, NULL, NULL},
    {"max", FACT_INTEGER, 0, NULL, NULL},
    {"defined", FACT_DEFINED, 1, "", ""},
    {"macro", FACT_MACRO, 1, "", ""},
};

Expr *bind_node(Op op, Position at) {
    Expr *expr = NEW(Expr, 1);
    *expr = (Expr){.op = op, .at = at, .cost = 1};
    expr->is_boolean = (op >= OP_LOOKUP && op <= OP_IN_BLOCK) || op == OP_NOT || op >= OP_AND ||
                       (op >= OP_LESS && op <= OP_NOT_EQUAL);
    return expr;
}

bool expr_is_text(const Expr *expr) {
    while (expr->op == OP_CHOOSE)
        expr = expr->operands.items[1];
    return expr->op == OP_TEXT || (expr->op == OP_VARIABLE && !expr->variable->integers);
}

static bool is_text(const Expr *expr) {
    return expr->op != OP_CHOOSE && expr_is_text(expr);
}

Expr *bind_number(Expr *expr) {
    if (expr->op == OP_CHOOSE && expr_is_text(expr))
        diag_fatal(expr->at, "this choice gives text, which only a let or a 'use' may be");
    if (expr->op == OP_TEXT)
        diag_fatal(expr->at, "text can only be compared with a variable: X == '%s'", expr->text);
    if (is_text(expr))
        diag_fatal(expr->at, "%s is not a number; compare it with text in quotes: %s == '%s'",
                   expr->variable->name, expr->variable->name,
                   variable_spelling(expr->variable, 0));
    return expr;
}

/* Accounts for what an evaluation of `parent` may evaluate. */
static Expr *depend(Expr *parent, const Expr *operand) {
    parent->fact_kinds |= operand->fact_kinds;
    parent->cost += operand->cost;
    if (parent->height <= operand->height)
        parent->height = operand->height + 1;
    if (parent->height > MAX_HEIGHT)
        diag_fatal(parent->at, "this chain is longer than the limit of %d operators", MAX_HEIGHT);
    return parent;
}

Expr *bind_operand(Expr *parent, Expr *operand) {
    *LIST_ADD(parent->operands) = bind_number(operand);
    return depend(parent, operand);
}

Expr *bind_variable(Expr *word, const Variable *variable) {
    word->op = OP_VARIABLE;
    word->variable = variable;
    word->is_boolean = variable->kind == VALUE_BOOLEAN;
    if (!variable->derivation)
        return word;
    depend(word, variable->derivation);
    word->cost = variable_needs_fact(variable) ? word->cost : 1;
    if (word->cost > MAX_COST)
        diag_fatal(word->at,
                   "with the lets that it names, %s is longer than the limit of %s operators",
                   variable->name, text_count(MAX_COST));
    return word;
}

Expr *bind_choice(Expr *choice, Expr *chosen, Expr *other) {
    bool are_text = expr_is_text(chosen) && expr_is_text(other);
    *LIST_ADD(choice->operands) = are_text ? chosen : bind_number(chosen);
    *LIST_ADD(choice->operands) = are_text ? other : bind_number(other);
    choice->is_boolean = chosen->is_boolean && other->is_boolean;
    return depend(depend(choice, chosen), other);
}

void bind_results(const Spec *spec, Expr *expr) {
    for (size_t i = 1; expr->op == OP_CHOOSE && i < expr->operands.count; i++)
        bind_results(spec, expr->operands.items[i]);
    if (expr->op != OP_TEXT)
        return;
    Pattern *pattern = NEW(Pattern, 1);
    *pattern = pattern_parse(spec, expr->text, diag_advance(expr->at, 1));
    pattern_check_value(pattern, expr->at);
    pattern_check_early(pattern);
    expr->pattern = pattern;
}

/* `variable == 'text'`. Spellings come before labels, so that with the case
 * "float": {"T": "float", "Acc": "double"} it is not true that Acc == 'float'. */
static Expr *compare_with_text(const Spec *spec, const Variable *variable, const Expr *text) {
    if (variable->derivation && variable->kind != VALUE_TEXT)
        diag_fatal(text->at, "%s is a number, so it needs no quotes", variable->name);
    const Axis *axis = variable->derivation ? &(Axis){0} : &spec->axes[variable->axis];
    bool *truth = NEW(bool, variable->cell_count), spelled = false;
    int64_t integer = 0;
    bool is_integer = text_to_integer(text->text, &integer);
    for (uint32_t cell = 0; cell < variable->cell_count; cell++) {
        truth[cell] = variable->kind == VALUE_INTEGER
                          ? is_integer && variable->integers[cell] == integer
                          : text_equal(variable_spelling(variable, cell), text->text);
        spelled |= truth[cell];
    }
    size_t label = map_find(&axis->labels, text->text);
    if (!spelled && label == NOT_FOUND) {
        Map known = {0};
        for (size_t i = 0; i < axis->labels.keys.count; i++)
            map_add(&known, axis->labels.keys.items[i]);
        for (uint32_t cell = 0; !variable->integers && cell < variable->cell_count; cell++)
            map_add(&known, variable->spellings[cell]);
        diag_fatal(text->at, "'%s' is no value of %s (%s)%s", text->text, variable->name,
                   known.keys.count ? text_list(known.keys) : axis_label_list(axis),
                   text_suggest(text->text, known.keys));
    }
    for (size_t cell = label; !spelled && cell < variable->cell_count; cell += axis->count)
        truth[cell] = true;
    Expr *lookup = bind_node(OP_LOOKUP, text->at);
    lookup->variable = variable;
    lookup->truth = truth;
    return lookup;
}

static void warn_if_never_equal(const Expr *variable, const Expr *number) {
    if (variable->op != OP_VARIABLE || expr_needs_fact(variable) || number->op != OP_NUMBER)
        return;
    for (uint32_t cell = 0; cell < variable->variable->cell_count; cell++)
        if (variable->variable->integers[cell] == number->number)
            return;
    diag_warn(number->at, "%" PRId64 " is no value of %s", number->number,
              variable->variable->name);
}

Expr *bind_equal(const Spec *spec, Expr *left, Expr *right, Position at) {
    if (left->op == OP_VARIABLE && right->op == OP_TEXT)
        return compare_with_text(spec, left->variable, right);
    if (left->op == OP_TEXT && right->op == OP_VARIABLE)
        return compare_with_text(spec, right->variable, left);
    if (left->op == OP_VARIABLE && is_text(left) && is_text(right)) {
        if (left->variable->kind == VALUE_TYPE || right->variable->kind == VALUE_TYPE)
            diag_fatal(at, "types are not compared by spelling; write is_same(%s, %s)",
                       left->variable->name, right->variable->name);
        Expr *same = bind_node(OP_SAME, at);
        *LIST_ADD(same->operands) = left;
        *LIST_ADD(same->operands) = right;
        return same;
    }
    Expr *equal = bind_operand(bind_operand(bind_node(OP_EQUAL, at), left), right);
    warn_if_never_equal(left, right);
    warn_if_never_equal(right, left);
    return equal;
}

Expr *bind_in(const Spec *spec, Expr *left, const Expr *list) {
    /* A computed value is evaluated once; a variable may meet text, so it meets each item. */
    bool computed = left->op != OP_VARIABLE && left->op != OP_TEXT;
    Expr *result = bind_node(computed ? OP_IN : OP_ANY, list->at);
    if (computed)
        bind_operand(result, left);
    for (size_t i = 0; i < list->operands.count; i++) {
        Expr *item = list->operands.items[i];
        bind_operand(result, computed ? item : bind_equal(spec, left, item, item->at));
    }
    return result;
}

static const Function *find_function(const char *name, Position at) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (text_equal(functions[i].name, name))
            return &functions[i];
        *LIST_ADD(names) = functions[i].name;
    }
    const char *hint = text_suggest(name, names);
    diag_fatal(at, "no function is called '%s'%s", name,
               *hint ? hint : arena_format("; the functions are %s", text_list(names)));
}

bool bind_takes_macro(const char *function, Position at) {
    return find_function(function, at)->kind >= FACT_DEFINED;
}

/* The C++ text `before` arguments `after`, for every value of the arguments. */
static const Variable *make_question(const Spec *spec, const Expr *call, const char *before,
                                     const char *after) {
    Pattern pattern = {.at = call->at};
    for (size_t i = 0; i < call->operands.count; i++) {
        const Expr *argument = call->operands.items[i];
        pattern_append(&pattern, i ? ", " : before, argument->variable);
        Pattern quoted = {0};
        if (argument->op == OP_TEXT)
            quoted = pattern_parse(spec, argument->text, diag_advance(argument->at, 1));
        for (size_t p = 0; p < quoted.pieces.count; p++)
            *LIST_ADD(pattern.pieces) = quoted.pieces.items[p];
        pattern.axes |= quoted.axes;
    }
    pattern_append(&pattern, after, NULL);
    pattern_check_early(&pattern);
    Variable *question = NEW(Variable, 1);
    *question = (Variable){.name = call->text, .kind = VALUE_TEXT, .axis = NONE};
    question->axes = pattern.axes;
    variable_lay_out(spec, question);
    pattern_fill(spec, question, &pattern);
    return question;
}

static Expr *bind_extreme(const Expr *call) {
    if (call->operands.count < 2)
        diag_fatal(call->at, "%s takes two or more numbers", call->text);
    Expr *extreme = bind_node(text_equal(call->text, "min") ? OP_MIN : OP_MAX, call->at);
    for (size_t i = 0; i < call->operands.count; i++)
        bind_operand(extreme, call->operands.items[i]);
    return extreme;
}

Expr *bind_call(Spec *spec, const Expr *call) {
    const Function *function = find_function(call->text, call->at);
    if (!function->before)
        return bind_extreme(call);
    if (call->operands.count != function->arity)
        diag_fatal(call->at, "%s takes %s, not %zu", function->name,
                   text_plural(function->arity, "argument"), call->operands.count);
    const char *wanted = text_equal(function->name, "constant") ? "C++ text" : "a type";
    Strings written = {0};
    for (size_t i = 0; i < call->operands.count; i++) {
        const Expr *argument = call->operands.items[i];
        if (!is_text(argument) || (argument->variable && argument->variable->kind == VALUE_LABEL))
            diag_fatal(argument->at, "%s takes a variable that is %s, or %s in quotes",
                       function->name, wanted, wanted);
        *LIST_ADD(written) = argument->variable ? argument->variable->name : argument->text;
    }
    Expr *expr = bind_node(OP_FACT, call->at);
    expr->number = (int64_t)spec->facts.count;
    expr->fact_kinds = 1U << function->kind;
    expr->is_boolean = function->kind == FACT_DEFINED || text_starts_with(function->name, "is_");
    Fact fact = {.kind = function->kind, .at = call->at};
    fact.text = arena_format("%s(%s)", function->name, text_join(written, ", "));
    fact.question = make_question(spec, call, function->before, function->after);
    if (function->kind == FACT_TRAIT)
        fact.guard = make_question(spec, call, "instgen_is_class<", ">{}");
    *LIST_ADD(spec->facts) = fact;
    return expr;
}
