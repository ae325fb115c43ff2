/* instgen plan */
#include "cli/options.h"
#include "diff/comparison.h"
#include "diff/diff_report.h"
#include "report/plan_report.h"

static const Option options[] = {
    {"--json", NULL, "print JSON"},
    {"--rows", NULL, "list every row as well"},
    {"--diff", "OLD", "show what has changed since this older spec or manifest"},
    {"--markdown", NULL, "print that as Markdown, for a pull request"},
    {0}};

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    const char *older = option_text(arguments, "--diff");
    bool json = option_flag(arguments, "--json"), with_rows = option_flag(arguments, "--rows");
    bool markdown = option_flag(arguments, "--markdown");
    if (markdown && (json || !older))
        diag_fatal(NOWHERE, "--markdown needs --diff OLD, and cannot go with --json");
    Pipeline *pipeline = pipeline_run(
        &given, spec_load_as(arguments->operands.items[0], given.language), PROBE_A_SAMPLE);
    if (!older) {
        (json ? plan_report_json : plan_report)(pipeline, with_rows);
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
