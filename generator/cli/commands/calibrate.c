/* instgen calibrate */
#include "base/text.h"
#include "cli/options.h"
#include "report/calibrate_report.h"

static const Option options[] = {
    {"-o", "FILE", "the cost file, which is created or updated"},
    {"--sample", "N|all", "how many rows to compile (default: by their number and cost)"},
    {"--flag", "FLAG", "pass a flag to the compiler, as the build does (default: -O3)"},
    {"--from", "DIR", "compile no rows, but learn from this finished Ninja build"},
    {"--cores", "N", "the processors which that build ran on (default: this machine's)"},
    {0}};

static CalibrationOptions read_calibration(const Arguments *arguments) {
    const char *path = option_text(arguments, "-o"), *from = option_text(arguments, "--from");
    const char *sample = option_text(arguments, "--sample");
    if (!path || !*path)
        diag_fatal(NOWHERE, "calibrate needs a file to write: -o FILE");
    if (option_flag(arguments, from ? "--sample" : "--cores"))
        diag_fatal(NOWHERE, from ? "--from compiles no rows, so it takes no --sample"
                                 : "--cores describes the build of --from; to sample, use --jobs");
    bool all = sample && text_equal(sample, "all");
    return (CalibrationOptions){.path = path,
                                .flags = option_list(arguments, "--flag"),
                                .rows =
                                    all ? MAX_ROWS : option_count(arguments, "--sample", MAX_ROWS),
                                .from = from,
                                .cores = option_count(arguments, "--cores", MAX_BUILT_ROWS)};
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    CalibrationOptions own = read_calibration(arguments);
    calibrate_report(
        calibration_run(&own, given, spec_load_as(arguments->operands.items[0], given.language)));
    return EXIT_DONE;
}

const Command command_calibrate = {
    .name = "calibrate",
    .usage = "SPEC -o FILE [--from DIR]",
    .summary = "Measure compile costs, for --costs",
    .examples = "instgen calibrate scan.json -o scan.costs.json --arch '80;90'\n"
                "instgen calibrate scan.json -o scan.costs.json --from build\n",
    .least = 1,
    .most = 1,
    .options = {options, SPEC_OPTIONS},
    .run = run};
