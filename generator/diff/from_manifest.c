#include "diff/from_manifest.h"

#include "base/text.h"
#include "emit/unit_flags.h"
#include "spec/row.h"

#include <stdlib.h>
#include <string.h>

static void add_axis(Spec *spec, const ManifestAxis *stored, Position at) {
    uint32_t a = spec->axis_count++;
    Axis *axis = &spec->axes[a];
    *axis = (Axis){.name = stored->name, .otherwise = NONE};
    for (size_t i = 0; i < stored->labels.count; i++)
        map_add(&axis->labels, stored->labels.items[i]);
    size_t count = axis->labels.keys.count;
    if (!count || count > MAX_ROWS / spec->row_count)
        diag_fatal(at, "the axis %s of this manifest has %s values", axis->name,
                   count ? "too many" : "no");
    axis->count = (uint32_t)count;
    spec->row_count *= axis->count;
    int64_t *integers = NEW(int64_t, count);
    bool is_integer = true; /* then a value with no cost of its own takes its neighbour's */
    for (size_t i = 0; i < count; i++)
        is_integer &= text_to_integer(axis->labels.keys.items[i], &integers[i]);
    Variable *self = NEW(Variable, 1);
    *self = (Variable){.name = axis->name,
                       .kind = is_integer ? VALUE_INTEGER : VALUE_LABEL,
                       .integers = is_integer ? integers : NULL,
                       .axis = a,
                       .axes = UINT32_C(1) << a,
                       .spellings = axis->labels.keys.items};
    variable_lay_out(spec, self);
    axis->self = self;
}

static Spec *spec_of(const Manifest *manifest, Position at) {
    if (!manifest->axes.count || manifest->axes.count > MAX_AXES)
        diag_fatal(at, "a manifest has 1 to %d axes, not %zu", MAX_AXES, manifest->axes.count);
    Spec *spec = NEW(Spec, 1);
    spec->name = manifest->name;
    spec->is_cuda = text_equal(manifest->language, "cuda");
    spec->is_hip = text_equal(manifest->language, "hip");
    spec->row_count = 1;
    for (size_t a = 0; a < manifest->axes.count; a++)
        add_axis(spec, &manifest->axes.items[a], at);
    for (uint32_t a = 0, stride = spec->row_count; a < spec->axis_count; a++)
        spec->axes[a].stride = stride /= spec->axes[a].count;
    return spec;
}

static void add_unit(Plan *plan, const ManifestUnit *stored, Position at) {
    Context context = {stored->headers, unit_flags_of_rules(stored->flags),
                       .is_cuda = plan->spec->is_cuda, .is_hip = plan->spec->is_hip};
    const char *mark = strrchr(stored->file, '_');
    unsigned long number = mark && mark[1] == 'u' ? strtoul(mark + 2, NULL, 10) : 0;
    bool sound =
        number < MAX_ROWS &&
        (stored->owner || text_equal(stored->file, plan_unit_file(plan->spec, (uint32_t)number)));
    for (size_t i = 0; i < stored->architectures.count; i++)
        sound &= arch_add(&context.architectures, stored->architectures.items[i]);
    for (size_t i = 0; i < stored->headers.count; i++)
        sound &= strlen(stored->headers.items[i]) > 2;
    if (!sound)
        diag_fatal(at, "the unit %s of this manifest has a bad name, header or architecture",
                   stored->file);
    uint32_t interned = (uint32_t)context_intern(&plan->contexts, context);
    *LIST_ADD(plan->units) = (Unit){.number = (uint32_t)number, .context = interned};
}

static void add_instance(Plan *plan, const ManifestInstance *stored, Position at) {
    const Spec *spec = plan->spec;
    Row row = {{0}};
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        size_t value = map_find(&spec->axes[a].labels, stored->labels[a]);
        if (value == NOT_FOUND)
            diag_fatal(at, "%s has %s=%s, which the axes of this manifest do not have",
                       stored->name, spec->axes[a].name, stored->labels[a]);
        row.at[a] = (uint32_t)value;
    }
    uint32_t number = row_number(spec, &row), index = (uint32_t)plan->instances.count;
    if (index && plan->instances.items[index - 1].row >= number)
        diag_fatal(at, "this manifest has %s twice, or out of row order", stored->name);
    Unit *unit = &plan->units.items[stored->unit];
    *LIST_ADD(unit->instances) = index;
    *LIST_ADD(plan->instances) =
        (Instance){.row = number, .context = unit->context, .unit = (uint32_t)stored->unit};
}

Plan *from_manifest_plan(const Manifest *manifest, Position at) {
    Plan *plan = NEW(Plan, 1);
    plan->spec = spec_of(manifest, at);
    for (size_t u = 0; u < manifest->units.count; u++)
        add_unit(plan, &manifest->units.items[u], at);
    for (size_t i = 0; i < manifest->instances.count; i++)
        add_instance(plan, &manifest->instances.items[i], at);
    return plan;
}
