/* instgen plan */
#include "base/text.h"
#include "cli/options.h"
#include "diff/comparison.h"
#include "diff/diff_report.h"
#include "report/packing_report.h"
#include "report/profile_report.h"
#include "report/report.h"
#include "spec/row.h"

#include <stdio.h>

static const Option options[] = {
    {"--json", NULL, "print JSON"},
    {"--rows", NULL, "list every row as well"},
    {"--diff", "OLD", "show what has changed since this older spec or manifest"},
    {"--markdown", NULL, "print that as Markdown, for a pull request"},
    {0}};

static void print_json(const Pipeline *pipeline, bool with_rows) {
    const Plan *plan = pipeline->plan;
    printf("{\"version\": 1,\n \"name\": \"%s\"", plan->spec->name);
    report_funnel_json(plan);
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

static void print_text(const Pipeline *pipeline, bool with_rows) {
    const Plan *plan = pipeline->plan;
    report_funnel(plan);
    profile_report(pipeline->coverage, plan);
    packing_report(&pipeline->packing, plan);
    for (uint32_t row = 0; with_rows && row < plan->spec->row_count; row++) {
        const char *why = plan_why(plan, row);
        printf("%s%-8s %s%s%s\n", row ? "" : "\n", plan_state_name(plan_outcome(plan, row).state),
               row_name(plan->spec, row), *why ? ": " : "", why);
    }
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    const char *older = option_text(arguments, "--diff");
    bool json = option_flag(arguments, "--json"), with_rows = option_flag(arguments, "--rows");
    bool markdown = option_flag(arguments, "--markdown");
    if (markdown && (json || !older))
        diag_fatal(NOWHERE, "--markdown needs --diff OLD, and cannot go with --json");
    Pipeline *pipeline =
        pipeline_run(&given, spec_load(arguments->operands.items[0]), PROBE_A_SAMPLE);
    if (!older) {
        (json ? print_json : print_text)(pipeline, with_rows);
        return EXIT_DONE;
    }
    Diff diff = comparison_run(pipeline, older);
    if (json)
        diff_report_json(&diff, &pipeline->packing);
    else
        diff_report(&diff, &pipeline->packing, markdown, with_rows);
    return EXIT_DONE;
}

const Command command_plan = {
    .name = "plan",
    .usage = "SPEC [--json] [--rows]",
    .summary = "Show what each rule removes, and the units",
    .examples = "instgen plan scan.json\n"
                "instgen plan scan.json --only 'PqBits == 8' --json --rows\n"
                "instgen plan scan.json --diff generated/scan.manifest.json --markdown\n",
    .least = 1,
    .most = 1,
    .options = {options, SPEC_OPTIONS},
    .run = run};
