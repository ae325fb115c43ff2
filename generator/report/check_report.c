#include "report/check_report.h"

#include "base/text.h"
#include "report/advice.h"
#include "report/json_output.h"
#include "report/report.h"
#include "spec/row.h"

#include <stdio.h>

#define ROWS_SHOWN 20

static const char *const kind_names[] = {[FAULT_ASSERTION] = "static_assert",
                                         [FAULT_SUBSTITUTION] = "substitution",
                                         [FAULT_OTHER] = "error"};

static void print_failure(const Spec *spec, const Failure *failure, const json_t *rule,
                          size_t most) {
    const Fault *fault = failure->items[0].fault;
    printf("%s: %s%s%s\n  %s:\n", *fault->place ? fault->place : spec->path,
           fault->kind == FAULT_SUBSTITUTION ? "" : kind_names[fault->kind],
           fault->kind == FAULT_SUBSTITUTION ? "" : ": ", fault->message,
           text_plural(failure->count, "row"));
    for (size_t i = 0; i < failure->count && i < most; i++) {
        const Hit *hit = &failure->items[i];
        const char *where = failures_where(hit->context, hit->fault);
        printf("    %s%s\n", row_name(spec, hit->row), *where ? arena_format(" (%s)", where) : "");
    }
    if (failure->count > most)
        printf("    and %s more, which --rows lists\n", text_count(failure->count - most));
    if (rule)
        printf("  a rule that excludes them:\n    %s\n", json_output_line(rule));
    putchar('\n');
}

void check_report(const Pipeline *pipeline, const Failures *failures, bool whole) {
    const Plan *plan = pipeline->plan;
    json_t **rules = advice_rules(pipeline, failures);
    const Spec *spec = plan->spec;
    bool any_other = false;
    for (size_t f = 0; f < failures->list.count; f++) {
        print_failure(spec, &failures->list.items[f], rules[f], whole ? SIZE_MAX : ROWS_SHOWN);
        any_other |= failures->list.items[f].items[0].fault->kind == FAULT_OTHER;
    }
    Tally tally = plan_tally(plan);
    printf("%s: %s checked; ", spec->name, text_plural(tally.states[ROW_BUILT], "built row"));
    if (failures->failed)
        printf("%s failed, for %s", text_count(failures->failed),
               text_plural(failures->list.count, "cause"));
    else
        printf("none failed");
    if (tally.causes[CAUSE_STATIC_ASSERT])
        printf("; prune_static_asserts took %s before",
               text_count(tally.causes[CAUSE_STATIC_ASSERT]));
    putchar('\n');
    if (any_other && spec->is_cuda)
        puts("nvcc accepts some code that clang does not; it has the last word on each 'error'.");
}

/* The row's members are those of `plan --rows`, which streams them as text. */
static json_t *hit_json(const Plan *plan, const Hit *hit) {
    Buffer members = {0};
    report_row_json(plan, hit->row, &members);
    json_t *row = json_loads(arena_format("{%s}", members.text), 0, NULL);
    const char *where = failures_where(hit->context, hit->fault);
    if (*where)
        json_object_set_new(row, "where", json_string(where));
    return row;
}

static json_t *failure_json(const Plan *plan, const Failure *failure, json_t *rule) {
    const Fault *fault = failure->items[0].fault;
    json_t *rows = json_array();
    for (size_t i = 0; i < failure->count; i++)
        json_array_append_new(rows, hit_json(plan, &failure->items[i]));
    return json_pack("{s:s, s:o, s:o, s:o?, s:o}", "kind", kind_names[fault->kind], "message",
                     json_output_text(fault->message), "place",
                     json_output_text(*fault->place ? fault->place : plan->spec->path), "rule",
                     rule, "rows", rows);
}

void check_report_json(const Pipeline *pipeline, const Failures *failures) {
    const Plan *plan = pipeline->plan;
    json_t **rules = advice_rules(pipeline, failures), *causes = json_array();
    for (size_t f = 0; f < failures->list.count; f++)
        json_array_append_new(causes, failure_json(plan, &failures->list.items[f], rules[f]));
    json_output_print(json_pack("{s:i, s:s, s:I, s:I, s:o}", "version", 1, "name", plan->spec->name,
                                "checked", (json_int_t)plan_tally(plan).states[ROW_BUILT], "failed",
                                (json_int_t)failures->failed, "causes", causes));
}
