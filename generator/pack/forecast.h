/* Predicts a clean build by playing it through: units start in order, as jobs come free. */
#ifndef INSTGEN_PACK_FORECAST_H
#define INSTGEN_PACK_FORECAST_H

#include "pack/prices.h"

/* What a build may use. */
typedef struct {
    uint32_t jobs;
    double memory_mib; /* for all jobs together; 0 for no limit */
} Machine;

typedef struct {
    uint32_t units;
    uint32_t at_once;          /* the jobs that the memory allows */
    double wall, cpu, longest; /* seconds; the first two include the table and the link */
    double unit_mib;           /* the peak of the hungriest unit */
} Forecast;

/* The units of a build, in the order of their start. */
typedef struct {
    size_t count;
    Load (*load)(const void *context, size_t unit); /* with negative seconds for one to skip */
    const void *context;
} Workload;

/* Any units. Errors in the prices make some jobs end early, and the forecast allows for that. */
Forecast forecast_workload(const Prices *prices, Machine machine, Workload workload);
/* As forecast_workload, for units whose loads are in an array. */
Forecast forecast_loads(const Prices *prices, Machine machine, const Load *loads, size_t count);
/* The plan as it is packed. */
Forecast forecast_plan(const Prices *prices, Machine machine);
/* The plan with a unit for each row. */
Forecast forecast_file_per_row(const Prices *prices, Machine machine);
/* The plan with one unit for each set of headers and flags. */
Forecast forecast_single_file(const Prices *prices, Machine machine);

#endif
