#include "pipeline/packing.h"

#include "base/text.h"
#include "spec/row.h"

#include <math.h>

/* Rebalancing recompiles everything, so it must save this much of each later build. */
#define REBALANCE_SHARE 0.15
#define REBALANCE_SECONDS 1.0

/* A bit for each axis that is named; "rows" names them all. */
static uint32_t split_axes(Strings names, const Spec *spec) {
    Strings known = axis_names(spec);
    *LIST_ADD(known) = "rows";
    uint32_t split = 0;
    for (size_t i = 0; i < names.count; i++) {
        size_t axis = text_index(known, names.items[i]);
        if (axis == NOT_FOUND) {
            const char *hint = text_suggest(names.items[i], known);
            diag_fatal(NOWHERE, "--split: %s has no axis '%s'%s", spec->name, names.items[i],
                       *hint ? hint : arena_format("; it takes %s", text_list(known)));
        }
        split |= axis < spec->axis_count ? UINT32_C(1) << axis
                                         : (uint32_t)((UINT64_C(1) << spec->axis_count) - 1);
    }
    return split;
}

static void warn_of_limits(const Packing *packing) {
    const PackOptions *options = &packing->options;
    Forecast forecast = packing->forecast;
    if (packing->prices->outdated.count)
        diag_warn(NOWHERE, "%s is out of date: %s; run instgen calibrate again",
                  packing->costs_path, text_join(packing->prices->outdated, "; "));
    if (packing->prices->calibrated && options->memory_mib > 0 &&
        forecast.unit_mib > options->memory_mib)
        diag_warn(NOWHERE, "a unit needs about %.0f MiB to compile, and --memory allows %.0f MiB",
                  forecast.unit_mib, options->memory_mib);
    if (options->split && options->units && forecast.units > options->units)
        diag_warn(NOWHERE, "--split makes %s, although --units asks for at most %s",
                  text_plural(forecast.units, "unit"), text_count(options->units));
}

Packing packing_new(const PipelineOptions *options, const Spec *spec) {
    const PackingOptions *pack = &options->pack;
    return (Packing){.options = {.units = pack->units,
                                 .jobs = pack->jobs,
                                 .memory_mib = pack->memory_mib,
                                 .split = split_axes(pack->split, spec),
                                 .thrifty = options->select.profiles.count != 0},
                     .layout_path = pack->layout,
                     .costs_path = pack->costs,
                     .is_exact = pack->is_exact};
}

/* See Member.command. The user's own text may define anything, and a class's explicit instantiation
 * would repeat that of one of its functions. */
static const char *command_of(const PipelineOptions *options, const Plan *plan) {
    const Spec *spec = plan->spec;
    const ProbeOptions *probe = &options->probe;
    if (spec->kind == KIND_TEXT || options->pack.is_exact)
        return NULL;
    Buffer text = {0};
    buffer_format(&text, "%s %d %d %d %d", spec_language(spec), spec->kind == KIND_CLASS,
                  (int)options->mode, options->exported, options->no_clang);
    const char *words[] = {probe->standard, probe->cuda_path, probe->compiler,
                           options->pack.share_key, options->slot_tag};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        buffer_add_json_after(&text, " ", words[i] ? words[i] : "");
    buffer_add_json_list(&text, "includes", probe->include_folders);
    buffer_add_json_list(&text, "definitions", probe->definitions);
    buffer_add_json_list(&text, "flags", probe->target_flags);
    buffer_add_json_list(&text, "architectures", arch_spellings(plan->architectures));
    return text.text;
}

Member packing_start(Packing *packing, const PipelineOptions *options, Plan *plan) {
    if (packing->layout_path && options->pack.rebalance)
        layout_check_replaceable(packing->layout_path, plan->spec->name);
    else if (packing->layout_path)
        packing->options.layout = layout_load(packing->layout_path, plan->spec->name);
    const Costs *costs =
        packing->costs_path ? costs_load(packing->costs_path, options->mode) : NULL;
    packing->prices = prices_new(plan, costs, options->mode);
    return (Member){.plan = plan,
                    .prices = packing->prices,
                    .options = &packing->options,
                    .command = command_of(options, plan)};
}

/* A build that names its files beforehand cannot learn of more units, or of a unit's own flags. */
static void check_exact(const Plan *plan, uint32_t units) {
    for (size_t u = 0; u < plan->units.count; u++) {
        const Context *context = plan->contexts.list.items[plan->units.items[u].context];
        if (context->flags.count)
            diag_fatal(plan->spec->at,
                       "--exact-units compiles all rows with one command, and a rule gives some "
                       "the flags %s; move those rows to a spec of their own, without the rule",
                       text_join(context->flags, " "));
        if (!arch_equal(context->architectures, plan->architectures))
            diag_fatal(
                plan->spec->at,
                "--exact-units compiles all rows with one command, and a rule limits some to the "
                "architectures %s; move those rows to a spec of their own, with its own --arch",
                text_list(arch_spellings(context->architectures)));
    }
    if (plan->units.count > units)
        diag_fatal(plan->spec->at,
                   "the rows' headers and --split need %s, and --exact-units gives %s",
                   text_plural(plan->units.count, "unit"), text_count(units));
}

void packing_finish(Packing *packing, const Member *member) {
    if (packing->is_exact)
        check_exact(member->plan, packing->options.units);
    packing->rebalanced = member->fresh;
    packing->forecast = member->packed;
    warn_of_limits(packing);
}

bool packing_should_rebalance(const Packing *packing) {
    Forecast now = packing->forecast, then = packing->rebalanced;
    double memory = packing->options.memory_mib;
    return now.wall - then.wall >= fmax(REBALANCE_SHARE * now.wall, REBALANCE_SECONDS) ||
           (now.unit_mib > memory && then.unit_mib <= memory);
}

File packing_layout_file(const Packing *packing, const Plan *plan) {
    Layout layout = pack_layout(plan, &packing->options);
    File file = {.path = packing->layout_path};
    layout_write(&layout, &file.content);
    return file;
}
