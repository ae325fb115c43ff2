/* Divides groups of rows into units: how many each group gets, and which rows go together. */
#ifndef INSTGEN_PACK_BINS_H
#define INSTGEN_PACK_BINS_H

#include "pack/forecast.h"
#include "pack/groups.h"

/* A unit in the making. */
typedef struct {
    Load load;
    uint32_t group;
    uint32_t number; /* in its file's name, and so its place in the order of starting */
    uint32_t first;  /* its first instance, or NONE while it is empty */
} Bin;

typedef LIST(Bin) Bins;

/* A function that places instances leaves the index of an instance's bin in its `unit`. Those that
 * divide also set Group.units. */

/* Makes `count` balanced units, but at least one for each group and at most one for each row. */
Bins bins_divide_into(Plan *plan, Groups *groups, uint32_t count);
/* Makes the units, `most` at most if that is not 0, that build soonest. The prices must be
 * informed. */
Bins bins_divide_by_cost(Plan *plan, Groups *groups, BuildLimits limits, uint32_t most);
/* Makes a unit for each job, and more where small groups would keep a large one from its jobs. */
Bins bins_divide_by_guess(Plan *plan, Groups *groups, BuildLimits limits, uint32_t most,
                          bool spares_a_job);
/* Whether a build with this forecast is worth more units than that of `best`. */
bool bins_is_better(Forecast next, Forecast best, BuildLimits limits);

/* No bins yet, with room for one in each group. There must be a group. */
Bins bins_new(const Groups *groups);
/* Adds an empty bin for a group, and returns its index. */
uint32_t bins_add(Bins *bins, const Groups *groups, uint32_t group);
/* Puts an instance into a bin. */
void bins_place(Bins *bins, Plan *plan, const Prices *prices, uint32_t instance, uint32_t bin);
/* Puts each of `count` instances in turn into the lightest of the `chosen` bins. */
void bins_fill(Bins *bins, Plan *plan, const Prices *prices, const uint32_t *instances,
               size_t count, const uint32_t *chosen, size_t chosen_count);
/* The build of these bins, started in the order of their numbers. */
Forecast bins_forecast(Bins bins, const Prices *prices, BuildLimits limits);
/* The indices of the bins, by rising number. */
uint32_t *bins_in_order(Bins bins);

#endif
