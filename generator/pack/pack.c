#include "pack/pack.h"

#include "base/text.h"
#include "pack/cost_table.h"
#include "pack/keep_layout.h"
#include "spec/row.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Fixed, so that the output does not depend on the machine. It is within a factor of two of the
 * best both for cheap rows on 2 cores and for heavy ones on 16. */
#define DEFAULT_JOBS 8

BuildLimits pack_limits(const PackOptions *options) {
    return (BuildLimits){options->jobs ? options->jobs : DEFAULT_JOBS, options->memory_mib};
}

/* The most units whose fixed costs stay below the cost of the rows. */
static uint32_t thrifty_units(const Groups *groups) {
    double units = 0;
    for (const Group *group = groups->list.items; group < groups->list.items + groups->list.count;
         group++)
        units += group->seconds / fmax(groups->prices->units[group->context].seconds, DBL_EPSILON);
    return (uint32_t)fmin(fmax(units, 1), MAX_ROWS);
}

static Bins divide_afresh(Plan *plan, Groups *groups, const PackOptions *options) {
    BuildLimits limits = pack_limits(options);
    if (!options->jobs && (options->units || options->split))
        return bins_divide_into(plan, groups, options->units);
    uint32_t most = options->thrifty && !options->jobs ? thrifty_units(groups) : options->units;
    Bins bins = groups->prices->is_informed
                    ? bins_divide_by_cost(plan, groups, limits, most)
                    : bins_divide_by_guess(plan, groups, limits, most, options->jobs != 0);
    bool is_slow = !most && bins.count < groups->rows &&
                   bins_is_better(forecast_file_per_row(groups->prices, limits),
                                  bins_forecast(bins, groups->prices, limits), limits);
    return is_slow ? bins_divide_into(plan, groups, groups->rows) : bins;
}

static const char *split_names(const Spec *spec, uint32_t split) {
    Buffer names = {0};
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (split >> a & 1)
            buffer_add_item(&names, ",", spec->axes[a].name);
    return buffer_text(&names);
}

/* Asking for other units, other jobs or another split is asking for another packing. */
static bool keeps_layout(const Spec *spec, const PackOptions *options) {
    const Layout *layout = options->layout;
    return layout && layout->max_units == options->units && layout->jobs == options->jobs &&
           text_equal(layout->split, split_names(spec, options->split));
}

/* Turns bins into units, in the order of their numbers and each with its instances in row order. */
static void make_units(Plan *plan, const Groups *groups, Bins bins) {
    const uint32_t *order = bins_in_order(bins);
    uint32_t *unit_of_bin = NEW(uint32_t, bins.count), *sizes = NEW(uint32_t, bins.count);
    uint32_t *members = NEW(uint32_t, groups->rows);
    for (size_t i = 0; i < plan->instances.count; i++)
        if (plan->instances.items[i].unit != NONE)
            sizes[plan->instances.items[i].unit]++;
    for (uint32_t u = 0; u < bins.count; u++) {
        const Bin *bin = &bins.items[order[u]];
        *LIST_ADD(plan->units) = (Unit){.number = bin->number,
                                        .context = groups->list.items[bin->group].context,
                                        .instances = {members, 0, sizes[order[u]]}};
        members += sizes[order[u]];
        unit_of_bin[order[u]] = u;
    }
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        Instance *instance = &plan->instances.items[i];
        if (instance->unit == NONE)
            continue;
        instance->unit = unit_of_bin[instance->unit];
        Unit *unit = &plan->units.items[instance->unit];
        unit->instances.items[unit->instances.count++] = i;
    }
}

const uint32_t *pack_old_numbers(const Plan *plan, const PackOptions *options) {
    return keeps_layout(plan->spec, options) ? keep_layout_numbers(plan, options->layout) : NULL;
}

/* Keeps the old units, if there are any, in place of a fresh division. */
static Forecast finish(Plan *plan, const Groups *groups, Bins bins, const PackOptions *options,
                       const uint32_t *old_numbers) {
    Forecast fresh = bins_forecast(bins, groups->prices, pack_limits(options));
    Bins kept = old_numbers ? keep_layout(plan, groups, old_numbers, options->units) : (Bins){0};
    make_units(plan, groups, kept.count ? kept : bins);
    return fresh;
}

Forecast pack_units(Plan *plan, const Prices *prices, const PackOptions *options) {
    Groups groups = groups_new(prices, options->split);
    Bins bins = groups.rows ? divide_afresh(plan, &groups, options) : (Bins){0};
    return finish(plan, &groups, bins, options, pack_old_numbers(plan, options));
}

Forecast pack_units_into(Plan *plan, const Prices *prices, const PackOptions *options,
                         uint32_t count, const uint32_t *old_numbers) {
    Groups groups = groups_new(prices, 0);
    return finish(plan, &groups, bins_divide_into(plan, &groups, count), options, old_numbers);
}

/* A row's place in the layout. */
typedef struct {
    uint32_t unit, row;
} Place;

typedef LIST(Place) Places;

static int compare_places(const void *a, const void *b) {
    const Place *first = a, *second = b;
    return first->unit != second->unit ? (first->unit > second->unit) - (first->unit < second->unit)
                                       : (first->row > second->row) - (first->row < second->row);
}

/* Rows that this build leaves out keep their places, for the builds that have them. Where the
 * compiler's answers decide rows, another build may have one that is invalid or served here. */
static void add_absent_rows(const Plan *plan, const Layout *old, Places *places) {
    const Spec *spec = plan->spec;
    bool depends_on_settings = spec->facts.count || spec->prune_static_asserts ||
                               plan_tally(plan).causes[CAUSE_SAME_HOLES] ||
                               plan_tally(plan).causes[CAUSE_SAME_ENTITY];
    for (size_t u = 0; u < old->units.count; u++) {
        const LayoutUnit *unit = &old->units.items[u];
        for (size_t i = 0; i < unit->rows.count; i++) {
            uint32_t row = row_find(plan->spec, unit->rows.items[i]);
            if (row != NONE && plan->states[row] != ROW_BUILT &&
                (plan->states[row] == ROW_OMITTED || plan->states[row] == ROW_JIT ||
                 depends_on_settings))
                *LIST_ADD(*places) = (Place){unit->number, row};
        }
    }
}

Layout pack_layout(const Plan *plan, const PackOptions *options) {
    Layout layout = {.name = plan->spec->name,
                     .max_units = options->units,
                     .jobs = options->jobs,
                     .split = split_names(plan->spec, options->split)};
    Places places = {0};
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        if (instance->unit != NONE)
            *LIST_ADD(places) = (Place){plan->units.items[instance->unit].number, instance->row};
    }
    if (keeps_layout(plan->spec, options))
        add_absent_rows(plan, options->layout, &places);
    if (places.count)
        qsort(places.items, places.count, sizeof(Place), compare_places);
    for (size_t i = 0; i < places.count; i++) {
        if (!i || places.items[i].unit != places.items[i - 1].unit)
            *LIST_ADD(layout.units) = (LayoutUnit){.number = places.items[i].unit};
        *LIST_ADD(layout.units.items[layout.units.count - 1].rows) =
            row_name(plan->spec, places.items[i].row);
    }
    return layout;
}
