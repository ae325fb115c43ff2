#include "pack/forecast.h"

#include "base/random.h"
#include "pack/heap.h"

#include <math.h>

/* The table is one more job, which starts first. The link follows the last unit. */
#define TABLE_SECONDS 0.6
#define LINK_SECONDS 0.1
#define LINK_SECONDS_PER_UNIT 0.001
/* How many times a build is played, each with other errors. Among very many units they cancel. */
#define TRIALS 16
#define MOST_UNITS_FOR_TRIALS 4096

/* An error with mean 0 and variance 1. */
static double next_error(uint64_t *state) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += random_next(state) / (double)UINT32_MAX;
    return (2 * sum) - 3;
}

/* Simulates the build once, and returns its wall seconds. Each unit's time gets a random error,
 * times `sign`, which is -1, 0 or 1. */
static double play(const Prices *prices, Workload workload, HeapItem *jobs, uint32_t width,
                   uint64_t seed, double sign, double *cpu) {
    for (uint32_t j = 0; j < width; j++)
        jobs[j] = (HeapItem){j + 1 < width ? 0 : TABLE_SECONDS, j};
    for (size_t u = 0; u < workload.count; u++) {
        Load load = workload.load(workload.context, u);
        if (load.seconds < 0)
            continue;
        jobs[0].priority +=
            load.seconds + (sign != 0 ? sign * next_error(&seed) * sqrt(load.variance) : 0);
        heap_sink(jobs, width, 0);
    }
    /* The jobs end one by one, and those that are left speed up. */
    double wall = 0, done = 0;
    for (uint32_t busy = width; busy; busy--) {
        double seconds = (jobs[0].priority - done) * costs_slowdown(prices->slowdowns, busy);
        wall += seconds;
        *cpu += seconds * busy;
        done = jobs[0].priority;
        jobs[0] = jobs[busy - 1];
        heap_sink(jobs, busy - 1, 0);
    }
    return wall;
}

Forecast forecast_workload(const Prices *prices, BuildLimits limits, Workload workload) {
    Forecast forecast = {.at_once = limits.jobs};
    for (size_t u = 0; u < workload.count; u++) {
        Load load = workload.load(workload.context, u);
        if (load.seconds < 0)
            continue;
        forecast.units++;
        forecast.longest = fmax(forecast.longest, load.seconds);
        forecast.unit_mib = fmax(forecast.unit_mib, ceil(load.mib));
    }
    if (limits.memory_mib > 0 && forecast.unit_mib * limits.jobs > limits.memory_mib)
        forecast.at_once = (uint32_t)fmax(1, limits.memory_mib / forecast.unit_mib);
    uint32_t width = forecast.units < forecast.at_once ? forecast.units + 1 : forecast.at_once;
    HeapItem *jobs = NEW(HeapItem, width);
    forecast.wall = play(prices, workload, jobs, width, 0, 0, &forecast.cpu);
    forecast.longest =
        fmin(forecast.longest * costs_slowdown(prices->slowdowns, width), forecast.wall);
    if (prices->calibrated && workload.count <= MOST_UNITS_FOR_TRIALS) {
        /* Each set of errors is played with both signs, so that they average to nothing. */
        double sum = 0, unused = 0;
        for (uint64_t trial = 0; trial < TRIALS; trial++)
            sum +=
                play(prices, workload, jobs, width, (trial / 2) << 40, trial % 2 ? 1 : -1, &unused);
        forecast.wall = fmax(forecast.wall, sum / TRIALS);
    }
    double link = LINK_SECONDS + (LINK_SECONDS_PER_UNIT * forecast.units);
    forecast.wall += link;
    forecast.cpu += link;
    return forecast;
}

static Load load_in_array(const void *loads, size_t unit) {
    return ((const Load *)loads)[unit];
}

Forecast forecast_loads(const Prices *prices, BuildLimits limits, const Load *loads, size_t count) {
    return forecast_workload(prices, limits, (Workload){count, load_in_array, loads});
}

Forecast forecast_plan(const Prices *prices, BuildLimits limits) {
    const Plan *plan = prices->plan;
    Load *loads = NEW(Load, plan->units.count);
    for (size_t u = 0; u < plan->units.count; u++)
        loads[u] = prices_unit(prices, &plan->units.items[u]);
    return forecast_loads(prices, limits, loads, plan->units.count);
}

static Load load_of_row(const void *context, size_t index) {
    const Prices *prices = context;
    const Instance *instance = &prices->plan->instances.items[index];
    if (instance->unit == NONE)
        return (Load){.seconds = -1};
    Load load = prices->units[instance->context];
    load_add(&load, prices_row(prices, (uint32_t)index));
    return load;
}

Forecast forecast_file_per_row(const Prices *prices, BuildLimits limits) {
    return forecast_workload(prices, limits,
                             (Workload){prices->plan->instances.count, load_of_row, prices});
}

Forecast forecast_single_file(const Prices *prices, BuildLimits limits) {
    const Plan *plan = prices->plan;
    size_t count = plan->contexts.list.count;
    Load *loads = NEW(Load, count);
    for (size_t c = 0; c < count; c++)
        loads[c].seconds = -1;
    for (size_t u = 0; u < plan->units.count; u++)
        loads[plan->units.items[u].context] = prices->units[plan->units.items[u].context];
    for (uint32_t i = 0; i < plan->instances.count; i++)
        if (plan->instances.items[i].unit != NONE)
            load_add(&loads[plan->instances.items[i].context], prices_row(prices, i));
    return forecast_loads(prices, limits, loads, count);
}
