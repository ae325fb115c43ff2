/* instgen check */
#include "pipeline/check.h"
#include "cli/options.h"
#include "report/check_report.h"

static const Option options[] = {
    {"--json", NULL, "print JSON"}, {"--rows", NULL, "list every failing row"}, {0}};

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    if (given.no_clang)
        diag_fatal(NOWHERE, "check instantiates rows with libclang, which --no-clang forbids; "
                            "without it only a build can check them");
    Pipeline *pipeline = pipeline_decide(
        &given, spec_load_as(arguments->operands.items[0], given.language), PROBE_ALL);
    Failures failures = check_rows(pipeline);
    if (option_flag(arguments, "--json"))
        check_report_json(pipeline, &failures);
    else
        check_report(pipeline, &failures, option_flag(arguments, "--rows"));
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
