#include "fragments/linking.h"

#include "base/file.h"
#include "base/text.h"
#include "fragments/hazards.h"
#include "fragments/trial_links.h"
#include "fragments/twins.h"
#include "toolchain/toolkit.h"

static FragmentTools *find_tools(const Spec *spec, const ProbeOptions *probe) {
    FragmentTools *tools = NEW(FragmentTools, 1);
    const char *toolkit = toolkit_find(probe->cuda_path);
    int version = toolkit && toolkit_nvcc(toolkit) ? toolkit_version(toolkit) : 0;
    if (version < OLDEST_RUN_TIME_TOOLKIT)
        diag_fatal(spec->links.items->at,
                   "'link' needs nvcc 12.8 or later; put it on PATH, or use --cuda-path");
    *tools = (FragmentTools){spec,
                             probe,
                             toolkit,
                             version / 1000,
                             version % 1000 / 10,
                             .cache.limit = INSTGEN_CACHE_DEFAULT_SIZE};
    if (probe->cache)
        instgen_path(tools->cache.folder, "%s",
                     file_join(file_resolve("."), file_join(probe->cache, "fragments")));
    return tools;
}

/* A user's value can take the place of a built row's too, so the bundle is made for all. */
static Bundle bundle_headers(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                             Strings *bundled) {
    Plan all = *plan;
    all.states = memcpy(NEW(uint8_t, plan->spec->row_count), plan->states, plan->spec->row_count);
    for (size_t i = 0; i < plan->instances.count; i++)
        all.states[plan->instances.items[i].row] = ROW_JIT;
    return bundling_run(&all, probe, jit, bundled);
}

static void set_orders(const Plan *plan, const Fragments *fragments, bool has_users,
                       Bundle *bundle) {
    const instgen_order *of_instance = bundle->orders.items;
    uint32_t *numbers = NEW(uint32_t, plan->instances.count);
    *bundle = (Bundle){bundle->name,
                       bundle->cuda_major,
                       bundle->cuda_minor,
                       bundle->header_names,
                       bundle->header_texts,
                       bundle->toolkit_headers,
                       .recipes = bundle->recipes};
    for (size_t row = 0; row < fragments->rows.count; row++) {
        const Instance *instance = fragments->rows.items[row];
        Buffer parts = {0};
        for (size_t i = row * fragments->width; i < (row + 1) * fragments->width; i++)
            buffer_format(&parts, "%u %u ", fragments->parts.items[i] + 1,
                          fragments->user_parts.items[i] + 1);
        ptrdiff_t place = instance - plan->instances.items;
        numbers[place] = (uint32_t)row;
        *LIST_ADD(bundle->orders) = (instgen_order){has_users ? of_instance[place].recipe : 0,
                                                    instance->spelling->name, parts.text};
    }
    bundling_list_rows(plan, numbers, bundle);
}

FragmentRecord linking_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                           Strings *bundled) {
    const Spec *spec = plan->spec;
    Fragments fragments = fragments_split(plan, jit->on);
    FragmentTools *tools = find_tools(spec, probe);
    FragmentRecord record = {
        .bundle = {.name = spec->name, .cuda_major = tools->major, .cuda_minor = tools->minor}};
    if (jit->on) {
        record.bundle = bundle_headers(plan, probe, jit, bundled);
        record.user_texts = fragments.user_texts.keys;
    } else {
        *LIST_ADD(record.bundle.recipes) = (instgen_recipe){"", "", ""};
    }
    set_orders(plan, &fragments, jit->on, &record.bundle);
    const CompiledFragment *compiled = compile_fragments(tools, &fragments);
    hazards_check(tools, &fragments, compiled);
    twins_check(tools, &fragments, compiled);
    trial_links_run(tools, &fragments, compiled);
    instgen_cache_trim(&tools->cache);
    for (size_t i = 0; i < fragments.list.count; i++)
        *LIST_ADD(record.fragments) = compiled[i].stored;
    *LIST_ADD(record.places) = 0;
    for (size_t i = 0; i < spec->links.count; i++)
        *LIST_ADD(record.places) = spec_field_place(spec, spec->links.items[i].axis);
    return record;
}
