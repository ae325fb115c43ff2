#include "report/packing_report.h"

#include "base/text.h"
#include "report/report.h"

#include <math.h>
#include <stdio.h>

#define UNITS_SHOWN 32

static const char *advice(const Packing *packing) {
    Forecast now = packing->forecast, then = packing->rebalanced;
    return arena_format("--rebalance would pay: %s and %.0f MiB a unit, against %s and %.0f MiB "
                        "with the layout as it is",
                        report_time(then.wall), then.unit_mib, report_time(now.wall), now.unit_mib);
}

void packing_report_slow_layout(const Packing *packing) {
    if (packing->layout_path && packing->prices->calibrated && packing_should_rebalance(packing))
        diag_warn(NOWHERE, "%s (in CMake: -DINSTGEN_REBALANCE=ON)", advice(packing));
}

static void print_forecast(const char *name, Forecast forecast) {
    printf("  %-16s %9s %10s %10s %13s %8.0f MiB %8u\n", name, text_count(forecast.units),
           report_time(forecast.wall), report_time(forecast.cpu), report_time(forecast.longest),
           forecast.unit_mib,
           (unsigned)(forecast.units < forecast.at_once ? forecast.units : forecast.at_once));
}

static void print_forecasts(const Packing *packing) {
    BuildLimits limits = pack_limits(&packing->options);
    printf("\nA clean build on %s%s, %s:\n", text_plural(limits.jobs, "job"),
           limits.memory_mib > 0 ? arena_format(" in %.0f MiB", limits.memory_mib) : "",
           packing->prices->calibrated
               ? arena_format("by the costs in %s", packing->costs_path)
               : "by a guess at the costs (instgen calibrate measures them)");
    printf("  %-16s %9s %10s %10s %13s %12s %8s\n", "", "units", "wall", "CPU", "longest unit",
           "unit memory", "at once");
    print_forecast("this packing", packing->forecast);
    print_forecast("one file per row", forecast_file_per_row(packing->prices, limits));
    print_forecast("a single file", forecast_single_file(packing->prices, limits));
    if (packing_should_rebalance(packing))
        printf("\n%s.\n", advice(packing));
}

void packing_report(const Packing *packing, const Plan *plan) {
    printf("\n%s\n", text_plural(plan->units.count, "unit"));
    for (size_t u = 0; u < plan->units.count && u < UNITS_SHOWN; u++) {
        const Unit *unit = &plan->units.items[u];
        printf("  %s  %s", plan_unit_file(plan->spec, unit->number),
               text_plural(unit->instances.count, "row"));
        if (packing->prices->calibrated)
            printf(", %s", report_time(prices_unit(packing->prices, unit).seconds));
        putchar('\n');
    }
    if (plan->units.count > UNITS_SHOWN)
        printf("  and %s more\n", text_count(plan->units.count - UNITS_SHOWN));
    if (plan->units.count)
        print_forecasts(packing);
}

static void print_forecast_json(const char *name, Forecast forecast) {
    printf(",\n  \"%s\": {\"units\": %u, \"wall_seconds\": %.3f, \"cpu_seconds\": %.3f, "
           "\"longest_unit_seconds\": %.3f, \"unit_memory_mib\": %.0f, \"at_once\": %u}",
           name, (unsigned)forecast.units, forecast.wall, forecast.cpu, forecast.longest,
           forecast.unit_mib, (unsigned)forecast.at_once);
}

void packing_report_json(const Packing *packing, const Plan *plan) {
    BuildLimits limits = pack_limits(&packing->options);
    fputs(",\n \"units\": [", stdout);
    for (size_t u = 0; u < plan->units.count; u++) {
        const Unit *unit = &plan->units.items[u];
        Load load = prices_unit(packing->prices, unit);
        printf("%s\n  {\"file\": \"%s\", \"rows\": %zu, \"seconds\": %.3f, \"memory_mib\": %.0f}",
               u ? "," : "", plan_unit_file(plan->spec, unit->number), unit->instances.count,
               load.seconds, ceil(load.mib));
    }
    printf("],\n \"prediction\": {\"jobs\": %u, \"calibrated\": %s, \"rebalance\": %s",
           (unsigned)limits.jobs, packing->prices->calibrated ? "true" : "false",
           packing_should_rebalance(packing) ? "true" : "false");
    print_forecast_json("packed", packing->forecast);
    print_forecast_json("rebalanced", packing->rebalanced);
    print_forecast_json("file_per_row", forecast_file_per_row(packing->prices, limits));
    print_forecast_json("single_file", forecast_single_file(packing->prices, limits));
    putchar('}');
}
