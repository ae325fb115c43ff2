#include "pipeline/pipeline.h"

#include "base/os.h"
#include "base/source.h"
#include "base/text.h"
#include "emit/assertions.h"
#include "pipeline/profiles.h"
#include "pipeline/prune.h"
#include "plan/facts/ahead.h"
#include "plan/rows/callers.h"
#include "plan/rows/decide.h"
#include "plan/rows/merge.h"
#include "plan/rows/same_call.h"
#include "spec/row.h"
#include "toolchain/toolkit.h"

#include <math.h>
#include <string.h>

/* PROBE_A_SAMPLE starts above this many instances. */
#define SAMPLE_ABOVE 8192
/* Each of these is put to the compiler, and named in the table. */
#define MAX_JIT_ROWS (UINT32_C(1) << 20)

static const char *absolute(const char *path) {
    const char *resolved = file_resolve(path), *here = resolved ? NULL : file_resolve(".");
    return resolved ? resolved : here ? file_join(here, path) : path;
}

void pipeline_search_first(ProbeOptions *probe, const char *folder) {
    Map folders = {0};
    map_add(&folders, absolute(folder));
    for (size_t i = 0; i < probe->include_folders.count; i++)
        map_add(&folders, absolute(probe->include_folders.items[i]));
    probe->include_folders = folders.keys;
}

static void check_kind(const PipelineOptions *options, const Spec *spec) {
    if (spec->is_hip && (options->jit.on || options->mode != MODE_OBJECTS))
        diag_fatal(NOWHERE, "%s needs NVIDIA's tools, and the language of %s is HIP; leave it out",
                   options->jit.on ? "--jit" : arena_format("--mode %s", mode_name(options->mode)),
                   spec->name);
    if (options->mode == MODE_DEFERRED && !spec->is_cuda)
        diag_fatal(spec->at, "--mode deferred puts off the compiling of CUDA kernels, and this "
                             "spec's language is C++");
    if (spec->links.count)
        os_require_linux("a linked axis");
    if (spec->links.count && options->mode == MODE_DEFERRED)
        diag_fatal(spec->links.items->at,
                   "the rows of this spec are linked at run time already; drop --mode deferred");
    if (spec->links_definitions && (options->select.only || options->select.profiles.count))
        diag_fatal(spec->links.items->at,
                   "--only and --profile build rows whole, and a row with a 'define' can only be "
                   "linked; give the profile to instgen precompile");
    if (spec->kind == KIND_KERNEL)
        return;
    if (!mode_compiles_host_code(options->mode))
        diag_fatal(spec->instance.at,
                   "--mode %s needs a \"kernel\" spec, and this one has a \"%s\", whose host code "
                   "it would lose",
                   mode_name(options->mode), spec_kind_name(spec->kind));
    if (options->jit.on)
        diag_fatal(spec->instance.at,
                   "--jit needs a \"kernel\" spec, and this one has a \"%s\", whose host code "
                   "NVRTC cannot compile",
                   spec_kind_name(spec->kind));
}

/* `native` starts the driver, so the answer replaces the request for whoever copies the options. */
static Archs resolve_architectures(PipelineOptions *options, const Spec *spec) {
    if (!spec->is_cuda && !spec->is_hip)
        return (Archs){0};
    architectures_check_vendor(options->architectures, spec->is_hip);
    Archs archs = architectures_resolve(options->architectures, options->probe.cuda_path);
    options->architectures = (ArchRequest){.named = archs};
    return archs;
}

/* Adds the facts that --only needs to the spec's, so it comes before those are probed. */
static Selection parse_selection(const PipelineOptions *options, Spec *spec) {
    const char *only = options->select.only;
    return (Selection){.only = only ? expr_parse(spec, only, source_start("--only", only)) : NULL,
                       .only_text = only,
                       .share = options->select.share,
                       .jit = options->jit.on || spec->links.count};
}

static void decide(Pipeline *pipeline) {
    Selection *selection = &pipeline->selection;
    Plan *plan = pipeline->plan;
    decide_rows(plan);
    if (plan->spec->prune_static_asserts)
        prune_rows(pipeline);
    decide_check_some_row_is_left(plan);
    if (!plan->spec->links_definitions)
        merge_rows(plan);
    select_architectures(plan);
    decide_warn_of_idle_rules(plan);
    if (pipeline->coverage) {
        selection->profiled = coverage_choose(pipeline->coverage, plan, selection->share);
        selection->is_idle = pipeline->coverage->is_idle;
    }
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

/* All that comes before the first question to the compiler. */
static Pipeline *prepare(const PipelineOptions *given, Spec *spec, Strings companions) {
    Pipeline *pipeline = NEW(Pipeline, 1);
    PipelineOptions *options = &pipeline->options;
    *options = *given;
    check_kind(options, spec);
    pipeline_search_first(&options->probe, file_folder(spec->path));
    Archs architectures = resolve_architectures(options, spec);
    pipeline->selection = parse_selection(options, spec);
    pipeline->packing = packing_new(options, spec);
    if (options->mode != MODE_DEFERRED)
        pipeline->coverage = profiles_read(options->select.profiles, spec, companions);
    else if (options->select.profiles.count)
        diag_warn(NOWHERE, "in deferred mode a profile omits no row; give it to instgen defer, "
                           "which links its kernels while building");
    pipeline->plan =
        plan_new(spec, facts_prepare(spec, architectures, !options->no_clang), architectures);
    return pipeline;
}

static void list_instances(Pipeline *pipeline, Depth depth) {
    Facts *facts = pipeline->plan->facts;
    do
        probe_ask(&pipeline->options.probe, facts->questions);
    while (facts_retry(facts));
    decide(pipeline);
    if (depth == PROBE_ALL)
        check_size(pipeline->plan);
    select_instances(pipeline->plan);
}

Pipeline *pipeline_decide(const PipelineOptions *given, Spec *spec, Depth depth) {
    Pipeline *pipeline = prepare(given, spec, (Strings){0});
    list_instances(pipeline, depth);
    return pipeline;
}

/* A spec that builds no row is still called as its rows would be. They are put to the compiler in
 * contexts that exist, so it gets one. */
static void keep_a_context(Plan *plan) {
    const uint8_t *omitted = memchr(plan->states, ROW_OMITTED, plan->spec->row_count);
    if (omitted && !plan->contexts.list.count)
        select_context(plan, (uint32_t)(omitted - plan->states));
}

/* Rows merge by what they are on the newest architecture. A unit asserts that on the others, but
 * rows that are compiled at run time have none. */
static void confirm_jit_merges(const Pipeline *pipeline) {
    const Plan *plan = pipeline->plan;
    Merges merges = assertions_of_jit_merges(plan);
    probe_ask(&pipeline->options.probe, merges.questions);
    for (size_t i = 0; i < merges.questions.count; i++) {
        const Question *question = &merges.questions.items[i];
        uint32_t twin = merges.twins.items[i];
        facts_check_headers(plan->spec, question);
        if (question->error || !question->value)
            diag_fatal(plan->spec->instance.at,
                       "the rows %s and %s are one C++ instance on only some architectures, so "
                       "they can neither merge nor stay apart; leave one out with a rule\n  %s: %s",
                       row_name(plan->spec, plan->next[twin]), row_name(plan->spec, twin),
                       question->text, question->error ? question->error : "it is false");
    }
}

static Member probe_instances(Pipeline *pipeline, Depth depth) {
    Plan *plan = pipeline->plan;
    if (pipeline->selection.is_idle)
        keep_a_context(plan);
    Entities entities = entities_prepare(plan, depth == PROBE_ALL ? SIZE_MAX : SAMPLE_ABOVE);
    probe_ask(&pipeline->options.probe, entities.questions);
    entities_apply(plan, &entities);
    same_call_check(plan, &entities);
    if (pipeline->options.jit.on)
        confirm_jit_merges(pipeline);
    if (depth == PROBE_ALL) {
        Callers callers = callers_prepare(plan);
        probe_ask(&pipeline->options.probe, callers.questions);
        callers_apply(plan, &callers);
    }
    facts_warn_of_unknown_types(plan->facts);
    facts_warn_of_device_macros(plan->facts);
    for (size_t i = 0; i < entities.questions.count; i++)
        if (plan->header_mib < entities.questions.items[i].header_mib)
            plan->header_mib = entities.questions.items[i].header_mib;
    return packing_start(&pipeline->packing, &pipeline->options, plan);
}

void pipeline_finish(Pipeline *pipeline, Depth depth) {
    Member member = probe_instances(pipeline, depth);
    together_pack(&member, 1);
    packing_finish(&pipeline->packing, &member);
}

void pipeline_name_in_messages(const PipelineInput *inputs, size_t count, size_t index) {
    if (count > 1)
        diag_set_subject(inputs[index].spec->name);
}

static Strings names_of(const PipelineInput *inputs, size_t count) {
    Map names = {0};
    for (const PipelineInput *input = inputs; input < inputs + count; input++)
        if (!map_add(&names, input->spec->name))
            diag_fatal(input->spec->at, "there are two specs named '%s'", input->spec->name);
    return names.keys;
}

Pipeline **pipeline_run_together(const PipelineInput *inputs, size_t count, Depth depth) {
    Strings names = names_of(inputs, count);
    Pipeline **pipelines = NEW(Pipeline *, count);
    Inquiry *inquiries = NEW(Inquiry, count);
    for (size_t i = 0; i < count; i++) {
        pipeline_name_in_messages(inputs, count, i);
        pipelines[i] = prepare(&inputs[i].options, inputs[i].spec, names);
        inquiries[i] =
            (Inquiry){&pipelines[i]->options.probe, ahead_questions(pipelines[i]->plan->facts)};
    }
    diag_set_subject(NULL);
    probe_ask_ahead(inquiries, count);
    Member *members = NEW(Member, count);
    for (size_t i = 0; i < count; i++) {
        pipeline_name_in_messages(inputs, count, i);
        list_instances(pipelines[i], depth);
        members[i] = probe_instances(pipelines[i], depth);
    }
    together_pack(members, count);
    for (size_t i = 0; i < count; i++) {
        pipeline_name_in_messages(inputs, count, i);
        packing_finish(&pipelines[i]->packing, &members[i]);
    }
    diag_set_subject(NULL);
    return pipelines;
}

Pipeline *pipeline_run(const PipelineOptions *options, Spec *spec, Depth depth) {
    return *pipeline_run_together(&(PipelineInput){*options, spec}, 1, depth);
}

const EmitOptions *pipeline_emit_options(const Pipeline *pipeline) {
    EmitOptions *emit = NEW(EmitOptions, 1);
    *emit = (EmitOptions){
        .mode = pipeline->options.mode,
        .jit = pipeline->options.jit.on,
        .exported = pipeline->options.exported,
        .slot_tag = pipeline->options.slot_tag,
        .definitions = pipeline->options.probe.definitions,
        .least_units = pipeline->options.pack.is_exact ? pipeline->options.pack.units : 0,
        .target_flags = pipeline->options.probe.target_flags,
        .unit_memory_mib = (uint32_t)fmin(fmax(pipeline->packing.forecast.unit_mib, 1), INT32_MAX)};
    const ProbeOptions *probe = &pipeline->options.probe;
    if (pipeline->plan->architectures.count && pipeline->plan->spec->is_cuda)
        emit->flag_architectures = flag_architectures_ask(
            toolkit_nvcc(toolkit_find(probe->cuda_path)), probe->target_flags, probe->compiler);
    return emit;
}
