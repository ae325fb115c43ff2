/* What device mode adds to the table. The units are in units.c. */
#include "base/text.h"
#include "emit/emit.h"
#include "runtime/slot.h"
#include "toolchain/flags.h"

static void check_flags(const Plan *plan) {
    for (const Unit *unit = plan->units.items; unit < plan->units.items + plan->units.count;
         unit++) {
        Strings flags = plan->contexts.list.items[unit->context]->flags;
        const Flag *flag = flags_find(flags_parse(DRIVER_NVCC, flags), FLAG_NEEDS_DEVICE_LINK);
        if (flag)
            diag_fatal(plan->spec->at,
                       "a rule adds the flag %s, but --mode device has no device link; use "
                       "--mode objects",
                       text_join(flag->words, " "));
    }
}

void emit_device(Output *output) {
    const Plan *plan = output->plan;
    if (!plan->units.count)
        return;
    check_flags(plan);
    scope_set(output->scope, "slot_type", "instgen_slot");
    scope_set_number(output->scope, "slot_format", INSTGEN_SLOT_FORMAT);
    scope_set(output->scope, "loader", "load_from_fatbin");
    map_add(&output->runtime, "module.h");
    map_add(&output->needs, "threads");
    Scope *scope = scope_new(output->scope);
    scope_set_number(scope, "unit_count", (int64_t)plan->units.count);
    scope_set_number(scope, "built_count", plan_tally(plan).states[ROW_BUILT]);
    template_render(&output->table_data, "device_loader.c", scope);
}
