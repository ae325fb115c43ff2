/* What device mode adds to the table. The units are in units.c. */
#include "base/text.h"
#include "emit/emit.h"
#include "runtime/load/slot.h"
#include "toolchain/flags.h"

/* The flags of a unit's command; with no unit, those that all share. */
static Flags flags_of(const Output *output, const Unit *unit) {
    Strings words = {0};
    text_append(&words, output->options->target_flags);
    if (unit)
        text_append(&words, output->plan->contexts.list.items[unit->context]->flags);
    return flags_parse(DRIVER_NVCC, flags_add_environment(words));
}

static void check_flags(const Output *output, const Unit *unit) {
    const Flag *flag = flags_find(flags_of(output, unit), FLAG_NEEDS_DEVICE_LINK);
    if (!flag)
        return;
    const char *words = text_join(flag->words, " ");
    if (flags_find(flags_of(output, NULL), FLAG_NEEDS_DEVICE_LINK))
        diag_fatal(
            NOWHERE,
            "the target is compiled with %s, as under CUDA_SEPARABLE_COMPILATION, but --mode "
            "device has no device link; use --mode objects, or give the spec a library of its own",
            words);
    diag_fatal(output->plan->spec->at,
               "a rule adds the flag %s, but --mode device has no device link; use --mode objects",
               words);
}

void emit_device(Output *output) {
    const Plan *plan = output->plan;
    scope_set_number(output->scope, "slot_format", INSTGEN_SLOT_FORMAT);
    if (!plan->units.count)
        return;
    for (const Unit *unit = plan->units.items; unit < plan->units.items + plan->units.count;
         unit++) {
        check_flags(output, unit);
        output->has_forced_include |=
            flags_find(flags_of(output, unit), FLAG_FORCES_INCLUDE | FLAG_READS_FILE) != NULL;
    }
    scope_set(output->scope, "slot_type", "instgen_slot");
    scope_set(output->scope, "loader", "load_from_fatbin");
    map_add(&output->runtime, "runtime/load/module.h");
    map_add(&output->needs, "threads");
    Scope *scope = scope_new(output->scope);
    scope_set_number(scope, "unit_count", (int64_t)plan->units.count);
    scope_set_number(scope, "built_count", plan_tally(plan).states[ROW_BUILT]);
    template_render(&output->table_data, "device_loader.c", scope);
}
