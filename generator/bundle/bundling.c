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
    Map values;          /* of the axes, that the sample has */
    bool is_relocatable; /* its built twins may call other files' device functions */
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

static instgen_recipe make_recipe(Bundling *bundling, Family *family, const char *targets) {
    const Context *context = family->context;
    Strings words = {0};
    text_append(&words, bundling->jit->flags);
    text_append(&words, context->flags);
    RtcFlags flags = recipes_flags(bundling->probe, words, toolkit_version(bundling->toolkit));
    family->is_relocatable = flags.is_relocatable;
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
        buffer_add(&source, template_text("rtc_signature.hpp"));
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
        Family family = {context, .sample.recipe = recipe, .sizes = scope_new(NULL)};
        scope_set(family.sizes, "kernels", NULL);
        *LIST_ADD(bundling->bundle.recipes) = make_recipe(bundling, &family, targets);
        *LIST_ADD(bundling->families) = family;
    }
    *LIST_ADD(bundling->bundle.orders) = (instgen_order){
        recipe, instance->spelling->address, text_join(instance->spelling->aliases, "\n")};
    offer_for_sample(&bundling->families.items[recipe], plan->spec, instance);
}

static void add_orders(Bundling *bundling) {
    const Plan *plan = bundling->plan;
    uint32_t *orders = NEW(uint32_t, plan->instances.count);
    for (size_t i = 0; i < plan->instances.count; i++) {
        orders[i] = (uint32_t)bundling->bundle.orders.count;
        if (plan->states[plan->instances.items[i].row] == ROW_JIT)
            add_order(bundling, &plan->instances.items[i]);
    }
    bundling_list_rows(plan, orders, &bundling->bundle);
}

void bundling_list_rows(const Plan *plan, const uint32_t *orders, Bundle *bundle) {
    const Spec *spec = plan->spec;
    ProfileRow named = {.spec = spec->name, .axes = axis_names(spec), .labels = axis_names(spec)};
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        Outcome outcome = plan_outcome(plan, number);
        if (outcome.state != ROW_JIT)
            continue;
        for (uint32_t a = 0; a < spec->axis_count; a++)
            named.labels.items[a] = axis_label(&spec->axes[a], row.at[a]);
        *LIST_ADD(bundle->row_keys) = profile_key(&named);
        *LIST_ADD(bundle->order_of_row) =
            orders[plan_instance(plan, outcome.target) - plan->instances.items];
    }
}

typedef LIST(RtcTrial) RtcTrials;

/* What the front end takes may still fail later, but as a rule only for some rows. */
static void report(const Spec *spec, const RtcTrial *trial) {
    Strings lines = text_split(trial->error, "\n");
    if (lines.count > SHOWN_LINES) {
        lines.count = SHOWN_LINES;
        *LIST_ADD(lines) = "...";
    }
    if (!trial->makes_code || strstr(trial->error, "Unresolved extern"))
        diag_fatal(NOWHERE,
                   "NVRTC cannot compile %s for sm_%d, so --jit would fail at run time. %s\n%s",
                   spec->name, trial->capability,
                   trial->makes_code
                       ? "There is no device link then, so the headers must define each function "
                         "that a kernel calls."
                       : "Code that only the host needs can go inside #ifndef __CUDACC_RTC__.",
                   text_join(lines, "\n"));
    diag_warn(
        NOWHERE,
        "NVRTC cannot make machine code of a row of %s for sm_%d, which will fail at run time.\n%s",
        spec->name, trial->capability, text_join(lines, "\n"));
}

/* The front end tries each recipe on the oldest and the newest architecture of the build. */
static void add_front_end_trials(RtcTrials *trials, const instgen_recipe *recipe,
                                 const Family *family) {
    RtcTrial trial = family->sample;
    Buffer sizes = {0};
    template_render(&sizes, "rtc_sizes.hpp", family->sizes);
    map_add(&trial.prologues, sizes.text);
    Archs archs = session_architectures(family->context);
    int ends[] = {archs.items[0].number, archs.items[archs.count - 1].number};
    for (size_t i = 0; i < (ends[0] == ends[1] ? 1 : COUNT_OF(ends)); i++) {
        bool suits = instgen_pick_target(recipe, ends[i]).number != 0;
        trial.capability = suits ? ends[i] : (int)strtol(recipe->targets, NULL, 10);
        if (trial.capability)
            *LIST_ADD(*trials) = trial;
    }
}

/* Only ptxas sees that a function has no body. It is slow, so it gets one instance for each set of
 * headers, or all of a sample whose built twins have a device link. */
static void try_on_nvrtc(const Bundling *bundling) {
    RtcTrials trials = {0};
    Map sources = {0};
    for (size_t f = 0; f < bundling->families.count; f++) {
        const instgen_recipe *recipe = &bundling->bundle.recipes.items[f];
        const Family *family = &bundling->families.items[f];
        size_t first = trials.count;
        add_front_end_trials(&trials, recipe, family);
        if (bundling->plan->spec->links.count) /* NVRTC makes no kernel of such a spec */
            continue;
        if (first == trials.count || !(map_add(&sources, recipe->source) || family->is_relocatable))
            continue;
        RtcTrial whole = trials.items[trials.count - 1];
        whole.makes_code = true;
        if (!family->is_relocatable) {
            whole.addresses = (Map){0};
            map_add(&whole.addresses, family->sample.addresses.keys.items[0]);
        }
        *LIST_ADD(trials) = whole;
    }
    if (trials.count && !rtc_trial_run(bundling->probe, bundling->toolkit, &bundling->bundle,
                                       trials.items, trials.count))
        diag_warn(NOWHERE, "NVRTC was not found, so nothing shows that it can compile %s",
                  bundling->plan->spec->name);
    for (size_t i = 0; i < trials.count; i++)
        if (trials.items[i].error)
            report(bundling->plan->spec, &trials.items[i]);
}

Bundle bundling_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                    Strings *files) {
    const char *toolkit = toolkit_find(probe->cuda_path);
    if (!toolkit)
        diag_fatal(NOWHERE, "--jit needs a CUDA toolkit; put nvcc on PATH, or use --cuda-path");
    int version = toolkit_version(toolkit), major = version / 1000, minor = version % 1000 / 10;
    if (version < OLDEST_RUN_TIME_TOOLKIT)
        diag_fatal(NOWHERE, "--jit needs CUDA 12.8 or later, and the toolkit in %s is %d.%d",
                   toolkit, major, minor);
    Bundling bundling = {
        .plan = plan,
        .probe = probe,
        .jit = jit,
        .toolkit = toolkit,
        .gatherer = gather_begin(probe, toolkit, jit->bundle_toolkit, plan->facts->have_clang),
        .bundle = {.name = plan->spec->name, .cuda_major = major, .cuda_minor = minor}};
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
