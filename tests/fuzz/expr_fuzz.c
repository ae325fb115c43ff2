/* The expression parser, and evaluation on every row of a small spec. */
#include "harness.h"

#include "base/source.h"
#include "spec/expr.h"
#include "spec/row.h"

static const char spec_text[] =
    "{\"version\": 1, \"name\": \"x\", \"function\": \"f<@T@, @N@, @B@, @S@, @K@>\", \"axes\": ["
    "{\"name\": \"T\", \"types\": {\"f32\": \"float\", \"i8\": \"char\"}},"
    "{\"name\": \"N\", \"values\": [-9223372036854775808, -1, 0, 64, 9223372036854775807]},"
    "{\"name\": \"B\", \"values\": [false, true]},"
    "{\"name\": \"C\", \"cases\": {\"a\": {\"S\": \"op<@T@>\", \"K\": 1}, "
    "\"b\": {\"S\": \"float\", \"K\": 2}}}],"
    "\"let\": {\"Q\": \"64 / N\", \"wide\": \"sizeof(T) > 1\", \"U\": \"B ? T : 'x<@Q@>'\"}}";

/* Stands in for the compiler. */
static int64_t answer(void *context, uint32_t fact, const Row *row) {
    (void)context;
    return fact + row->at[0];
}

static void read_expression(const Source *source) {
    Spec *spec = spec_parse(source_start("spec", spec_text).source);
    const Expr *expr = expr_parse_value(spec, source->text, (Position){.source = source});
    for (uint32_t number = 0; number < spec->row_count; number++) {
        Row row = row_at(spec, spec->row_count - 1 - number);
        Environment environment = {.spec = spec, .row = &row, .fact = answer};
        if (expr_is_text(expr))
            expr_evaluate_text(expr, &environment);
        else
            expr_evaluate(expr, &environment);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_text(data, size, read_expression);
}
