#include "plan/pack.h"

#include "base/hash.h"
#include "spec/row.h"

#include <stdlib.h>

/* Fixed, so that the output does not depend on the machine. */
#define DEFAULT_UNITS 16
/* By default, more rows than this in each unit make more units. */
#define ROWS_PER_UNIT 512

/* The built instances of one context. */
typedef struct {
    uint32_t rows;        /* how many */
    uint32_t wanted;      /* units */
    LIST(uint32_t) units; /* those that it has, in Plan.units */
    uint32_t dealt;       /* rows that were dealt out in turn */
    bool inherited;       /* whether any unit came from the layout */
} Group;

static bool is_built(const Plan *plan, const Instance *instance) {
    return plan->states[instance->row] == ROW_BUILT;
}

/* Gives each context a unit, and each further one to the context with the fullest units. */
static Group *share_units(const Plan *plan, const PackOptions *options) {
    size_t count = plan->contexts.list.count;
    Group *groups = NEW(Group, count);
    uint32_t rows = 0, shared = 0;
    for (size_t i = 0; i < plan->instances.count; i++) {
        Group *group = &groups[plan->instances.items[i].context];
        if (is_built(plan, &plan->instances.items[i])) {
            shared += !group->rows++;
            group->wanted = 1;
            rows++;
        }
    }
    uint32_t total = options->jobs ? options->jobs : DEFAULT_UNITS;
    total *= (rows / ROWS_PER_UNIT / total) + 1;
    total = options->units ? options->units : total;
    for (; shared < total && shared < rows; shared++) {
        Group *fullest = NULL;
        for (Group *group = groups; group < groups + count; group++)
            if (group->rows && (!fullest || (uint64_t)group->rows * fullest->wanted >
                                                (uint64_t)fullest->rows * group->wanted))
                fullest = group;
        if (fullest)
            fullest->wanted++;
    }
    return groups;
}

static uint32_t add_unit(Plan *plan, Group *groups, uint32_t context, uint32_t number) {
    *LIST_ADD(plan->units) = (Unit){.number = number, .context = context};
    *LIST_ADD(groups[context].units) = (uint32_t)plan->units.count - 1;
    return (uint32_t)plan->units.count - 1;
}

static void place(Plan *plan, uint32_t instance, uint32_t unit) {
    plan->instances.items[instance].unit = unit;
    *LIST_ADD(plan->units.items[unit].instances) = instance;
}

/* Puts rows back where the layout has them. Returns the first number that no unit had. */
static uint32_t inherit(Plan *plan, Group *groups, const Layout *layout) {
    Map names = {0};
    LIST(uint32_t) owners = {0};
    uint32_t *units = NEW(uint32_t, layout->units.count), unused = 0;
    for (uint32_t u = 0; u < layout->units.count; u++) {
        const LayoutUnit *unit = &layout->units.items[u];
        for (size_t i = 0; i < unit->rows.count; i++)
            if (map_add(&names, unit->rows.items[i]))
                *LIST_ADD(owners) = u;
        units[u] = NONE;
    }
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        size_t name = map_find(&names, row_name(plan->spec, instance->row));
        if (name >= owners.count || !is_built(plan, instance))
            continue;
        uint32_t old = owners.items[name], number = layout->units.items[old].number;
        if (units[old] == NONE)
            units[old] = add_unit(plan, groups, instance->context, number);
        if (plan->units.items[units[old]].context == instance->context)
            place(plan, i, units[old]);
        groups[plan->units.items[units[old]].context].inherited = true;
        unused = number >= unused ? number + 1 : unused;
    }
    return unused;
}

static uint32_t choose_unit(const Plan *plan, Group *group) {
    if (!group->inherited) {
        /* Each round of dealing starts at another unit, so that no unit collects one value. */
        uint32_t round = group->dealt / group->wanted;
        unsigned char bytes[] = {(unsigned char)round, (unsigned char)(round >> 8)};
        uint64_t start = round ? hash_bytes(bytes, sizeof bytes) >> 32 : 0;
        return group->units.items[(start + group->dealt++) % group->wanted];
    }
    uint32_t smallest = group->units.items[0];
    for (size_t u = 1; u < group->units.count; u++)
        if (plan->units.items[group->units.items[u]].instances.count <
            plan->units.items[smallest].instances.count)
            smallest = group->units.items[u];
    return smallest;
}

static int compare_numbers(const void *a, const void *b) {
    uint32_t first = ((const Unit *)a)->number, second = ((const Unit *)b)->number;
    return (first > second) - (first < second);
}

/* Sorts the units by number, and each unit's instances by row. */
static void put_in_order(Plan *plan) {
    if (!plan->units.count)
        return;
    qsort(plan->units.items, plan->units.count, sizeof(Unit), compare_numbers);
    for (uint32_t u = 0; u < plan->units.count; u++) {
        Unit *unit = &plan->units.items[u];
        for (size_t i = 0; i < unit->instances.count; i++)
            plan->instances.items[unit->instances.items[i]].unit = u;
        unit->instances.count = 0;
    }
    for (uint32_t i = 0; i < plan->instances.count; i++)
        if (plan->instances.items[i].unit != NONE)
            place(plan, i, plan->instances.items[i].unit);
}

void pack_units(Plan *plan, const PackOptions *options) {
    Group *groups = share_units(plan, options);
    const Layout *layout = options->layout;
    /* Asking for another number of units or jobs is asking for another packing. */
    bool keep = layout && layout->max_units == options->units && layout->jobs == options->jobs;
    uint32_t number = keep ? inherit(plan, groups, layout) : 0;
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        if (instance->unit != NONE || !is_built(plan, instance))
            continue;
        Group *group = &groups[instance->context];
        bool room = !group->inherited || !options->units || plan->units.count < options->units;
        if (group->units.count < group->wanted && room)
            add_unit(plan, groups, instance->context, number++);
        place(plan, i, choose_unit(plan, group));
    }
    put_in_order(plan);
}

Layout pack_layout(const Plan *plan, const PackOptions *options) {
    Layout layout = {.name = plan->spec->name, .max_units = options->units, .jobs = options->jobs};
    for (size_t u = 0; u < plan->units.count; u++) {
        const Unit *unit = &plan->units.items[u];
        LayoutUnit *stored = LIST_ADD(layout.units);
        stored->number = unit->number;
        for (size_t i = 0; i < unit->instances.count; i++)
            *LIST_ADD(stored->rows) =
                row_name(plan->spec, plan->instances.items[unit->instances.items[i]].row);
    }
    return layout;
}
