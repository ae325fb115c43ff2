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
/* With at least this many jobs, and this many rows for each, one unit fewer costs the others
 * little. */
#define MANY 10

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
    if (groups->prices->calibrated)
        return bins_divide_by_cost(plan, groups, limits, most);
    uint32_t count = bins_guess_count(groups, limits.jobs);
    /* Many jobs can spare one for the table, so that no unit waits for it. */
    if (count == options->jobs && count >= MANY && groups->rows >= MANY * count)
        count--;
    return bins_divide_into(plan, groups, most && most < count ? most : count);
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

Forecast pack_units(Plan *plan, const Prices *prices, const PackOptions *options) {
    Groups groups = groups_new(prices, options->split);
    Bins bins = groups.rows ? divide_afresh(plan, &groups, options) : (Bins){0};
    Forecast fresh = bins_forecast(bins, prices, pack_limits(options));
    if (keeps_layout(plan->spec, options)) {
        Bins kept = keep_layout(plan, &groups, options->layout, options->units);
        bins = kept.count ? kept : bins;
    }
    make_units(plan, &groups, bins);
    return fresh;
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

/* Rows that this build leaves out keep their places, for the builds that have them. */
static void add_absent_rows(const Plan *plan, const Layout *old, Places *places) {
    for (size_t u = 0; u < old->units.count; u++) {
        const LayoutUnit *unit = &old->units.items[u];
        for (size_t i = 0; i < unit->rows.count; i++) {
            uint32_t row = row_find(plan->spec, unit->rows.items[i]);
            if (row != NONE && (plan->states[row] == ROW_OMITTED || plan->states[row] == ROW_JIT))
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
