#include "emit/images.h"

#include "base/text.h"
#include "plan/rows/select.h"

/* The ranges of GPUs that rules keep an instance off, as the first and last of each; or NULL. */
static const char *list_barred(ArchRules rules, Archs images, bool at_run_time) {
    Buffer list = {0};
    bool inside = false;
    for (int gpu = 1; rules.count && gpu <= LAST_CAPABILITY + 1; gpu++) {
        if (inside == (gpu <= LAST_CAPABILITY && arch_bars(rules, images, gpu, at_run_time)))
            continue;
        buffer_add_item(&list, ", ", arena_format("%d", inside ? gpu - 1 : gpu));
        inside = !inside;
    }
    return list.text;
}

/* Returns whether the group may refuse a GPU. A row that is compiled at run time finds out itself
 * that it has no target, which is too late to fall back. */
static bool set_group(const Plan *plan, const Instance *instance, ArchRules rules, Scope *group) {
    bool is_built = plan->states[instance->row] == ROW_BUILT;
    Archs archs =
        is_built ? plan->contexts.list.items[instance->context]->architectures : (Archs){0};
    scope_set(group, "architectures", text_join(arch_spellings(archs), ", "));
    scope_set(group, "images", NULL);
    scope_set(group, "barred", NULL);
    if (plan->spec->is_hip) /* a code object runs on one architecture, so the list says all */
        return archs.count;
    Buffer images = {0};
    for (const Arch *arch = archs.items; archs.count && arch < archs.items + archs.count; arch++)
        buffer_add_item(&images, ", ",
                        arena_format("{ %d, %s, %s, %s }", arch->number,
                                     arch->suffix ? arena_format("'%c'", arch->suffix) : "0",
                                     arch->real ? "true" : "false", arch->ptx ? "true" : "false"));
    if (is_built && !archs.count) /* without --arch, rules say nothing of built rows */
        rules.count = 0;
    const char *barred = list_barred(rules, archs, !is_built && spec_falls_back(plan->spec));
    scope_set(group, "images", images.text);
    scope_set(group, "barred", barred);
    return images.text || barred;
}

const uint32_t *images_fill_scope(Output *output, const Instance **instances, Scope *scope) {
    const Plan *plan = output->plan;
    uint32_t *groups = NEW(uint32_t, plan->instances.count);
    Map kinds = {0};
    Buffer kind = {0};
    bool checks = false;
    for (size_t i = 0; i < plan->instances.count; i++) {
        ArchRules rules = select_architecture_rules(plan, instances[i]->row);
        buffer_clear(&kind);
        buffer_add_number(&kind, plan->states[instances[i]->row] == ROW_BUILT
                                     ? (int64_t)instances[i]->context
                                     : -1);
        for (size_t r = 0; r < rules.count; r++)
            buffer_add_item(&kind, "\n", text_join(rules.items[r], ","));
        size_t known = kinds.keys.count;
        groups[i] = (uint32_t)map_intern(&kinds, kind.text);
        if (groups[i] < known)
            continue;
        Scope *group = scope_add(scope, "groups");
        scope_set_number(group, "number", groups[i]);
        checks |= set_group(plan, instances[i], rules, group);
    }
    scope_set_flag(scope, "checks_images", checks);
    if (checks)
        map_add(&output->runtime,
                plan->spec->is_hip ? "runtime/load/gfx_image.h" : "runtime/load/image.h");
    return groups;
}
