/* The expression language, held against the C compiler's reading of the same text. */
#include "base/source.h"
#include "spec/expr.h"

#include <criterion/criterion.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wparentheses"

typedef struct {
    const char *text;
    int64_t value;
} Evaluation;

/* Evaluates on the row N=6, T=f16. */
static void evaluate(void *context) {
    Evaluation *evaluation = context;
    Spec *spec = spec_parse(
        source_start("spec", "{\"version\": 1, \"name\": \"s\", \"kernel\": \"k<@N@, @T@>\", "
                             "\"axes\": [{\"name\": \"N\", \"range\": [4, 8]}, {\"name\": \"T\", "
                             "\"types\": {\"f16\": \"__half\", \"f32\": \"float\"}}]}")
            .source);
    const Expr *expr = expr_parse(spec, evaluation->text, source_start("rule", evaluation->text));
    evaluation->value = expr_evaluate(expr, &(Environment){spec, &(Row){{2, 0}}, NULL, NULL});
}

static void expect_value(const char *text, int64_t expected) {
    Evaluation evaluation = {text, 0};
    const char *error = diag_catch(evaluate, &evaluation);
    cr_expect(!error && evaluation.value == expected, "%s gave %lld %s", text,
              (long long)evaluation.value, error ? error : "");
}

static void expect_error(const char *text, const char *cause) {
    const char *error = diag_catch(evaluate, &(Evaluation){text, 0});
    cr_expect(error && strstr(error, cause), "%s gave %s", text, error ? error : "no error");
}

#define AS_IN_C(expression) expect_value(#expression, expression)

Test(expr, precedence_and_arithmetic_are_those_of_c) {
    const int64_t N = 6;
    AS_IN_C(1 + N * 3 - 4 / 2 % 3);
    AS_IN_C(N - 2 - 1);
    AS_IN_C(1 << N + 1 >> 2);
    AS_IN_C(N | 1 & 2);
    AS_IN_C(N < 1 << 3);
    AS_IN_C(N > 5 || N > 7 && N % 4);
    AS_IN_C(N < 5 ? 1 : N < 7 ? 2 : 3);
    AS_IN_C(-N / 4 * 100 + -N % 4);
    AS_IN_C(-N >> 1);
    AS_IN_C(!N + !!N * 2);
    AS_IN_C((N && 4) + (0 || N));
    AS_IN_C(0x10 + 010 + true + false);
}

Test(expr, lists_and_texts) {
    expect_value("N in [4, 6]", 1);
    expect_value("N + 1 in [4, 6]", 0);
    expect_value("N in [5] || T in ['f32', '__half']", 1);
    expect_value("T == 'f16' && T == '__half' && T != 'float'", 1);
}

Test(expr, short_circuits_hide_errors) {
    expect_value("N == 6 || 1 / 0", 1);
    expect_value("N != 6 && 1 / 0", 0);
    expect_value("N == 6 ? 2 : 1 / 0", 2);
}

Test(expr, undefined_arithmetic_names_the_row) {
    expect_error("1 / (N - 6)", "division by zero on the row N=6, T=f16");
    expect_error("1 % (N - 6)", "division by zero");
    expect_error("9223372036854775807 + N", "overflow on the row");
    expect_error("-9223372036854775807 - N", "overflow on the row");
    expect_error("4611686018427387904 * N", "overflow on the row");
    expect_error("(-9223372036854775807 - 1) / -1", "overflow on the row");
    expect_error("-(-9223372036854775807 - 1)", "overflow on the row");
    expect_error("N << 62", "overflow in a shift");
    expect_error("1 >> -N", "a shift by -6 bits");
    expect_error("1 << 64", "a shift by 64 bits");
    expect_error("9223372036854775808", "does not fit");
}

Test(expr, misleading_forms_ask_for_brackets) {
    expect_error("N & 3 == 0", "add brackets");
    expect_error("4 <= N <= 8", "add brackets");
    expect_error("!N in [1]", "add brackets");
    expect_value("(N & 3) == 2 && !(N in [1])", 1);
}
