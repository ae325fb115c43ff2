/* The plans that share jobs are joined into one, and packing that says how many units each set of
 * contexts gets. The plans that share units are then joined and packed again, so that their units
 * are numbered from 0. A shared unit has one number in the layouts of all its specs. */
#include "pack/together.h"

#include <math.h>

typedef LIST(Member *) Members;

/* Members, sorted into sets by a key. */
typedef struct {
    Map keys;
    LIST(Members) list;
} Sets;

/* Where an instance of a joined plan comes from. */
typedef struct {
    uint32_t member, instance;
} Original;

/* The built instances of several plans, as one plan that has only what packing reads. */
typedef struct {
    Members members;
    Plan plan;
    Prices prices;
    LIST(Original) originals; /* per instance */
    uint32_t *old_numbers;    /* per instance, as pack_old_numbers gives them */
} Joined;

static void add_to_set(Sets *sets, const char *key, Member *member) {
    size_t index = map_intern(&sets->keys, key);
    if (index == sets->list.count)
        LIST_ADD(sets->list);
    *LIST_ADD(sets->list.items[index]) = member;
}

static uint32_t built_rows(const Member *member) {
    return plan_tally(member->plan).states[ROW_BUILT];
}

/* Guessed prices are alike for all rows, but a spec with few rows tends to have dear ones. */
static double weight_of(const Member *member, double mean_rows) {
    return member->prices->calibrated ? 1 : sqrt(mean_rows / built_rows(member));
}

/* `set` tells apart the contexts of members that share no units. */
static void add_member(Joined *joined, Member *member, size_t set, double mean_rows) {
    const Plan *plan = member->plan;
    Prices *prices = &joined->prices;
    uint32_t *contexts = NEW(uint32_t, plan->contexts.list.count);
    for (size_t c = 0; c < plan->contexts.list.count; c++) {
        contexts[c] =
            (uint32_t)map_intern(&joined->plan.contexts.texts,
                                 arena_format("%zu %s", set, plan->contexts.texts.keys.items[c]));
        if (contexts[c] == joined->plan.contexts.list.count)
            *LIST_ADD(joined->plan.contexts.list) = plan->contexts.list.items[c];
        Load *unit = &prices->units[contexts[c]], own = member->prices->units[c];
        *unit = (Load){fmax(unit->seconds, own.seconds), 0, fmax(unit->mib, own.mib)};
    }
    const uint32_t *old_numbers = pack_old_numbers(plan, member->options);
    double weight = weight_of(member, mean_rows);
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        if (plan->states[instance->row] != ROW_BUILT)
            continue;
        size_t index = joined->originals.count;
        Load row = prices_row(member->prices, i);
        prices->rows[index] = (RowPrice){(float)(weight * row.seconds), (float)row.mib};
        prices->known[index] = prices->calibrated && member->prices->known[i];
        joined->old_numbers[index] = old_numbers ? old_numbers[i] : NONE;
        *LIST_ADD(joined->plan.instances) =
            (Instance){.context = contexts[instance->context], .unit = NONE};
        *LIST_ADD(joined->originals) = (Original){(uint32_t)joined->members.count, i};
    }
    prices->is_informed &= member->prices->is_informed;
    *LIST_ADD(joined->members) = member;
}

/* Joins the members of `count` sets, of which `first` is the first. */
static Joined *join(const Member *first, const Members *sets, size_t count) {
    size_t members = 0, rows = 0, contexts = 0;
    for (size_t s = 0; s < count; s++) {
        for (size_t m = 0; m < sets[s].count; m++, members++) {
            rows += built_rows(sets[s].items[m]);
            contexts += sets[s].items[m]->plan->contexts.list.count;
        }
    }
    Joined *joined = NEW(Joined, 1);
    joined->old_numbers = NEW(uint32_t, rows);
    /* Every instance has the row 0, which is built. */
    joined->plan = (Plan){.spec = first->plan->spec, .states = NEW(uint8_t, 1)};
    joined->plan.states[0] = ROW_BUILT;
    joined->prices = (Prices){.plan = &joined->plan,
                              .calibrated = first->prices->calibrated,
                              .is_informed = true,
                              .units = NEW(Load, contexts),
                              .rows = NEW(RowPrice, rows),
                              .known = NEW(bool, rows),
                              .slowdowns = first->prices->slowdowns};
    for (size_t s = 0; s < count; s++)
        for (size_t m = 0; m < sets[s].count; m++)
            add_member(joined, sets[s].items[m], s, (double)rows / (double)members);
    return joined;
}

/* Gives each member its part of one of the joined plan's units. */
static void split_unit(const Joined *joined, const Unit *whole) {
    UnitParts parts = {0};
    LIST(Unit *) units = {0};
    double seconds = 0;
    for (size_t i = 0; i < whole->instances.count; i++) {
        Original original = joined->originals.items[whole->instances.items[i]];
        Plan *plan = joined->members.items[original.member]->plan;
        Instance *instance = &plan->instances.items[original.instance];
        if (!parts.count || parts.items[parts.count - 1].plan != plan) {
            *LIST_ADD(parts) = (UnitPart){plan, (uint32_t)plan->units.count};
            *LIST_ADD(plan->units) = (Unit){.number = whole->number, .context = instance->context};
            *LIST_ADD(units) = &plan->units.items[plan->units.count - 1];
        }
        instance->unit = (uint32_t)plan->units.count - 1;
        Unit *unit = &plan->units.items[instance->unit];
        *LIST_ADD(unit->instances) = original.instance;
        double own = joined->prices.rows[whole->instances.items[i]].seconds;
        unit->share += own;
        seconds += own;
    }
    for (size_t p = 0; units.count > 1 && p < units.count; p++) {
        units.items[p]->parts = parts;
        units.items[p]->share = seconds > 0 ? units.items[p]->share / seconds : 0;
    }
}

static void pack_set(const Members *set, uint32_t count) {
    Joined *joined = join(set->items[0], set, 1);
    const PackOptions *options = set->items[0]->options;
    Forecast fresh =
        pack_units_into(&joined->plan, &joined->prices, options, count, joined->old_numbers);
    Forecast packed = forecast_plan(&joined->prices, pack_limits(options));
    for (size_t u = 0; u < joined->plan.units.count; u++)
        split_unit(joined, &joined->plan.units.items[u]);
    for (size_t m = 0; m < set->count; m++) {
        set->items[m]->fresh = fresh;
        set->items[m]->packed = packed;
    }
}

/* A member joins the set of the first one with which it has a context in common. */
static Sets find_sharing_sets(Members members) {
    Sets sets = {0};
    Map contexts = {0};
    Strings set_of_context = {0};
    for (size_t m = 0; m < members.count; m++) {
        Member *member = members.items[m];
        Strings texts = member->plan->contexts.texts.keys, keys = {0};
        size_t earliest = NOT_FOUND;
        for (size_t c = 0; member->command && c < texts.count; c++) {
            const char *key = arena_format("%s\n%s", member->command, texts.items[c]);
            size_t found = map_find(&contexts, key);
            earliest = found < earliest ? found : earliest;
            *LIST_ADD(keys) = key;
        }
        const char *set = earliest < set_of_context.count ? set_of_context.items[earliest]
                                                          : member->plan->spec->name;
        for (size_t k = 0; k < keys.count; k++)
            if (map_add(&contexts, keys.items[k]))
                *LIST_ADD(set_of_context) = set;
        add_to_set(&sets, set, member);
    }
    return sets;
}

static void share_jobs(Members members) {
    Sets sets = find_sharing_sets(members);
    Joined *all = join(members.items[0], sets.list.items, sets.list.count);
    PackOptions options = *members.items[0]->options;
    options.layout = NULL;
    pack_units(&all->plan, &all->prices, &options);
    uint32_t *units = NEW(uint32_t, all->members.count);
    for (size_t u = 0; u < all->plan.units.count; u++)
        units[all->originals.items[all->plan.units.items[u].instances.items[0]].member]++;
    for (size_t s = 0; s < sets.list.count; s++) {
        uint32_t count = 0;
        for (size_t m = 0; m < sets.list.items[s].count; m++)
            count += *units++;
        pack_set(&sets.list.items[s], count);
    }
}

void together_pack(Member *members, size_t count) {
    Sets pools = {0};
    for (Member *member = members; member < members + count; member++) {
        const PackOptions *options = member->options;
        bool is_alone = options->units || options->split || !built_rows(member);
        add_to_set(&pools,
                   is_alone ? member->plan->spec->name
                            : arena_format("%u %f %d %d", (unsigned)options->jobs,
                                           options->memory_mib, options->thrifty && !options->jobs,
                                           member->prices->calibrated),
                   member);
    }
    for (size_t p = 0; p < pools.list.count; p++) {
        Member *first = pools.list.items[p].items[0];
        if (pools.list.items[p].count > 1) {
            share_jobs(pools.list.items[p]);
        } else {
            first->fresh = pack_units(first->plan, first->prices, first->options);
            first->packed = forecast_plan(first->prices, pack_limits(first->options));
        }
    }
}
