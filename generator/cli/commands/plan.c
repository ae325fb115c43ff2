/* instgen plan */
#include "base/text.h"
#include "cli/pipeline.h"
#include "cli/report.h"
#include "spec/row.h"

#include <stdio.h>

static const Option options[] = {
    {"--json", NULL, "print JSON"}, {"--rows", NULL, "list every row as well"}, {0}};

static void print_json(const Pipeline *pipeline, bool with_rows) {
    const Plan *plan = pipeline->plan;
    printf("{\"version\": 1,\n \"name\": \"%s\"", plan->spec->name);
    report_funnel_json(plan);
    packing_print_json(&pipeline->packing, plan);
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
    packing_print(&pipeline->packing, plan);
    for (uint32_t row = 0; with_rows && row < plan->spec->row_count; row++) {
        const char *why = plan_why(plan, row);
        printf("%s%-8s %s%s%s\n", row ? "" : "\n", plan_state_name(plan_outcome(plan, row).state),
               row_name(plan->spec, row), *why ? ": " : "", why);
    }
}

static int run(const Arguments *arguments) {
    const Pipeline *pipeline =
        pipeline_run(arguments, arguments->operands.items[0], PROBE_A_SAMPLE);
    (option_flag(arguments, "--json") ? print_json : print_text)(pipeline,
                                                                 option_flag(arguments, "--rows"));
    return EXIT_DONE;
}

const Command command_plan = {.name = "plan",
                              .usage = "SPEC [--json] [--rows]",
                              .summary = "Show what each rule removes, and the units",
                              .examples =
                                  "instgen plan scan.json\n"
                                  "instgen plan scan.json --only 'PqBits == 8' --json --rows\n",
                              .least = 1,
                              .most = 1,
                              .options = {options, SPEC_OPTIONS},
                              .run = run};
