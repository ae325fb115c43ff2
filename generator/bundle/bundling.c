#include "bundle/bundling.h"

#include "base/template.h"
#include "base/text.h"
#include "bundle/gather.h"
#include "bundle/recipes.h"
#include "bundle/rtc_trial.h"
#include "formats/profile.h"
#include "probe/session.h"
#include "spec/row.h"
#include "toolchain/toolkit.h"

/* A trial has at most this many instances. */
#define SAMPLE_LIMIT 64
/* Of NVRTC's messages, this many lines are shown. */
#define SHOWN_LINES 24

/* The instances of one recipe. */
typedef struct {
    const Context *context;
    Map values; /* of the axes, that the sample has */
    RtcTrial sample;
    Scope *sizes; /* of the sample's parameters, for rtc_sizes.hpp */
} Family;

typedef struct {
    const Plan *plan;
    const ProbeOptions *probe;
    const JitOptions *jit;
    const char *toolkit;
    Gatherer *gatherer;
    Bundle bundle;
    Map recipe_keys;
    Map flag_files;        /* that the recipes' flags were read from */
    LIST(Family) families; /* per recipe */
} Bundling;

static instgen_recipe make_recipe(Bundling *bundling, const Context *context, const char *targets) {
    Strings words = {0};
    text_append(&words, bundling->jit->flags);
    text_append(&words, context->flags);
    RtcFlags flags = recipes_flags(bundling->probe, words, toolkit_version(bundling->toolkit));
    for (size_t i = 0; i < flags.files.count; i++) {
        map_add(&bundling->flag_files, flags.files.items[i]);
        map_add(bundling->probe->inputs, flags.files.items[i]);
    }
    Buffer source = {0};
    for (size_t i = 0; i < flags.preludes.count; i++)
        buffer_format(&source, "#include \"%s\"\n", flags.preludes.items[i]);
    for (size_t i = 0; i < context->headers.count; i++)
        buffer_format(&source, "#include %s\n", context->headers.items[i]);
    if (bundling->plan->spec->signature.pieces.count)
        buffer_add(&source, "#include <type_traits>\n");
    return (instgen_recipe){targets,
                            gather_source(bundling->gatherer, context, flags.quote_folders,
                                          flags.folders, buffer_text(&source)),
                            text_join(flags.options, "\n")};
}

/* A header that hides a member from NVRTC would make a kernel misread its arguments. */
static void expect_sizes(Scope *scope, const Instance *instance) {
    Buffer sizes = {0};
    for (size_t i = 0; i < instance->signature->parameters.count; i++) {
        const Parameter *parameter = &instance->signature->parameters.items[i];
        if (parameter->size < 0 || parameter->type_class == TYPE_REFERENCE)
            return;
        buffer_add(&sizes, i ? ", " : "");
        buffer_add_number(&sizes, parameter->size);
    }
    Scope *kernel = scope_add(scope, "kernels");
    scope_set(kernel, "address", instance->spelling->address);
    scope_set(kernel, "sizes", sizes.text);
}

/* The sample has the first instance with each value of each axis. */
static void offer_for_sample(Family *family, const Spec *spec, const Instance *instance) {
    if (family->sample.addresses.keys.count == SAMPLE_LIMIT)
        return;
    Row row = row_at(spec, instance->row);
    bool is_new = !family->sample.addresses.keys.count;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        is_new |= map_add(&family->values, arena_format("%u %u", a, row.at[a]));
    if (!is_new)
        return;
    if (instance->signature)
        expect_sizes(family->sizes, instance);
    map_add(&family->sample.addresses, instance->spelling->address);
    for (size_t i = 0; i < instance->spelling->aliases.count; i++)
        map_add(&family->sample.prologues, instance->spelling->aliases.items[i]);
}

static void add_order(Bundling *bundling, const Instance *instance) {
    const Plan *plan = bundling->plan;
    const Context *context = plan->contexts.list.items[instance->context];
    const char *targets = recipes_targets(plan, instance);
    uint32_t recipe = (uint32_t)map_intern(&bundling->recipe_keys,
                                           arena_format("%u %s", instance->context, targets));
    if (recipe == bundling->families.count) {
        *LIST_ADD(bundling->bundle.recipes) = make_recipe(bundling, context, targets);
        *LIST_ADD(bundling->families) =
            (Family){context, .sample.recipe = recipe, .sizes = scope_new(NULL)};
        scope_set(bundling->families.items[recipe].sizes, "kernels", NULL);
    }
    *LIST_ADD(bundling->bundle.orders) = (instgen_order){
        recipe, instance->spelling->address, text_join(instance->spelling->aliases, "\n")};
    offer_for_sample(&bundling->families.items[recipe], plan->spec, instance);
}

static void add_orders(Bundling *bundling) {
    const Plan *plan = bundling->plan;
    const Spec *spec = plan->spec;
    uint32_t *orders = NEW(uint32_t, plan->instances.count);
    for (size_t i = 0; i < plan->instances.count; i++) {
        orders[i] = (uint32_t)bundling->bundle.orders.count;
        if (plan->states[plan->instances.items[i].row] == ROW_JIT)
            add_order(bundling, &plan->instances.items[i]);
    }
    ProfileRow named = {.spec = spec->name, .axes = axis_names(spec), .labels = axis_names(spec)};
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        Outcome outcome = plan_outcome(plan, number);
        if (outcome.state != ROW_JIT)
            continue;
        for (uint32_t a = 0; a < spec->axis_count; a++)
            named.labels.items[a] = axis_label(&spec->axes[a], row.at[a]);
        *LIST_ADD(bundling->bundle.row_keys) = profile_key(&named);
        *LIST_ADD(bundling->bundle.order_of_row) =
            orders[plan_instance(plan, outcome.target) - plan->instances.items];
    }
}

static _Noreturn void refuse(const Spec *spec, const RtcTrial *trial) {
    Strings lines = text_split(trial->error, "\n");
    if (lines.count > SHOWN_LINES) {
        lines.count = SHOWN_LINES;
        *LIST_ADD(lines) = "...";
    }
    diag_fatal(NOWHERE,
               "NVRTC cannot compile %s for sm_%d, so --jit would fail at run time. Code that only "
               "the host needs can go inside #ifndef __CUDACC_RTC__.\n%s",
               spec->name, trial->capability, text_join(lines, "\n"));
}

/* Each recipe is tried on the oldest and the newest architecture of the build. */
static void try_on_nvrtc(const Bundling *bundling) {
    LIST(RtcTrial) trials = {0};
    for (size_t f = 0; f < bundling->families.count; f++) {
        const instgen_recipe *recipe = &bundling->bundle.recipes.items[f];
        RtcTrial trial = bundling->families.items[f].sample;
        Buffer sizes = {0};
        template_render(&sizes, "rtc_sizes.hpp", bundling->families.items[f].sizes);
        map_add(&trial.prologues, sizes.text);
        Archs archs = session_architectures(bundling->families.items[f].context);
        int ends[] = {archs.items[0].number, archs.items[archs.count - 1].number};
        for (size_t i = 0; i < (ends[0] == ends[1] ? 1 : COUNT_OF(ends)); i++) {
            bool suits = instgen_pick_target(recipe, ends[i]).number != 0;
            trial.capability = suits ? ends[i] : (int)strtol(recipe->targets, NULL, 10);
            if (trial.capability)
                *LIST_ADD(trials) = trial;
        }
    }
    if (trials.count && !rtc_trial_run(bundling->probe, bundling->toolkit, &bundling->bundle,
                                       trials.items, trials.count))
        diag_warn(NOWHERE, "NVRTC was not found, so nothing shows that it can compile %s",
                  bundling->plan->spec->name);
    for (size_t i = 0; i < trials.count; i++)
        if (trials.items[i].error)
            refuse(bundling->plan->spec, &trials.items[i]);
}

Bundle bundling_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                    Strings *files) {
    const char *toolkit = toolkit_find(probe->cuda_path);
    if (!toolkit)
        diag_fatal(NOWHERE, "--jit needs a CUDA toolkit; put nvcc on PATH, or use --cuda-path");
    Bundling bundling = {
        .plan = plan,
        .probe = probe,
        .jit = jit,
        .toolkit = toolkit,
        .gatherer = gather_begin(probe, toolkit, jit->bundle_toolkit, plan->facts->have_clang),
        .bundle = {.name = plan->spec->name, .cuda_major = toolkit_version(toolkit) / 1000}};
    add_orders(&bundling);
    Gathered gathered = gather_end(bundling.gatherer);
    bundling.bundle.header_names = gathered.names;
    bundling.bundle.header_texts = gathered.texts;
    bundling.bundle.toolkit_headers = gathered.toolkit_headers;
    *files = gathered.files;
    text_append(files, bundling.flag_files.keys);
    try_on_nvrtc(&bundling);
    return bundling.bundle;
}
