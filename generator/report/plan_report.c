#include "report/plan_report.h"

#include "base/text.h"
#include "plan/fragments.h"
#include "report/packing_report.h"
#include "report/profile_report.h"
#include "report/report.h"
#include "spec/row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A line of the funnel: the rows that one rule or stage took from the product. */
typedef struct {
    uint32_t rows;
    const char *fate, *name, *note;
} Step;

typedef LIST(Step) Steps;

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
    add_cause(&steps, (Step){causes[CAUSE_IGNORED], "replaced", "blocks",
                             "they differ on an axis that does not apply"});
    add_rules(&steps, plan, tally, RULE_USE, "replaced");
    add_cause(&steps, (Step){causes[CAUSE_STATIC_ASSERT], "invalid", "prune_static_asserts",
                             "they do not compile"});
    add_cause(&steps, (Step){causes[CAUSE_SAME_HOLES] + causes[CAUSE_SAME_ENTITY], "merged",
                             "aliases", "the same C++ instance as an earlier row"});
    add_rules(&steps, plan, tally, RULE_ARCHITECTURES, "omitted");
    Fragments fragments = fragments_split(plan, false);
    add_cause(&steps,
              fragments.rows.count
                  ? (Step){causes[CAUSE_SELECTION], "linked", "at run time",
                           arena_format("from %s", fragments_count(&fragments))}
                  : (Step){causes[CAUSE_SELECTION], tally->states[ROW_JIT] ? "jit" : "omitted",
                           "selection", "outside --only or the profile"});
    return steps;
}

static bool was_sampled(const Plan *plan) {
    return plan->sampled && plan->facts->have_clang;
}

static void print_funnel(const Plan *plan) {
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

static void print_funnel_json(const Plan *plan) {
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
    Fragments fragments = fragments_split(plan, false);
    if (plan->spec->links.count)
        printf(",\n \"linked\": {\"skeletons\": %zu, \"fragments\": %zu}", fragments.skeleton_count,
               fragments.list.count - fragments.skeleton_count);
}

void plan_report_json(const Pipeline *pipeline, bool with_rows) {
    const Plan *plan = pipeline->plan;
    printf("{\"version\": 1,\n \"name\": \"%s\"", plan->spec->name);
    print_funnel_json(plan);
    profile_report_json(pipeline->coverage, plan);
    packing_report_json(&pipeline->packing, plan);
    Buffer line = {0};
    for (uint32_t row = 0; with_rows && row < plan->spec->row_count; row++) {
        buffer_clear(&line);
        report_row_json(plan, row, &line);
        printf("%s\n  {%s}", row ? "," : ",\n \"rows\": [", line.text);
    }
    puts(with_rows ? "]}" : "}");
}

void plan_report(const Pipeline *pipeline, bool with_rows) {
    const Plan *plan = pipeline->plan;
    print_funnel(plan);
    profile_report(pipeline->coverage, plan);
    packing_report(&pipeline->packing, plan);
    for (uint32_t row = 0; with_rows && row < plan->spec->row_count; row++) {
        const char *why = plan_why(plan, row);
        printf("%s%-8s %s%s%s\n", row ? "" : "\n", plan_state_name(plan_outcome(plan, row).state),
               row_name(plan->spec, row), *why ? ": " : "", why);
    }
}
