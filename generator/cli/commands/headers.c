/* instgen headers */
#include "cli/options.h"
#include "report/headers_report.h"

#define SHOWN 20

static const Option options[] = {
    {"--top", "N", "list this many includes (default: 20)"}, {"--json", NULL, "print JSON"}, {0}};

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    if (given.no_clang)
        diag_fatal(NOWHERE, "headers measures with libclang, which --no-clang forbids");
    bool json = option_flag(arguments, "--json");
    size_t most = option_count(arguments, "--top", UINT32_MAX);
    most = most ? most : json ? SIZE_MAX : SHOWN;
    const Pipeline *pipeline = pipeline_decide(
        &given, spec_load_as(arguments->operands.items[0], given.language), PROBE_A_SAMPLE);
    (json ? headers_report_json : headers_report)(pipeline->plan->spec,
                                                  header_costs_measure(pipeline), most);
    return EXIT_DONE;
}

const Command command_headers = {.name = "headers",
                                 .usage = "SPEC [--top N] [--json]",
                                 .summary = "Show which includes make up a unit's fixed cost",
                                 .examples = "instgen headers scan.json -I include --top 10\n",
                                 .least = 1,
                                 .most = 1,
                                 .options = {options, SPEC_OPTIONS},
                                 .run = run};
