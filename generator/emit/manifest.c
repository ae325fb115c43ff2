#include "emit/manifest.h"

#include "emit/emit.h"
#include "emit/unit_flags.h"
#include "spec/row.h"

static void add_instances(Manifest *manifest, const Plan *plan) {
    const Spec *spec = plan->spec;
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        if (instance->unit == NONE)
            continue;
        ManifestInstance *stored = LIST_ADD(manifest->instances);
        *stored = (ManifestInstance){.name = instance->spelling
                                                 ? instance->spelling->name
                                                 : instance_spell(spec, instance->row).name,
                                     .labels = NEW(const char *, spec->axis_count),
                                     .unit = instance->unit,
                                     .mangled = instance->identity};
        Row row = row_at(spec, instance->row);
        for (uint32_t a = 0; a < spec->axis_count; a++)
            stored->labels[a] = manifest->axes.items[a].labels.items[row.at[a]];
    }
}

Manifest manifest_of_plan(const Plan *plan, Mode mode) {
    const Spec *spec = plan->spec;
    Manifest manifest = {.name = spec->name,
                         .language = spec_language(spec),
                         .kind = spec_kind_name(spec->kind),
                         .mode = mode};
    for (const Axis *axis = spec->axes; axis < spec->axes + spec->axis_count; axis++) {
        ManifestAxis *stored = LIST_ADD(manifest.axes);
        stored->name = axis->name;
        for (uint32_t value = 0; value < axis->count; value++)
            *LIST_ADD(stored->labels) = axis_label(axis, value);
    }
    Tally tally = plan_tally(plan);
    *LIST_ADD(manifest.counts) = (ManifestCount){"product", spec->row_count};
    for (RowState state = 0; state < ROW_STATES; state++)
        *LIST_ADD(manifest.counts) = (ManifestCount){plan_state_name(state), tally.states[state]};
    for (size_t r = 0; r < spec->rules.count; r++)
        *LIST_ADD(manifest.rules) = (ManifestCount){spec->rules.items[r].name, tally.rules[r]};
    for (size_t u = 0; u < plan->units.count; u++) {
        const Unit *unit = &plan->units.items[u];
        const Context *context = plan->contexts.list.items[unit->context];
        const Spec *owner = plan_unit_owner(plan, unit)->spec;
        *LIST_ADD(manifest.units) =
            (ManifestUnit){.file = plan_unit_file(owner, unit->number),
                           .headers = context->headers,
                           .flags = unit_flags_of(context),
                           .architectures = arch_spellings(context->architectures),
                           .owner = unit->parts.count ? owner->name : NULL,
                           .share = unit->share};
    }
    add_instances(&manifest, plan);
    return manifest;
}

void emit_manifest(Output *output) {
    Manifest manifest = manifest_of_plan(output->plan, output->options->mode);
    Buffer text = {0};
    manifest_write(&manifest, &text);
    output_add(output, output_name(output, ".manifest.json"), text);
}
