/* Predicts a clean build by simulating it: units start in order, as jobs come free. */
#ifndef INSTGEN_PACK_FORECAST_H
#define INSTGEN_PACK_FORECAST_H

#include "pack/prices.h"

/* What a build may use. */
typedef struct {
    uint32_t jobs;
    double memory_mib; /* for all jobs together; 0 for no limit */
} BuildLimits;

typedef struct {
    uint32_t units;
    uint32_t at_once;          /* the jobs that the memory allows */
    double wall, cpu, longest; /* seconds; the first two include the table and the link */
    double unit_mib;           /* the peak of the unit that needs most memory */
} Forecast;

/* The units of a build, in the order of their start. */
typedef struct {
    size_t count;
    Load (*load)(const void *context, size_t unit); /* with negative seconds for one to skip */
    const void *context;
} Workload;

/* Predicts the build of any units. Prices are uncertain, and a build lasts as long as its slowest
 * job, so with a cost file the wall time is a mean over simulations with random errors. */
Forecast forecast_workload(const Prices *prices, BuildLimits limits, Workload workload);
/* As forecast_workload, for units whose loads are in an array. */
Forecast forecast_loads(const Prices *prices, BuildLimits limits, const Load *loads, size_t count);
/* The plan as it is packed. */
Forecast forecast_plan(const Prices *prices, BuildLimits limits);
/* The plan with a unit for each row. */
Forecast forecast_file_per_row(const Prices *prices, BuildLimits limits);
/* The plan with one unit for each set of headers and flags. */
Forecast forecast_single_file(const Prices *prices, BuildLimits limits);

#endif
