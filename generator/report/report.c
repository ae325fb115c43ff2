#include "report/report.h"

#include "base/text.h"
#include "spec/row.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A line of the funnel: the rows that one rule or stage took from the product. */
typedef struct {
    uint32_t rows;
    const char *fate, *name, *note;
} Step;

typedef LIST(Step) Steps;

const char *report_counts(const Plan *plan) {
    Tally tally = plan_tally(plan);
    Buffer states = {0};
    for (RowState state = 0; state < ROW_STATES; state++)
        if (tally.states[state] || state == ROW_BUILT)
            buffer_add_item(
                &states, ", ",
                arena_format("%s %s", text_count(tally.states[state]), plan_state_name(state)));
    return arena_format("%s: %s", text_plural(plan->spec->row_count, "row"), states.text);
}

const char *report_time(double seconds) {
    static const struct {
        double below, unit;
        const char *name;
    } scales[] = {{600, 1, "s"}, {7200, 60, "min"}, {INFINITY, 3600, "h"}};
    size_t s = 0;
    while (s + 1 < COUNT_OF(scales) && seconds >= scales[s].below)
        s++;
    double value = seconds / scales[s].unit;
    return arena_format("%.*f %s",
                        value < 0.995   ? 2
                        : value < 99.95 ? 1
                                        : 0,
                        value, scales[s].name);
}

static void add_rules(Steps *steps, const Plan *plan, const Tally *tally, RuleKind kind,
                      const char *fate) {
    for (size_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        if (rule->kind == kind)
            *LIST_ADD(*steps) =
                (Step){tally->rules[r], fate, rule->name, rule->why ? rule->why : rule->condition};
    }
}

static void add_cause(Steps *steps, Step step) {
    if (step.rows)
        *LIST_ADD(*steps) = step;
}

static Steps steps_of(const Plan *plan, const Tally *tally) {
    const uint32_t *causes = tally->causes;
    Steps steps = {0};
    add_rules(&steps, plan, tally, RULE_REQUIRE, "invalid");
    add_rules(&steps, plan, tally, RULE_USE, "replaced");
    add_cause(&steps, (Step){causes[CAUSE_STATIC_ASSERT], "invalid", "prune_static_asserts",
                             "they do not compile"});
    add_cause(&steps, (Step){causes[CAUSE_SAME_HOLES] + causes[CAUSE_SAME_ENTITY], "merged",
                             "aliases", "the same C++ instance as an earlier row"});
    add_rules(&steps, plan, tally, RULE_ARCHITECTURES, "omitted");
    add_cause(&steps, (Step){causes[CAUSE_SELECTION], tally->states[ROW_JIT] ? "jit" : "omitted",
                             "selection", "outside --only or the profile"});
    return steps;
}

static bool was_sampled(const Plan *plan) {
    return plan->sampled && plan->facts->have_clang;
}

void report_funnel(const Plan *plan) {
    const Spec *spec = plan->spec;
    Tally tally = plan_tally(plan);
    Steps steps = steps_of(plan, &tally);
    int digits = (int)strlen(text_count(spec->row_count)) + 1, width = 0;
    for (size_t i = 0; i < steps.count; i++)
        if ((int)strlen(steps.items[i].name) > width)
            width = (int)strlen(steps.items[i].name);
    Buffer product = {0};
    for (const Axis *axis = spec->axes; axis < spec->axes + spec->axis_count; axis++)
        buffer_add_item(&product, " x ",
                        arena_format("%s %s", text_count(axis->count), axis->name));
    printf("%s: %s\n\n  %*s  %-8s  %s\n", spec->name, report_counts(plan), digits,
           text_count(spec->row_count), "product", buffer_text(&product));
    for (const Step *step = steps.items; step < steps.items + steps.count; step++)
        printf("  %*s  %-8s  %-*s  %s\n", digits,
               arena_format("%s%s", step->rows ? "-" : "", text_count(step->rows)), step->fate,
               width, step->name, step->note ? step->note : "");
    printf("  %*s  %-8s  %.3g%% of the product\n", digits, text_count(tally.states[ROW_BUILT]),
           "built", 100.0 * tally.states[ROW_BUILT] / spec->row_count);
    if (was_sampled(plan))
        puts("\nWith this many rows only a sample was put to the compiler; generate asks about "
             "all.");
}

void report_funnel_json(const Plan *plan) {
    Tally tally = plan_tally(plan);
    Buffer out = {0};
    buffer_format(&out, ",\n \"counts\": {\"product\": %" PRIu32, plan->spec->row_count);
    for (RowState state = 0; state < ROW_STATES; state++)
        buffer_format(&out, ", \"%s\": %" PRIu32, plan_state_name(state), tally.states[state]);
    buffer_format(&out, "},\n \"sampled\": %s,\n \"rules\": [",
                  was_sampled(plan) ? "true" : "false");
    for (size_t r = 0; r < plan->spec->rules.count; r++) {
        buffer_add(&out, r ? ",\n  {\"name\": " : "\n  {\"name\": ");
        buffer_add_json_string(&out, plan->spec->rules.items[r].name);
        buffer_format(&out, ", \"rows\": %" PRIu32 "}", tally.rules[r]);
    }
    printf("%s]", out.text);
}

static void add_key(const Spec *spec, uint32_t number, Buffer *out) {
    Row row = row_at(spec, number);
    buffer_add_char(out, '{');
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        buffer_add(out, a ? ", " : "");
        buffer_add_json_string(out, axis->name);
        buffer_add(out, ": ");
        if (axis->labels.keys.count)
            buffer_add_json_string(out, axis_label(axis, row.at[a]));
        else /* a range, whose labels would each take memory */
            buffer_format(out, "\"%" PRId64 "\"", axis->self->integers[row.at[a]]);
    }
    buffer_add_char(out, '}');
}

void report_row_json(const Plan *plan, uint32_t row, Buffer *out) {
    Outcome outcome = plan_outcome(plan, row);
    buffer_add(out, "\"key\": ");
    add_key(plan->spec, row, out);
    buffer_format(out, ", \"state\": \"%s\"", plan_state_name(outcome.state));
    if (outcome.rule != NONE) {
        buffer_add(out, ", \"rule\": ");
        buffer_add_json_string(out, plan->spec->rules.items[outcome.rule].name);
    } else if (outcome.state != ROW_BUILT) {
        uint32_t decided = outcome.state == ROW_SERVED ? row : outcome.target;
        buffer_add(out, ", \"reason\": ");
        buffer_add_json_string(out, plan->reason_list.items[plan->reasons[decided]].text);
    }
    if (outcome.state == ROW_SERVED) {
        buffer_add(out, ", \"target\": ");
        add_key(plan->spec, outcome.target, out);
    }
}
