#include "diff/comparison.h"

#include "base/json.h"
#include "base/os.h"
#include "base/source.h"
#include "base/text.h"
#include "diff/from_manifest.h"
#include "emit/manifest.h"

#define LARGEST_FILE ((size_t)256 << 20)

/* An older spec, on its way to a plan. */
typedef struct {
    const PipelineOptions *options;
    Source source;
    Pipeline *pipeline;
} Older;

static const Manifest *manifest_of(const Pipeline *pipeline) {
    Manifest *manifest = NEW(Manifest, 1);
    *manifest = manifest_of_plan(pipeline->plan, pipeline->options.mode);
    return manifest;
}

static void plan_older(void *context) {
    Older *older = context;
    older->pipeline = pipeline_run(
        older->options, spec_parse_as(&older->source, older->options->language), PROBE_A_SAMPLE);
}

/* A copy from version control lies anywhere, so it inherits the new spec's include path, which has
 * the new spec's folder. One from a pipe has no folder, and is taken to lie in that one. */
static Version version_of_spec(const Pipeline *pipeline, const Source *source) {
    const char *folder = file_folder(pipeline->plan->spec->path);
    Older *older = NEW(Older, 1);
    older->options = &pipeline->options;
    older->source = *source;
    if (text_starts_with(source->name, "/dev/") || os_stat(source->name).kind != OS_FILE)
        older->source.name = file_join(folder, "(the older spec)");
    /* diag_catch hides the older spec's warnings. If it has an error, a second run reports that. */
    if (diag_catch(plan_older, older))
        plan_older(older);
    return (Version){manifest_of(older->pipeline), older->pipeline->packing.prices,
                     older->pipeline->plan};
}

static Version version_of_manifest(const Pipeline *pipeline, const Source *source) {
    const Manifest *manifest = manifest_parse(source);
    const char *costs = pipeline->packing.costs_path;
    const Plan *plan = from_manifest_plan(manifest, (Position){source, 0, false});
    return (Version){
        manifest,
        prices_new(plan, costs ? costs_load(costs, manifest->mode) : NULL, manifest->mode), NULL};
}

/* Packs again with rows in their older units, as an incremental build would. */
static void keep_units(Pipeline *pipeline, const Plan *older) {
    Plan *plan = pipeline->plan;
    PackOptions options = pipeline->packing.options;
    Layout layout = pack_layout(plan, &options);
    layout.units = pack_layout(older, &options).units;
    options.layout = &layout;
    plan->units.count = 0;
    for (size_t i = 0; i < plan->instances.count; i++)
        plan->instances.items[i].unit = NONE;
    pack_units(plan, pipeline->packing.prices, &options);
}

Diff comparison_run(Pipeline *pipeline, const char *path) {
    const Source *source = source_read(path, LARGEST_FILE, NOWHERE);
    const Node *root = node_expect(node_parse(source), NODE_OBJECT);
    Version before = node_get(root, "instances") ? version_of_manifest(pipeline, source)
                                                 : version_of_spec(pipeline, source);
    if (!text_equal(before.manifest->name, pipeline->plan->spec->name))
        diag_warn(NOWHERE, "%s is of the spec %s, not %s", path, before.manifest->name,
                  pipeline->plan->spec->name);
    if (!pipeline->packing.options.layout && !pipeline->options.pack.rebalance)
        keep_units(pipeline, before.prices->plan);
    Version after = {manifest_of(pipeline), pipeline->packing.prices, pipeline->plan};
    return diff_versions(before, after, pack_limits(&pipeline->packing.options));
}
