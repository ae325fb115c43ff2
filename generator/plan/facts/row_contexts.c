#include "plan/facts/row_contexts.h"

#include "base/text.h"
#include "spec/row.h"
#include "toolchain/flags.h"

/* One evaluation, for diag_catch. */
typedef struct {
    const Expr *when;
    const Environment *environment;
    bool holds;
} Attempt;

static void evaluate(void *context) {
    Attempt *attempt = context;
    attempt->holds = expr_evaluate(attempt->when, attempt->environment);
}

/* A `when` that cannot be evaluated counts as false, since a `require` may yet remove the row. If
 * none does, the error is reported when the rule is applied. */
static bool holds(const Expr *when, const Environment *environment) {
    Attempt attempt = {when, environment, false};
    return !when || (!diag_catch(evaluate, &attempt) && attempt.holds);
}

/* An Environment.fact that only records that it was called. */
static int64_t note_fact(void *is_needed, uint32_t fact, const Row *row) {
    (void)fact, (void)row;
    *(bool *)is_needed = true;
    return 0;
}

/* Stops at the first `require` that fails or that needs a fact. */
static void evaluate_requirements(void *context) {
    Attempt *attempt = context;
    const Environment *environment = attempt->environment;
    const bool *is_needed = environment->context;
    const Spec *spec = environment->spec;
    for (size_t r = 0; r < spec->rules.count && attempt->holds && !*is_needed; r++) {
        const Rule *rule = &spec->rules.items[r];
        if (rule->kind == RULE_REQUIRE && (!rule->when || expr_evaluate(rule->when, environment)))
            attempt->holds = expr_evaluate(rule->require, environment);
    }
}

bool row_contexts_is_removed(const Spec *spec, const Row *row) {
    bool is_needed = false;
    Attempt attempt = {NULL, &(Environment){spec, row, note_fact, &is_needed}, true};
    return !diag_catch(evaluate_requirements, &attempt) && !attempt.holds && !is_needed;
}

static bool needs_fact(const Rule *rule) {
    return rule->when && expr_needs_fact(rule->when);
}

bool row_contexts_differ_from_base(const Spec *spec) {
    for (size_t r = 0; r < spec->rules.count; r++)
        if (spec->rules.items[r].texts.count)
            return true;
    return context_kinds(spec).holes.axes;
}

bool row_contexts_need_facts(const Spec *spec) {
    for (size_t r = 0; r < spec->rules.count; r++)
        if (spec->rules.items[r].texts.count && needs_fact(&spec->rules.items[r]))
            return true;
    return false;
}

static uint32_t add_context(const Spec *spec, Context context, Contexts *contexts) {
    /* Rows whose flags differ only in what leaves the headers alone share a parse. */
    unsigned traits = FLAG_CHANGES_HEADERS | FLAG_FORWARDS | FLAG_READS_FILE | FLAG_IS_UNKNOWN;
    context.flags =
        flags_words(flags_with(flags_parse(flags_driver(spec->is_cuda), context.flags), traits));
    size_t number = context_intern(contexts, context);
    if (number == MAX_ROW_CONTEXTS)
        diag_fatal(spec->at,
                   "the rows have more sets of headers and flags than the limit of %s, and the "
                   "compiler must be asked in each; pass some values as template arguments",
                   text_count(MAX_ROW_CONTEXTS));
    return (uint32_t)number;
}

Partition row_contexts_find(Environment environment, uint32_t fact_axes, Archs architectures,
                            Contexts *contexts) {
    const Spec *spec = environment.spec;
    bool *counts = NEW(bool, spec->rules.count), *applies = NEW(bool, spec->rules.count);
    ContextKinds kinds = context_kinds(spec);
    Partition partition = {.layout.axes = kinds.holes.axes | fact_axes};
    for (size_t r = 0; r < spec->rules.count; r++) {
        const Rule *rule = &spec->rules.items[r];
        counts[r] = rule->texts.count && (environment.fact || !needs_fact(rule));
        /* Holes in headers or flags can make very many contexts, so then invalid rows get none of
         * their own, and the partition depends on the `require` rules too. */
        bool removes = kinds.holes.axes && rule->kind == RULE_REQUIRE;
        if ((counts[r] || removes) && rule->when)
            partition.layout.axes |= expr_axes(spec, rule->when);
        if (removes)
            partition.layout.axes |= expr_axes(spec, rule->require);
    }
    variable_lay_out(spec, &partition.layout);
    partition.of_cell = NEW(uint32_t, partition.layout.cell_count);
    LIST(uint32_t) of_kind = {0};
    Row row = {{0}};
    environment.row = &row;
    uint32_t cell = 0, base = NONE;
    do {
        if (kinds.holes.axes && row_contexts_is_removed(spec, &row)) {
            if (base == NONE)
                base = add_context(spec, context_of_row(spec, NULL, NULL, architectures), contexts);
            partition.of_cell[cell++] = base;
            continue;
        }
        for (size_t r = 0; r < spec->rules.count; r++)
            applies[r] = counts[r] && holds(spec->rules.items[r].when, &environment);
        size_t kind = context_kind_of(&kinds, &row, applies);
        if (kind >= of_kind.count)
            *LIST_ADD(of_kind) =
                add_context(spec, context_of_row(spec, &row, applies, architectures), contexts);
        partition.of_cell[cell++] = of_kind.items[kind];
    } while (row_step(spec, &row, partition.layout.axes));
    return partition;
}

uint32_t row_contexts_number(const Partition *partition, const Row *row) {
    return partition->of_cell[variable_cell(&partition->layout, row)];
}
