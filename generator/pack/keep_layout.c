#include "pack/keep_layout.h"

#include "pack/heap.h"
#include "spec/row.h"

#include <math.h>

/* A unit of the layout. */
typedef struct {
    uint32_t group, votes; /* the group that most of its rows are in now */
    uint32_t bin;
} OldUnit;

typedef LIST(uint32_t) Indices;

uint32_t *keep_layout_numbers(const Plan *plan, const Layout *layout) {
    Map names = {0};
    Indices of_name = {0};
    for (uint32_t u = 0; u < layout->units.count; u++)
        for (size_t i = 0; i < layout->units.items[u].rows.count; i++)
            if (map_add(&names, layout->units.items[u].rows.items[i]))
                *LIST_ADD(of_name) = layout->units.items[u].number;
    uint32_t *numbers = NEW(uint32_t, plan->instances.count);
    for (size_t i = 0; i < plan->instances.count; i++) {
        uint32_t row = plan->instances.items[i].row;
        size_t name = plan->states[row] == ROW_BUILT ? map_find(&names, row_name(plan->spec, row))
                                                     : NOT_FOUND;
        numbers[i] = name < of_name.count ? of_name.items[name] : NONE;
    }
    return numbers;
}

/* Per instance, an index for its old unit or NONE. `*count` is how many units those are. */
static uint32_t *find_owners(const Plan *plan, const uint32_t *numbers, size_t *count) {
    Map units = {0};
    Buffer key = {0};
    uint32_t *owners = NEW(uint32_t, plan->instances.count);
    for (size_t i = 0; i < plan->instances.count; i++) {
        buffer_clear(&key);
        buffer_add_number(&key, numbers[i]);
        owners[i] = numbers[i] == NONE ? NONE : (uint32_t)map_intern(&units, key.text);
    }
    *count = units.keys.count;
    return owners;
}

/* A rule may have moved some of a unit's rows to another group. The unit stays with the majority.
 */
static Bins refill_old_units(Plan *plan, const Groups *groups, const uint32_t *numbers) {
    size_t count;
    const uint32_t *owners = find_owners(plan, numbers, &count);
    if (!count)
        return (Bins){0};
    OldUnit *units = NEW(OldUnit, count);
    for (size_t i = 0; i < plan->instances.count; i++) {
        plan->instances.items[i].unit = NONE;
        if (owners[i] == NONE)
            continue;
        OldUnit *unit = &units[owners[i]];
        if (!unit->votes)
            *unit = (OldUnit){.group = groups->of_instance[i], .bin = NONE};
        unit->votes = unit->group == groups->of_instance[i] ? unit->votes + 1 : unit->votes - 1;
    }
    Bins bins = bins_new(groups);
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        if (owners[i] == NONE || units[owners[i]].group != groups->of_instance[i])
            continue;
        OldUnit *unit = &units[owners[i]];
        if (unit->bin == NONE) {
            unit->bin = bins_add(&bins, groups, unit->group);
            bins.items[unit->bin].number = numbers[i];
        }
        bins_place(&bins, plan, groups->prices, i, unit->bin);
    }
    return bins;
}

/* Adds the `count` lightest of the bins `old` to `chosen`. */
static void choose_lightest(Bins bins, Indices old, size_t count, Indices *chosen) {
    HeapItem *heap = NEW(HeapItem, old.count);
    for (size_t i = 0; i < old.count; i++)
        heap[i] = (HeapItem){bins.items[old.items[i]].load.seconds, old.items[i]};
    heap_build(heap, old.count);
    for (size_t i = 0; i < count && i < old.count; i++) {
        *LIST_ADD(*chosen) = heap[0].id;
        heap[0].priority = INFINITY;
        heap_sink(heap, old.count, 0);
    }
}

/* Places a group's new rows. `*room` is how many units may be added beyond those that must be. */
static void add_rows(Plan *plan, const Groups *groups, uint32_t g, Indices old, Bins *bins,
                     size_t *room) {
    const Group *group = &groups->list.items[g];
    Indices rows = {0}, chosen = {0};
    double seconds = 0;
    for (uint32_t i = group->first; i < group->first + group->count; i++) {
        if (plan->instances.items[groups->order[i]].unit == NONE) {
            *LIST_ADD(rows) = groups->order[i];
            seconds += prices_row(groups->prices, groups->order[i]).seconds;
        }
    }
    if (!rows.count)
        return;
    double share = group->seconds > 0 ? seconds / group->seconds : 0;
    size_t wanted = (size_t)fmin(round(share * group->units), (double)rows.count);
    if (!old.count)
        *LIST_ADD(chosen) = bins_add(bins, groups, g);
    for (; chosen.count < wanted && *room; --*room)
        *LIST_ADD(chosen) = bins_add(bins, groups, g);
    if (chosen.count < wanted || !chosen.count)
        choose_lightest(*bins, old, wanted ? wanted - chosen.count : 1, &chosen);
    bins_fill(bins, plan, groups->prices, rows.items, rows.count, chosen.items, chosen.count);
}

/* Gives the bins from `first` on the lowest numbers that are free. */
static void number_new_bins(Bins bins, size_t first) {
    bool *taken = NEW(bool, bins.count);
    for (size_t b = 0; b < first; b++)
        if (bins.items[b].number < bins.count)
            taken[bins.items[b].number] = true;
    uint32_t number = 0;
    for (size_t b = first; b < bins.count; b++) {
        while (taken[number])
            number++;
        bins.items[b].number = number++;
    }
}

Bins keep_layout(Plan *plan, const Groups *groups, const uint32_t *numbers, uint32_t most) {
    Bins bins = refill_old_units(plan, groups, numbers);
    if (!bins.count)
        return bins;
    size_t kept = bins.count, needed = kept;
    Indices *old = NEW(Indices, groups->list.count);
    for (uint32_t b = 0; b < kept; b++)
        *LIST_ADD(old[bins.items[b].group]) = b;
    for (size_t g = 0; g < groups->list.count; g++)
        needed += !old[g].count;
    size_t room = !most ? SIZE_MAX : most > needed ? most - needed : 0;
    for (uint32_t g = 0; g < groups->list.count; g++)
        add_rows(plan, groups, g, old[g], &bins, &room);
    number_new_bins(bins, kept);
    return bins;
}
