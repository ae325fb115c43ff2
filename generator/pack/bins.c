#include "pack/bins.h"

#include "base/hash.h"
#include "pack/heap.h"

#include <math.h>
#include <stdlib.h>

/* Unless a number of units is asked for, more rows than this in each make more units. */
#define ROWS_PER_UNIT 512
/* So do rows that take this many times a unit's fixed cost: a longer unit would save under 2%, and
 * cost memory and time on each rebuild. */
#define LONGEST_UNIT 50.0
/* A row that takes this many times a unit's fixed cost stays alone, at a cost of under 5%. */
#define HEAVY_ROW 20.0
/* More units must shorten the build by this share to be worth their CPU time. */
#define WORTHWHILE 0.02
/* The search tries each count near the number of jobs until it has placed this many rows. */
#define FINE_SEARCH_ROWS 500000
#define STEPS_PER_WAVE 32
/* With at least this many jobs, and this many rows for each, one unit fewer costs the others
 * little. */
#define MANY 10

Bins bins_new(const Groups *groups) {
    return (Bins){NEW(Bin, groups->list.count), 0, groups->list.count};
}

uint32_t bins_add(Bins *bins, const Groups *groups, uint32_t group) {
    Load empty = groups->prices->units[groups->list.items[group].context];
    *LIST_ADD(*bins) = (Bin){.load = empty, .group = group, .first = NONE};
    return (uint32_t)bins->count - 1;
}

void bins_place(Bins *bins, Plan *plan, const Prices *prices, uint32_t instance, uint32_t bin) {
    plan->instances.items[instance].unit = bin;
    load_add(&bins->items[bin].load, prices_row(prices, instance));
    if (instance < bins->items[bin].first)
        bins->items[bin].first = instance;
}

void bins_fill(Bins *bins, Plan *plan, const Prices *prices, const uint32_t *instances,
               size_t count, const uint32_t *chosen, size_t chosen_count) {
    /* Even a row that costs nothing counts for something, so that no bin stays empty. */
    const double least = 1e-6;
    HeapItem *heap = NEW(HeapItem, chosen_count);
    for (size_t i = 0; i < chosen_count; i++)
        heap[i] = (HeapItem){bins->items[chosen[i]].load.seconds, chosen[i]};
    heap_build(heap, chosen_count);
    for (size_t i = 0; i < count; i++) {
        bins_place(bins, plan, prices, instances[i], heap[0].id);
        heap[0].priority += prices_row(prices, instances[i]).seconds + least;
        heap_sink(heap, chosen_count, 0);
    }
}

static int compare_items(const void *a, const void *b) {
    HeapItem first = *(const HeapItem *)a, second = *(const HeapItem *)b;
    return heap_before(second, first) - heap_before(first, second);
}

/* The indices of the bins, by a rising `priority`. */
static uint32_t *sort_bins(Bins bins, double (*priority)(const Bin *)) {
    HeapItem *items = NEW(HeapItem, bins.count);
    uint32_t *order = NEW(uint32_t, bins.count);
    for (uint32_t b = 0; b < bins.count; b++)
        items[b] = (HeapItem){priority(&bins.items[b]), b};
    qsort(items, bins.count, sizeof *items, compare_items);
    for (size_t b = 0; b < bins.count; b++)
        order[b] = items[b].id;
    return order;
}

static double by_number(const Bin *bin) {
    return bin->number;
}

static double by_first_row(const Bin *bin) {
    return bin->first;
}

static double longest_first(const Bin *bin) {
    return -bin->load.seconds;
}

uint32_t *bins_in_order(Bins bins) {
    return sort_bins(bins, by_number);
}

typedef struct {
    Bins bins;
    const uint32_t *order;
} Queue;

static Load load_in_queue(const void *context, size_t unit) {
    const Queue *queue = context;
    return queue->bins.items[queue->order[unit]].load;
}

Forecast bins_forecast(Bins bins, const Prices *prices, BuildLimits limits) {
    Queue queue = {bins, bins_in_order(bins)};
    return forecast_workload(prices, limits, (Workload){bins.count, load_in_queue, &queue});
}

/* A group's most costly rows, which each get a unit of their own. */
typedef struct {
    uint32_t rows;
    double seconds;
} Heavy;

/* What a division starts from. */
typedef struct {
    Plan *plan;
    Groups *groups;
    Heavy *heavy;    /* per group */
    uint32_t *least; /* per group: its fewest units, those of heavy rows included */
} Division;

static Division division_new(Plan *plan, Groups *groups) {
    Division division = {plan, groups, NEW(Heavy, groups->list.count),
                         NEW(uint32_t, groups->list.count)};
    for (size_t g = 0; g < groups->list.count; g++)
        division.least[g] = 1;
    return division;
}

/* Sets heavy rows apart, and keeps the other units to a sensible length. Returns the fewest units.
 */
static uint32_t limit_units(Division *division) {
    const Groups *groups = division->groups;
    uint32_t total = 0;
    for (size_t g = 0; g < groups->list.count; g++) {
        const Group *group = &groups->list.items[g];
        double fixed = groups->prices->units[group->context].seconds;
        Heavy *heavy = &division->heavy[g];
        for (; heavy->rows < group->count; heavy->rows++) {
            Load row = prices_row(groups->prices, groups->order[group->first + heavy->rows]);
            if (row.seconds < HEAVY_ROW * fixed)
                break;
            heavy->seconds += row.seconds;
        }
        double rest = group->count - heavy->rows;
        double by_time = rest > 0 ? (group->seconds - heavy->seconds) / (LONGEST_UNIT * fixed) : 0;
        division->least[g] =
            heavy->rows + (uint32_t)fmin(rest, ceil(fmax(rest / ROWS_PER_UNIT, by_time)));
        total += division->least[g];
    }
    return total;
}

/* A group's priority for one more unit: minus the seconds of its present units, so that the longest
 * come first. Infinity if it can use no more. */
static double urgency(const Division *division, uint32_t g) {
    const Group *group = &division->groups->list.items[g];
    const Prices *prices = division->groups->prices;
    Heavy heavy = division->heavy[g];
    if (group->units >= group->count)
        return INFINITY;
    return -(prices->calibrated ? prices->units[group->context].seconds : 0) -
           ((group->seconds - heavy.seconds) / (group->units - heavy.rows));
}

/* Gives each group its fewest units, and each further one to the group with the longest. */
static void share_units(const Division *division, uint32_t count) {
    Groups *groups = division->groups;
    HeapItem *heap = NEW(HeapItem, groups->list.count);
    uint32_t shared = 0;
    for (uint32_t g = 0; g < groups->list.count; g++) {
        shared += groups->list.items[g].units = division->least[g];
        heap[g] = (HeapItem){urgency(division, g), g};
    }
    heap_build(heap, groups->list.count);
    for (; shared < count && shared < groups->rows; shared++) {
        groups->list.items[heap[0].id].units++;
        heap[0].priority = urgency(division, heap[0].id);
        heap_sink(heap, groups->list.count, 0);
    }
}

/* Deals rows out in turn. Each round starts at a pseudo-random unit, so that none collects one
 * value of an axis. */
static void deal(const Division *division, const Group *group, Bins *bins, uint32_t first_bin) {
    uint64_t start = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        uint32_t round = i / group->units;
        unsigned char bytes[] = {(unsigned char)round, (unsigned char)(round >> 8)};
        if (round && i % group->units == 0)
            start = hash_bytes(bytes, sizeof bytes) >> 32;
        bins_place(bins, division->plan, division->groups->prices,
                   division->groups->order[group->first + i],
                   first_bin + (uint32_t)((start + i) % group->units));
    }
}

static void fill_group(const Division *division, uint32_t g, Bins *bins) {
    const Groups *groups = division->groups;
    const Group *group = &groups->list.items[g];
    const uint32_t *rows = groups->order + group->first;
    uint32_t first_bin = (uint32_t)bins->count, alone = division->heavy[g].rows;
    for (uint32_t u = 0; u < group->units; u++)
        bins_add(bins, groups, g);
    if (!groups->prices->calibrated || group->units == 1) {
        deal(division, group, bins, first_bin);
        return;
    }
    uint32_t *shared = NEW(uint32_t, group->units - alone);
    for (uint32_t u = 0; u < group->units; u++) {
        if (u < alone)
            bins_place(bins, division->plan, groups->prices, rows[u], first_bin + u);
        else
            shared[u - alone] = first_bin + u;
    }
    bins_fill(bins, division->plan, groups->prices, rows + alone, group->count - alone, shared,
              group->units - alone);
}

/* Builds start units in the order of their numbers, so the longest get the lowest. */
static Bins divide(const Division *division, uint32_t count) {
    Bins bins = bins_new(division->groups);
    share_units(division, count);
    for (uint32_t g = 0; g < division->groups->list.count; g++)
        fill_group(division, g, &bins);
    const uint32_t *order =
        sort_bins(bins, division->groups->prices->calibrated ? longest_first : by_first_row);
    for (uint32_t b = 0; b < bins.count; b++)
        bins.items[order[b]].number = b;
    return bins;
}

Bins bins_divide_into(Plan *plan, Groups *groups, uint32_t count) {
    Division division = division_new(plan, groups);
    return divide(&division, count);
}

static uint32_t round_up(uint32_t count, uint32_t step) {
    return (count + step - 1) / step * step;
}

/* The count to try next. No multiple of the jobs is skipped while the steps are small. */
static uint32_t next_count(uint32_t count, uint32_t least, uint32_t jobs, bool fine) {
    if (!fine)
        return round_up(2 * count, jobs);
    if (count >= least + (3 * jobs))
        return round_up(count + (count / 4), jobs);
    uint32_t near = count + 1 + (jobs / STEPS_PER_WAVE), wave = round_up(count + 1, jobs);
    return near < wave ? near : wave;
}

static bool fits(Forecast forecast, BuildLimits limits) {
    return limits.memory_mib <= 0 || forecast.unit_mib <= limits.memory_mib;
}

bool bins_is_better(Forecast next, Forecast best, BuildLimits limits) {
    if (!fits(best, limits))
        return next.unit_mib < best.unit_mib;
    return fits(next, limits) && next.wall < best.wall * (1 - WORTHWHILE);
}

Bins bins_divide_by_cost(Plan *plan, Groups *groups, BuildLimits limits, uint32_t most) {
    Division division = division_new(plan, groups);
    uint32_t least = limit_units(&division);
    if (most && least > most) {
        division = division_new(plan, groups);
        return divide(&division, most);
    }
    most = most && most < groups->rows ? most : groups->rows;
    uint32_t count = groups->rows > FINE_SEARCH_ROWS / 8 ? round_up(least, limits.jobs) : least;
    Forecast best = {0};
    for (uint64_t placed = groups->rows;; placed += groups->rows) {
        Bins bins = divide(&division, count < most ? count : most);
        Forecast next = bins_forecast(bins, groups->prices, limits);
        best = !best.units || bins_is_better(next, best, limits) ? next : best;
        /* More units only add CPU time, and that time cannot be spread thinner than this. */
        bool hopeless =
            fits(best, limits) && next.cpu / limits.jobs > best.wall * (1 - (2 * WORTHWHILE));
        if (count >= most || count >= MAX_BUILT_ROWS || hopeless)
            return best.units == next.units ? bins : divide(&division, best.units);
        count = next_count(count, least, limits.jobs, placed < FINE_SEARCH_ROWS);
    }
}

Bins bins_divide_by_guess(Plan *plan, Groups *groups, BuildLimits limits, uint32_t most,
                          bool spares_a_job) {
    uint32_t count = limits.jobs * ((groups->rows / ROWS_PER_UNIT / limits.jobs) + 1);
    /* Many jobs can spare one for the table, so that no unit waits for it. */
    if (spares_a_job && count == limits.jobs && count >= MANY && groups->rows >= MANY * count)
        count--;
    most = most && most < groups->rows ? most : groups->rows;
    uint32_t least = (uint32_t)groups->list.count, last = count + least - 1;
    Division division = division_new(plan, groups);
    Forecast best = {0};
    for (count = count > least ? count : least;; count += 1 + (limits.jobs / STEPS_PER_WAVE)) {
        Bins bins = divide(&division, count < most ? count : most);
        Forecast next = bins_forecast(bins, groups->prices, limits);
        best = !best.units || bins_is_better(next, best, limits) ? next : best;
        if (count >= last || count >= most)
            return best.units == next.units ? bins : divide(&division, best.units);
    }
}
