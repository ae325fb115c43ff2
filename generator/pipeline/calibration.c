#include "pipeline/calibration.h"

#include "base/os.h"
#include "base/text.h"
#include "cost/learn.h"
#include "cost/revise.h"
#include "cost/survey.h"
#include "pipeline/sample_build.h"

/* Never overwrites what is not this spec's cost file. */
static const Costs *load_old(const char *path, const Spec *spec, Mode mode) {
    const Costs *old = path ? costs_load(path, mode) : NULL;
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

/* `old` is the cost file so far, or NULL. */
static Survey survey(Calibration *calibration, const Costs *old, bool headers_only) {
    PackOptions packing = calibration->pipeline->packing.options;
    size_t cores = os_cores();
    SampleBuild build = sample_build_new(calibration->pipeline, calibration->options->flags);
    SurveyOptions options = {.jobs = packing.jobs && packing.jobs < cores ? packing.jobs : cores,
                             .memory_mib = packing.memory_mib,
                             .rows = calibration->options->rows,
                             .headers_only = headers_only,
                             .known = old ? old->slowdowns : (Slowdowns){0}};
    Survey result = survey_run(&build, options);
    calibration->compiles = result.units.count;
    return result;
}

static Costs sample(Calibration *calibration, const Costs *old) {
    Survey result = survey(calibration, old, false);
    Costs costs = revise_costs(calibration->pipeline->plan, old, result.units, true);
    costs.slowdowns = result.slowdowns;
    calibration->rows = result.rows;
    return costs;
}

/* A log cannot tell the headers' cost from the rows', so that is measured unless it is known. */
static Costs know_headers(Calibration *calibration, const Costs *old) {
    const Pipeline *pipeline = calibration->pipeline;
    if (old && learn_knows_headers(pipeline->plan, old, pipeline->options.mode))
        return *old;
    Survey result = survey(calibration, old, true);
    /* Drops each unit's last reading, its memory: the headers alone would make units look small. */
    for (size_t u = 0; u < result.units.count; u++)
        result.units.items[u].readings.count--;
    Costs costs = revise_costs(pipeline->plan, old, result.units, false);
    costs.slowdowns = result.slowdowns;
    return costs;
}

static const char *describe_skipped(const Lesson *lesson) {
    Buffer text = {0};
    if (lesson->shared)
        buffer_format(&text, "; the time of %s with other specs' rows is divided as was predicted",
                      text_plural(lesson->shared, "unit"));
    if (lesson->stale)
        buffer_format(&text, "; skipped %s not built from the spec as it is now",
                      text_plural(lesson->stale, "unit"));
    if (lesson->cached)
        buffer_format(&text, "; skipped %s too quick to have been compiled, as from a cache",
                      text_plural(lesson->cached, "unit"));
    return buffer_text(&text);
}

static Costs learn(Calibration *calibration, const Costs *old, const FinishedBuild *build) {
    const Plan *plan = calibration->pipeline->plan;
    Costs known = know_headers(calibration, old);
    uint32_t cores = calibration->options->cores;
    Lesson lesson = learn_from_build(plan, build, &known, cores ? cores : os_cores());
    calibration->rows = lesson.rows;
    calibration->units = lesson.units.count;
    calibration->skipped = describe_skipped(&lesson);
    if (!lesson.units.count)
        diag_fatal(NOWHERE, "the build in %s has no compile of %s to learn from%s", build->root,
                   plan->spec->name, calibration->skipped);
    Costs costs = revise_costs(plan, &known, lesson.units, false);
    costs.slowdowns = known.slowdowns;
    return costs;
}

/* Packs again by the new costs: for this machine's cores, unless the options say how. */
static void forecast_builds(Calibration *calibration, const Costs *costs) {
    const Pipeline *pipeline = calibration->pipeline;
    PackOptions options = pipeline->packing.options;
    if (!options.jobs && !options.units && !options.split)
        options.jobs = (uint32_t)os_cores();
    const Prices *prices = prices_new(pipeline->plan, costs, pipeline->options.mode);
    pipeline->plan->units.count = 0;
    calibration->packed = pack_units(pipeline->plan, prices, &options);
    calibration->per_row = forecast_file_per_row(prices, pack_limits(&options));
}

const Calibration *calibration_run(const CalibrationOptions *options, PipelineOptions given,
                                   Spec *spec) {
    double start = os_clock(), peak_mib;
    const char *path = options->path, *from = options->from;
    FinishedBuild build = from ? learn_find_build(from, spec->name) : (FinishedBuild){0};
    if (from)
        follow_manifest(&given, build.manifest);
    const Costs *old = load_old(file_exists(path) ? path : given.pack.costs, spec, given.mode);
    /* The packing does not matter here, and must not warn that the costs are out of date. */
    given.pack.costs = given.pack.layout = NULL;
    Calibration *calibration = NEW(Calibration, 1);
    calibration->options = options;
    calibration->pipeline = pipeline_run(&given, spec, PROBE_A_SAMPLE);
    if (!calibration->pipeline->plan->units.count)
        diag_fatal(NOWHERE, "no row of %s is built, so there is nothing to measure", spec->name);
    Costs costs = from ? learn(calibration, old, &build) : sample(calibration, old);
    costs.others = old ? old->others : (CostTables){0};
    costs.is_deferred = given.mode == MODE_DEFERRED;
    File file = {.path = path};
    costs_write(&costs, &file.content);
    calibration->changed = file_write_all(&file, 1);
    calibration->wall = os_clock() - start;
    calibration->cpu = os_children_usage(&peak_mib);
    forecast_builds(calibration, &costs);
    return calibration;
}
