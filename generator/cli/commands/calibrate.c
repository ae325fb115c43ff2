/* instgen calibrate */
#include "base/process.h"
#include "base/text.h"
#include "cli/options.h"
#include "cost/learn.h"
#include "cost/revise.h"
#include "cost/survey.h"
#include "pipeline/sample_build.h"
#include "report/report.h"

#include <stdio.h>

static const Option options[] = {
    {"-o", "FILE", "the cost file, which is created or updated"},
    {"--sample", "N|all", "how many rows to compile (default: by their number and cost)"},
    {"--flag", "FLAG", "pass a flag to the compiler, as the build does (default: -O3)"},
    {"--from", "DIR", "compile no rows, but learn from this finished Ninja build"},
    {"--cores", "N", "the processors which that build ran on (default: this machine's)"},
    {0}};

typedef struct {
    const Arguments *arguments;
    const Costs *old; /* or NULL */
    const Pipeline *pipeline;
    size_t compiles;
} Calibration;

/* Never overwrites what is not this spec's cost file. */
static const Costs *load_old(const char *path, const Spec *spec) {
    const Costs *old = path ? costs_load(path) : NULL;
    if (old && !text_equal(old->name, spec->name))
        diag_fatal(NOWHERE, "%s has the costs of %s, not of %s; each spec needs its own", path,
                   old->name, spec->name);
    return old;
}

/* A build is read with the mode and the architectures that it had. */
static void follow_manifest(PipelineOptions *given, const Manifest *manifest) {
    Map architectures = {0};
    for (size_t u = 0; u < manifest->units.count; u++)
        for (size_t a = 0; a < manifest->units.items[u].architectures.count; a++)
            map_add(&architectures, manifest->units.items[u].architectures.items[a]);
    given->architectures = architectures_parse(text_join(architectures.keys, ";"));
    given->mode = manifest->mode;
}

static Survey survey(Calibration *calibration, bool headers_only) {
    const Arguments *arguments = calibration->arguments;
    PackOptions packing = calibration->pipeline->packing.options;
    const char *sample = option_text(arguments, "--sample");
    size_t cores = process_cores();
    SampleBuild build = sample_build_new(calibration->pipeline, option_list(arguments, "--flag"));
    Survey result = survey_run(
        &build,
        (SurveyOptions){.jobs = packing.jobs && packing.jobs < cores ? packing.jobs : cores,
                        .memory_mib = packing.memory_mib,
                        .rows = sample && text_equal(sample, "all")
                                    ? MAX_ROWS
                                    : option_count(arguments, "--sample", MAX_ROWS),
                        .headers_only = headers_only,
                        .known = calibration->old ? calibration->old->slowdowns : (Slowdowns){0}});
    calibration->compiles = result.units.count;
    return result;
}

static Costs sample(Calibration *calibration) {
    const Plan *plan = calibration->pipeline->plan;
    Survey result = survey(calibration, false);
    Costs costs = revise_costs(plan, calibration->old, result.units, true);
    costs.slowdowns = result.slowdowns;
    printf("%s: sampled %s of %s\n", plan->spec->name, text_count(result.rows),
           text_plural(plan_tally(plan).states[ROW_BUILT], "row"));
    return costs;
}

/* A log cannot tell the headers' cost from the rows', so that is measured unless it is known. */
static Costs know_headers(Calibration *calibration) {
    const Pipeline *pipeline = calibration->pipeline;
    if (calibration->old &&
        learn_knows_headers(pipeline->plan, calibration->old, pipeline->options.mode))
        return *calibration->old;
    Survey result = survey(calibration, true);
    /* The memory of the headers alone would make every unit look small. */
    for (size_t u = 0; u < result.units.count; u++)
        result.units.items[u].readings.count--;
    Costs costs = revise_costs(pipeline->plan, calibration->old, result.units, false);
    costs.slowdowns = result.slowdowns;
    return costs;
}

static Costs learn(Calibration *calibration, const FinishedBuild *build) {
    const Plan *plan = calibration->pipeline->plan;
    Costs known = know_headers(calibration);
    uint32_t cores = option_count(calibration->arguments, "--cores", MAX_BUILT_ROWS);
    Lesson lesson = learn_from_build(plan, build, &known, cores ? cores : process_cores());
    Buffer skipped = {0};
    if (lesson.stale)
        buffer_format(&skipped, "; skipped %s not built from the spec as it is now",
                      text_plural(lesson.stale, "unit"));
    if (lesson.cached)
        buffer_format(&skipped, "; skipped %s too quick to have been compiled, as from a cache",
                      text_plural(lesson.cached, "unit"));
    if (!lesson.units.count)
        diag_fatal(NOWHERE, "the build in %s has no compile of %s to learn from%s", build->root,
                   plan->spec->name, buffer_text(&skipped));
    printf("%s: learned %s from %s%s\n", plan->spec->name, text_plural(lesson.rows, "row"),
           text_plural(lesson.units.count, "unit"), buffer_text(&skipped));
    Costs costs = revise_costs(plan, &known, lesson.units, false);
    costs.slowdowns = known.slowdowns;
    return costs;
}

/* Says what calibration took, beside the builds that it is meant to shorten. */
static void report(const Calibration *calibration, const Costs *costs, double wall) {
    const Pipeline *pipeline = calibration->pipeline;
    double peak, cpu = process_children_usage(&peak);
    PackOptions options = pipeline->packing.options;
    options.jobs = options.jobs                     ? options.jobs
                   : options.units || options.split ? 0
                                                    : (uint32_t)process_cores();
    const Prices *prices = prices_new(pipeline->plan, costs, pipeline->options.mode);
    Plan *plan = pipeline->plan;
    plan->units.count = 0;
    Forecast packed = pack_units(plan, prices, &options);
    Forecast per_row = forecast_file_per_row(prices, pack_limits(&options));
    printf("  took %s, and %s of CPU for %s\n", report_time(wall), report_time(cpu),
           text_plural(calibration->compiles, "compile"));
    printf("  that CPU time is %.0f%% of a clean build in %s (%s), and %.0f%% of one with a file "
           "per row (%s)\n",
           100 * cpu / packed.cpu, text_plural(packed.units, "unit"), report_time(packed.cpu),
           100 * cpu / per_row.cpu, report_time(per_row.cpu));
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    double start = process_clock();
    const char *path = option_text(arguments, "-o"), *from = option_text(arguments, "--from");
    if (!path || !*path)
        diag_fatal(NOWHERE, "calibrate needs a file to write: -o FILE");
    if (option_flag(arguments, from ? "--sample" : "--cores"))
        diag_fatal(NOWHERE, from ? "--from compiles no rows, so it takes no --sample"
                                 : "--cores describes the build of --from; to sample, use --jobs");
    Spec *spec = spec_load(arguments->operands.items[0]);
    Calibration calibration = {.arguments = arguments,
                               .old = load_old(file_exists(path) ? path : given.pack.costs, spec)};
    given.pack.costs = given.pack.layout = NULL;
    FinishedBuild build = from ? learn_find_build(from, spec->name) : (FinishedBuild){0};
    if (from)
        follow_manifest(&given, build.manifest);
    calibration.pipeline = pipeline_run(&given, spec, PROBE_A_SAMPLE);
    if (!calibration.pipeline->plan->units.count)
        diag_fatal(NOWHERE, "no row of %s is built, so there is nothing to measure", spec->name);
    Costs costs = from ? learn(&calibration, &build) : sample(&calibration);
    File file = {.path = path};
    costs_write(&costs, &file.content);
    file.path = file_behind(file.path);
    bool changed = file_write_all(&file, 1);
    report(&calibration, &costs, process_clock() - start);
    printf(changed ? "  wrote %s\n" : "  %s still holds, and is unchanged\n", path);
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
