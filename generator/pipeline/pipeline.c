#include "pipeline/pipeline.h"

#include "base/source.h"
#include "base/text.h"
#include "pipeline/profiles.h"
#include "pipeline/prune.h"
#include "plan/rows/decide.h"
#include "plan/rows/merge.h"
#include "plan/rows/same_call.h"
#include "plan/rows/select.h"

/* PROBE_A_SAMPLE starts above this many instances. */
#define SAMPLE_ABOVE 8192
/* Each of these is put to the compiler, and named in the table. */
#define MAX_JIT_ROWS (UINT32_C(1) << 20)

const Option pipeline_options[] = {
    {"--only", "EXPR", "build just the rows where this is true, and their targets"},
    {"--profile", "FILE", "build just the rows that were recorded here; may be repeated"},
    {"--coverage", "SHARE", "of those, just the fewest that take this share of the calls: 99%"},
    {"--jit", NULL, "compile the other valid rows at run time, with NVRTC"},
    {"--jit-flag", "FLAG", "an nvcc flag that NVRTC must have too: --jit-flag=--use_fast_math"},
    {"--bundle-toolkit", NULL, "embed the CUDA toolkit's headers too, if your licence allows"},
    {"--mode", "objects|device", "compile units whole (default), or only their device code"},
    {"--export", NULL, "make the generated symbols visible outside a shared library"},
    {"--no-clang", NULL, "do without libclang: only equal spellings merge"},
    {0}};

static bool read_device_mode(const Arguments *arguments, const Spec *spec) {
    const char *mode = option_text(arguments, "--mode");
    if (!mode || text_equal(mode, "objects"))
        return false;
    if (!text_equal(mode, "device"))
        diag_fatal(NOWHERE, "--mode takes objects or device, not '%s'", mode);
    if (spec->kind != KIND_KERNEL)
        diag_fatal(spec->instance.at,
                   "--mode device needs a \"kernel\" spec, and this one has a "
                   "\"%s\", whose host code it would lose",
                   spec_kind_name(spec->kind));
    return true;
}

static bool read_jit(const Arguments *arguments, const Spec *spec) {
    static const char *const dependents[] = {"--jit-flag", "--bundle-toolkit", "--bundle-list"};
    bool jit = option_flag(arguments, "--jit");
    for (size_t i = 0; i < COUNT_OF(dependents); i++)
        if (!jit && option_flag(arguments, dependents[i]))
            diag_fatal(NOWHERE, "%s needs --jit", dependents[i]);
    if (jit && spec->kind != KIND_KERNEL)
        diag_fatal(spec->instance.at,
                   "--jit needs a \"kernel\" spec, and this one has a \"%s\", whose host code "
                   "NVRTC cannot compile",
                   spec_kind_name(spec->kind));
    return jit;
}

static Selection read_selection(const Arguments *arguments, Spec *spec) {
    Selection selection = {.only_text = option_text(arguments, "--only"),
                           .share = profiles_share(arguments),
                           .jit = read_jit(arguments, spec)};
    if (selection.only_text)
        selection.only =
            expr_parse(spec, selection.only_text, source_start("--only", selection.only_text));
    return selection;
}

static Facts *probe_values(const Pipeline *pipeline, const Spec *spec, Archs architectures) {
    Facts *facts =
        facts_prepare(spec, architectures, !option_flag(pipeline->arguments, "--no-clang"));
    do
        probe_ask(&pipeline->probe, facts->questions);
    while (facts_retry(facts));
    return facts;
}

static void decide(Pipeline *pipeline, Selection *selection) {
    Plan *plan = pipeline->plan;
    decide_rows(plan);
    if (plan->spec->prune_static_asserts)
        prune_rows(pipeline);
    decide_check_some_row_is_left(plan);
    merge_rows(plan);
    select_architectures(plan);
    decide_warn_of_idle_rules(plan);
    if (pipeline->usage)
        selection->profiled = usage_choose(pipeline->usage, plan, selection->share);
    select_rows(plan, selection);
}

static void check_size(const Plan *plan) {
    Tally tally = plan_tally(plan);
    if (tally.states[ROW_BUILT] > MAX_BUILT_ROWS)
        diag_fatal(plan->spec->at,
                   "%s built rows are past the limit of %s; add rules, or select some "
                   "with --only",
                   text_count(tally.states[ROW_BUILT]), text_count(MAX_BUILT_ROWS));
    if (tally.states[ROW_JIT] > MAX_JIT_ROWS)
        diag_fatal(plan->spec->at, "%s rows for --jit are past the limit of %s; add rules",
                   text_count(tally.states[ROW_JIT]), text_count(MAX_JIT_ROWS));
}

static Pipeline *decide_spec(const Arguments *arguments, Spec *spec, Depth depth) {
    Pipeline *pipeline = NEW(Pipeline, 1);
    *pipeline = (Pipeline){.arguments = arguments,
                           .probe = compiler_read(arguments, file_folder(spec->path)),
                           .emit = {.device_mode = read_device_mode(arguments, spec),
                                    .exported = option_flag(arguments, "--export")}};
    Archs architectures = spec->is_cuda ? compiler_architectures(arguments) : (Archs){0};
    Selection selection = read_selection(arguments, spec);
    pipeline->emit.jit = selection.jit;
    pipeline->usage = profiles_read(arguments, spec);
    pipeline->plan = plan_new(spec, probe_values(pipeline, spec, architectures), architectures);
    decide(pipeline, &selection);
    if (depth == PROBE_ALL)
        check_size(pipeline->plan);
    select_instances(pipeline->plan);
    return pipeline;
}

Pipeline *pipeline_decide(const Arguments *arguments, const char *path, Depth depth) {
    return decide_spec(arguments, spec_load(path), depth);
}

void pipeline_finish(Pipeline *pipeline, Depth depth) {
    Plan *plan = pipeline->plan;
    Entities entities = entities_prepare(plan, depth == PROBE_ALL ? SIZE_MAX : SAMPLE_ABOVE);
    probe_ask(&pipeline->probe, entities.questions);
    entities_apply(plan, &entities);
    calls_check(plan, &entities);
    facts_warn_of_unknown_types(plan->facts);
    pipeline->packing = packing_run(pipeline->arguments, plan, pipeline->emit.device_mode);
    pipeline->emit.unit_memory_mib = pipeline->packing.unit_memory_mib;
}

Pipeline *pipeline_plan(const Arguments *arguments, Spec *spec, Depth depth) {
    Pipeline *pipeline = decide_spec(arguments, spec, depth);
    pipeline_finish(pipeline, depth);
    return pipeline;
}

Pipeline *pipeline_run(const Arguments *arguments, const char *path, Depth depth) {
    return pipeline_plan(arguments, spec_load(path), depth);
}
