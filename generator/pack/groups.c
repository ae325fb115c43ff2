#include "pack/groups.h"

#include "base/random.h"
#include "spec/row.h"

#include <string.h>

/* Rows are ranked by the top bits of their seconds, which keeps the sort linear and is exact to 1%.
 */
#define RANK_SHIFT 16
#define RANKS (UINT32_C(1) << 15)

/* Gives each built instance its group, and each group its size. */
static void find_groups(Groups *groups, uint32_t split) {
    const Plan *plan = groups->prices->plan;
    Variable values = {.axes = split};
    variable_lay_out(plan->spec, &values);
    /* Each cell of the split heads a chain of its groups, one for each context; 0 ends it. */
    uint32_t *heads = NEW(uint32_t, split ? values.cell_count : plan->contexts.list.count);
    LIST(uint32_t) links = {NEW(uint32_t, 1), 0, 1};
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        groups->of_instance[i] = NONE;
        if (plan->states[instance->row] != ROW_BUILT)
            continue;
        uint32_t *head = &heads[instance->context];
        if (split) {
            Row row = row_at(plan->spec, instance->row);
            head = &heads[variable_cell(&values, &row)];
        }
        uint32_t found = *head;
        while (found && groups->list.items[found - 1].context != instance->context)
            found = links.items[found - 1];
        if (!found) {
            *LIST_ADD(groups->list) = (Group){.context = instance->context};
            *LIST_ADD(links) = *head;
            found = *head = (uint32_t)groups->list.count;
        }
        groups->of_instance[i] = found - 1;
        groups->list.items[found - 1].count++;
        groups->list.items[found - 1].seconds += prices_row(groups->prices, i).seconds;
        groups->order[groups->rows++] = i;
    }
}

static uint32_t rank_of(const Groups *groups, uint32_t instance) {
    uint32_t bits;
    memcpy(&bits, &groups->prices->rows[instance].seconds, sizeof bits);
    return RANKS - 1 - ((bits >> RANK_SHIFT) & (RANKS - 1));
}

static uint32_t group_of(const Groups *groups, uint32_t instance) {
    return groups->of_instance[instance];
}

/* A stable counting sort of Groups.order by a number below `buckets`. */
static void sort_by(Groups *groups, uint32_t (*bucket_of)(const Groups *, uint32_t),
                    size_t buckets) {
    uint32_t *starts = NEW(uint32_t, buckets + 1), *sorted = NEW(uint32_t, groups->rows);
    for (uint32_t i = 0; i < groups->rows; i++)
        starts[bucket_of(groups, groups->order[i]) + 1]++;
    for (size_t k = 0; k < buckets; k++)
        starts[k + 1] += starts[k];
    for (uint32_t i = 0; i < groups->rows; i++)
        sorted[starts[bucket_of(groups, groups->order[i])]++] = groups->order[i];
    groups->order = sorted;
}

Groups groups_new(const Prices *prices, uint32_t split) {
    size_t instances = prices->plan->instances.count;
    Groups groups = {.prices = prices,
                     .list = {NEW(Group, 1), 0, 1},
                     .order = NEW(uint32_t, instances),
                     .of_instance = NEW(uint32_t, instances)};
    find_groups(&groups, split);
    if (prices->calibrated) {
        /* Rows of one price are shuffled, so that no unit collects one value of an axis. */
        random_shuffle(groups.order, groups.rows);
        sort_by(&groups, rank_of, RANKS);
    }
    if (groups.list.count > 1)
        sort_by(&groups, group_of, groups.list.count);
    for (size_t g = 1; g < groups.list.count; g++)
        groups.list.items[g].first =
            groups.list.items[g - 1].first + groups.list.items[g - 1].count;
    return groups;
}
