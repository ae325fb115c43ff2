#include "base/text.h"
#include "spec/blocks.h"
#include "spec/expr.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <inttypes.h>

static _Noreturn void fail(const Expr *expr, const Environment *environment, const char *cause) {
    diag_fatal(expr->at, "%s on the row %s", cause,
               row_name(environment->spec, row_number(environment->spec, environment->row)));
}

static int64_t shift(const Expr *expr, const Environment *environment, int64_t a, int64_t b) {
    if (b < 0 || b > 63)
        fail(expr, environment, arena_format("a shift by %" PRId64 " bits", b));
    if (expr->op == OP_SHIFT_RIGHT)
        return a < 0 ? ~(~a >> b) : a >> b;
    if (a < 0)
        fail(expr, environment, "a left shift of a negative number");
    if (a > INT64_MAX >> b)
        fail(expr, environment, "overflow in a shift");
    return (int64_t)((uint64_t)a << b);
}

static int64_t binary(const Expr *expr, const Environment *environment, int64_t a, int64_t b) {
    int64_t result = 0;
    bool overflow = false;
    switch (expr->op) {
    case OP_MULTIPLY:
        overflow = __builtin_mul_overflow(a, b, &result);
        break;
    case OP_ADD:
        overflow = __builtin_add_overflow(a, b, &result);
        break;
    case OP_NEGATE:
    case OP_SUBTRACT:
        overflow = __builtin_sub_overflow(a, b, &result);
        break;
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (!b)
            fail(expr, environment, "division by zero");
        overflow = a == INT64_MIN && b == -1;
        if (!overflow)
            result = expr->op == OP_DIVIDE ? a / b : a % b;
        break;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(expr, environment, a, b);
    case OP_LESS:
        return a < b;
    case OP_LESS_EQUAL:
        return a <= b;
    case OP_GREATER:
        return a > b;
    case OP_GREATER_EQUAL:
        return a >= b;
    case OP_BIT_AND:
        return a & b;
    case OP_BIT_OR:
        return a | b;
    default:
        return a == b;
    }
    if (overflow)
        fail(expr, environment, "overflow");
    return result;
}

static int64_t operand(const Expr *expr, size_t index, const Environment *environment) {
    return expr_evaluate(expr->operands.items[index], environment);
}

/* A variable's cell. Where a `let` has no value, evaluating it again reports the cause. */
static uint32_t known_cell(const Variable *variable, const Environment *environment) {
    uint32_t cell = variable_cell(variable, environment->row);
    if (variable->unknown && variable->unknown[cell] && variable->integers)
        expr_evaluate(variable->derivation, environment);
    else if (variable->unknown && variable->unknown[cell])
        expr_evaluate_text(variable->derivation, environment);
    return cell;
}

static int64_t extreme(const Expr *expr, const Environment *environment) {
    int64_t best = operand(expr, 0, environment);
    for (size_t i = 1; i < expr->operands.count; i++) {
        int64_t next = operand(expr, i, environment);
        best = (next < best) == (expr->op == OP_MIN) ? next : best;
    }
    return best;
}

const char *expr_evaluate_text(const Expr *expr, const Environment *environment) {
    while (expr->op == OP_CHOOSE)
        expr = expr->operands.items[operand(expr, 0, environment) ? 1 : 2];
    if (expr->op == OP_VARIABLE)
        return expr->variable->spellings[known_cell(expr->variable, environment)];
    return pattern_expand(environment->spec, expr->pattern, environment->row);
}

int64_t expr_evaluate(const Expr *expr, const Environment *environment) {
    const Row *row = environment->row;
    int64_t first;
    switch (expr->op) {
    case OP_NUMBER:
        return expr->number;
    case OP_VARIABLE:
        if (!expr->variable->derivation)
            return expr->variable->integers[row->at[expr->variable->axis]];
        return expr_needs_fact(expr)
                   ? expr_evaluate(expr->variable->derivation, environment)
                   : expr->variable->integers[known_cell(expr->variable, environment)];
    case OP_FACT:
        return environment->fact(environment->context, (uint32_t)expr->number, row);
    case OP_LOOKUP:
        return expr->truth[known_cell(expr->variable, environment)];
    case OP_SAME:
        return text_equal(expr_evaluate_text(expr->operands.items[0], environment),
                          expr_evaluate_text(expr->operands.items[1], environment));
    case OP_IN_BLOCK:
        return blocks_find(environment->spec, row) != NULL;
    case OP_MIN:
    case OP_MAX:
        return extreme(expr, environment);
    case OP_IN:
        first = operand(expr, 0, environment);
        for (size_t i = 1; i < expr->operands.count; i++)
            if (operand(expr, i, environment) == first)
                return true;
        return false;
    case OP_ANY:
    case OP_OR:
        for (size_t i = 0; i < expr->operands.count; i++)
            if (operand(expr, i, environment))
                return true;
        return false;
    case OP_AND:
        return operand(expr, 0, environment) && operand(expr, 1, environment);
    case OP_CHOOSE:
        return operand(expr, operand(expr, 0, environment) ? 1 : 2, environment);
    case OP_NOT:
        return !operand(expr, 0, environment);
    case OP_NEGATE:
        return binary(expr, environment, 0, operand(expr, 0, environment));
    default:
        first = operand(expr, 0, environment);
        return binary(expr, environment, first, operand(expr, 1, environment));
    }
}

uint32_t expr_axes(const Spec *spec, const Expr *expr) {
    const Variable *variable =
        expr->op == OP_FACT ? spec->facts.items[expr->number].question : expr->variable;
    uint32_t axes = variable ? variable->axes : expr->pattern ? expr->pattern->axes : 0;
    if (expr->op == OP_IN_BLOCK)
        return (uint32_t)expr->number;
    for (size_t i = 0; i < expr->operands.count; i++)
        axes |= expr_axes(spec, expr->operands.items[i]);
    return axes;
}

bool expr_needs_fact(const Expr *expr) {
    return expr->fact_kinds;
}

bool expr_needs_macro(const Expr *expr) {
    return expr->fact_kinds & (1U << FACT_DEFINED | 1U << FACT_MACRO);
}
