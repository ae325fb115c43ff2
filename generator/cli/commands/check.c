/* instgen check */
#include "base/text.h"
#include "cli/options.h"
#include "plan/rows/entities.h"
#include "report/advice.h"
#include "report/report.h"
#include "spec/row.h"

#include <inttypes.h>
#include <stdio.h>

#define ROWS_SHOWN 20

static const Option options[] = {
    {"--json", NULL, "print JSON"}, {"--rows", NULL, "list every failing row"}, {0}};

static const char *const kind_names[] = {[FAULT_ASSERTION] = "static_assert",
                                         [FAULT_SUBSTITUTION] = "substitution",
                                         [FAULT_OTHER] = "error"};

static RowNumbers list_built_rows(const Plan *plan) {
    RowNumbers rows = {0};
    for (uint32_t number = 0; number < plan->spec->row_count; number++) {
        if (plan->states[number] != ROW_BUILT)
            continue;
        Row row = row_at(plan->spec, number);
        if (failures_is_misspelt(plan, number))
            facts_blame_value(plan->facts, &row, UINT32_MAX, NULL);
        *LIST_ADD(rows) = number;
    }
    return rows;
}

/* Fills the cache with what pipeline_finish will ask. */
static void ask_ahead(const void *context) {
    const Pipeline *pipeline = context;
    probe_ask(&pipeline->options.probe, entities_prepare(pipeline->plan, SIZE_MAX).questions);
}

/* Whether the rest of the pipeline can say more: every error, if any, is in the spec's own C++. */
static bool headers_are_blameless(const Failures *failures) {
    for (size_t f = 0; f < failures->list.count; f++) {
        const Fault *fault = failures->list.items[f].items[0].fault;
        if (fault->kind != FAULT_OTHER || *fault->place)
            return false;
    }
    return true;
}

static void print_failure(const Spec *spec, const Failure *failure, const char *rule, size_t most) {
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
        printf("  a rule that excludes them:\n    %s\n", rule);
    putchar('\n');
}

static void print_text(const Plan *plan, const Failures *failures, Strings rules, size_t most) {
    const Spec *spec = plan->spec;
    bool any_other = false;
    for (size_t f = 0; f < failures->list.count; f++) {
        print_failure(spec, &failures->list.items[f], rules.items[f], most);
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

static void add_failure_json(const Plan *plan, const Failure *failure, const char *rule,
                             Buffer *out) {
    const Fault *fault = failure->items[0].fault;
    buffer_format(out, "\n  {\"kind\": \"%s\", \"message\": ", kind_names[fault->kind]);
    buffer_add_json_string(out, fault->message);
    buffer_add(out, ", \"place\": ");
    buffer_add_json_string(out, *fault->place ? fault->place : plan->spec->path);
    buffer_format(out, ",\n   \"rule\": %s,\n   \"rows\": [", rule ? rule : "null");
    for (size_t i = 0; i < failure->count; i++) {
        const Hit *hit = &failure->items[i];
        const char *where = failures_where(hit->context, hit->fault);
        buffer_add(out, i ? ",\n    {" : "\n    {");
        report_row_json(plan, hit->row, out);
        buffer_format(out, "%s}", *where ? arena_format(", \"where\": \"%s\"", where) : "");
    }
    buffer_add(out, "]}");
}

static void print_json(const Plan *plan, const Failures *failures, Strings rules) {
    Buffer causes = {0};
    for (size_t f = 0; f < failures->list.count; f++) {
        buffer_add(&causes, f ? "," : "");
        add_failure_json(plan, &failures->list.items[f], rules.items[f], &causes);
    }
    printf("{\"version\": 1, \"name\": \"%s\", \"checked\": %" PRIu32 ", \"failed\": %zu,\n"
           " \"causes\": [%s]}\n",
           plan->spec->name, plan_tally(plan).states[ROW_BUILT], failures->failed,
           buffer_text(&causes));
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    if (given.no_clang)
        diag_fatal(NOWHERE, "check instantiates rows with libclang, which --no-clang forbids; "
                            "without it only a build can check them");
    Pipeline *pipeline =
        pipeline_decide(&given, spec_load(arguments->operands.items[0]), PROBE_ALL);
    Failures failures = failures_find(pipeline, list_built_rows(pipeline->plan), ask_ahead);
    if (headers_are_blameless(&failures))
        pipeline_finish(pipeline, PROBE_ALL);
    Strings rules = advice_rules(pipeline, &failures);
    if (option_flag(arguments, "--json"))
        print_json(pipeline->plan, &failures, rules);
    else
        print_text(pipeline->plan, &failures, rules,
                   option_flag(arguments, "--rows") ? SIZE_MAX : ROWS_SHOWN);
    return failures.failed ? EXIT_CHECK_FAILED : EXIT_DONE;
}

const Command command_check = {.name = "check",
                               .usage = "SPEC [--rows] [--json]",
                               .summary = "Instantiate every built row, and name those that fail",
                               .examples = "instgen check scan.json --arch '80;90'\n"
                                           "instgen check scan.json --only 'PqBits == 8' --rows\n",
                               .least = 1,
                               .most = 1,
                               .options = {options, SPEC_OPTIONS},
                               .run = run};
