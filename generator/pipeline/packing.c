#include "pipeline/packing.h"

#include "base/text.h"
#include "spec/row.h"

#include <math.h>
#include <stdio.h>

#define UNITS_SHOWN 32
#define MIB (1024.0 * 1024.0)
/* Rebalancing recompiles everything, so it must save this share of each later build, and a second.
 */
#define REBALANCE_SHARE 0.15
#define REBALANCE_SECONDS 1.0

const Option packing_options[] = {
    {"--units", "N", "at most N units, where headers and flags allow"},
    {"--jobs", "N", "pack for N compiles at once (default: 8)"},
    {"--memory", "SIZE", "the memory that those compiles share, such as 16G"},
    {"--costs", "FILE", "pack by the costs that instgen calibrate measured"},
    {"--split", "AXES|rows", "never mix the values of these axes in a unit; or one row per unit"},
    {"--layout", "FILE", "keep rows in the units that this file gives them"},
    {"--rebalance", NULL, "pack afresh, whatever the layout says"},
    {0}};

static uint32_t read_split(const Arguments *arguments, const Spec *spec) {
    Strings given = option_list(arguments, "--split");
    Strings names = text_split(text_join(given, ","), ",; "), known = axis_names(spec);
    if (given.count && !names.count)
        diag_fatal(NOWHERE, "--split takes axes with commas between them, or 'rows'");
    *LIST_ADD(known) = "rows";
    uint32_t split = 0;
    for (size_t i = 0; i < names.count; i++) {
        size_t axis = text_index(known, names.items[i]);
        if (axis == NOT_FOUND) {
            const char *hint = text_suggest(names.items[i], known);
            diag_fatal(NOWHERE, "--split: %s has no axis '%s'%s", spec->name, names.items[i],
                       *hint ? hint : arena_format("; it takes %s", text_list(known)));
        }
        split |= axis < spec->axis_count ? UINT32_C(1) << axis
                                         : (uint32_t)((UINT64_C(1) << spec->axis_count) - 1);
    }
    return split;
}

static void warn_of_limits(const Packing *packing) {
    const PackOptions *options = &packing->options;
    Forecast forecast = packing->forecast;
    if (packing->prices->doubts.count)
        diag_warn(NOWHERE, "%s is out of date: %s; run instgen calibrate again",
                  packing->costs_path, text_join(packing->prices->doubts, "; "));
    if (packing->costs_path && options->memory_mib > 0 && forecast.unit_mib > options->memory_mib)
        diag_warn(NOWHERE, "a unit needs about %.0f MiB to compile, and --memory allows %.0f MiB",
                  forecast.unit_mib, options->memory_mib);
    if (options->split && options->units && forecast.units > options->units)
        diag_warn(NOWHERE, "--split makes %s, although --units asks for at most %s",
                  text_plural(forecast.units, "unit"), text_count(options->units));
}

Packing packing_run(const Arguments *arguments, Plan *plan, bool device_mode) {
    Packing packing = {.options = {.units = option_count(arguments, "--units", MAX_ROWS),
                                   .jobs = option_count(arguments, "--jobs", MAX_BUILT_ROWS),
                                   .memory_mib = (double)option_size(arguments, "--memory") / MIB,
                                   .split = read_split(arguments, plan->spec),
                                   .thrifty = option_flag(arguments, "--profile")},
                       .layout_path = option_text(arguments, "--layout"),
                       .costs_path = option_text(arguments, "--costs")};
    if (option_flag(arguments, "--memory") && packing.options.memory_mib < 1)
        diag_fatal(NOWHERE, "--memory takes a size such as 16G or 512M, and '%s' is under 1M",
                   option_text(arguments, "--memory"));
    if (packing.layout_path && option_flag(arguments, "--rebalance"))
        layout_check_replaceable(packing.layout_path, plan->spec->name);
    else if (packing.layout_path)
        packing.options.layout = layout_load(packing.layout_path, plan->spec->name);
    packing.prices =
        prices_new(plan, packing.costs_path ? costs_load(packing.costs_path) : NULL, device_mode);
    packing.rebalanced = pack_units(plan, packing.prices, &packing.options);
    packing.forecast = forecast_plan(packing.prices, pack_machine(&packing.options));
    packing.unit_memory_mib = (uint32_t)fmin(fmax(packing.forecast.unit_mib, 1), INT32_MAX);
    warn_of_limits(&packing);
    return packing;
}

const char *packing_time(double seconds) {
    static const struct {
        double below, unit;
        const char *name;
    } scales[] = {{600, 1, "s"}, {7200, 60, "min"}, {INFINITY, 3600, "h"}};
    size_t s = 0;
    while (s + 1 < COUNT_OF(scales) && seconds >= scales[s].below)
        s++;
    double value = seconds / scales[s].unit;
    return arena_format("%.*f %s",
                        value < 0.995   ? 2
                        : value < 99.95 ? 1
                                        : 0,
                        value, scales[s].name);
}

static bool rebalancing_pays(const Packing *packing) {
    Forecast now = packing->forecast, then = packing->rebalanced;
    double memory = packing->options.memory_mib;
    return now.wall - then.wall >= fmax(REBALANCE_SHARE * now.wall, REBALANCE_SECONDS) ||
           (now.unit_mib > memory && then.unit_mib <= memory);
}

static const char *advice(const Packing *packing) {
    Forecast now = packing->forecast, then = packing->rebalanced;
    return arena_format("--rebalance would pay: %s and %.0f MiB a unit, against %s and %.0f MiB "
                        "with the layout as it is",
                        packing_time(then.wall), then.unit_mib, packing_time(now.wall),
                        now.unit_mib);
}

void packing_add_layout(const Packing *packing, const Plan *plan, Files *files) {
    if (!packing->layout_path)
        return;
    if (packing->costs_path && rebalancing_pays(packing))
        diag_warn(NOWHERE, "%s (in CMake: -DINSTGEN_REBALANCE=ON)", advice(packing));
    Layout layout = pack_layout(plan, &packing->options);
    File *file = LIST_ADD(*files);
    file->path = file_behind(packing->layout_path);
    layout_write(&layout, &file->content);
}

static void print_forecast(const char *name, Forecast forecast) {
    printf("  %-16s %9s %10s %10s %13s %8.0f MiB %8u\n", name, text_count(forecast.units),
           packing_time(forecast.wall), packing_time(forecast.cpu), packing_time(forecast.longest),
           forecast.unit_mib,
           (unsigned)(forecast.units < forecast.at_once ? forecast.units : forecast.at_once));
}

static void print_forecasts(const Packing *packing) {
    Machine machine = pack_machine(&packing->options);
    printf("\nA clean build on %s%s, %s:\n", text_plural(machine.jobs, "job"),
           machine.memory_mib > 0 ? arena_format(" in %.0f MiB", machine.memory_mib) : "",
           packing->costs_path ? arena_format("by the costs in %s", packing->costs_path)
                               : "by a guess at the costs (instgen calibrate measures them)");
    printf("  %-16s %9s %10s %10s %13s %12s %8s\n", "", "units", "wall", "CPU", "longest unit",
           "unit memory", "at once");
    print_forecast("this packing", packing->forecast);
    print_forecast("one file per row", forecast_file_per_row(packing->prices, machine));
    print_forecast("a single file", forecast_single_file(packing->prices, machine));
    if (rebalancing_pays(packing))
        printf("\n%s.\n", advice(packing));
}

void packing_print(const Packing *packing, const Plan *plan) {
    printf("\n%s\n", text_plural(plan->units.count, "unit"));
    for (size_t u = 0; u < plan->units.count && u < UNITS_SHOWN; u++) {
        const Unit *unit = &plan->units.items[u];
        printf("  %s  %s", plan_unit_file(plan->spec, unit->number),
               text_plural(unit->instances.count, "row"));
        if (packing->costs_path)
            printf(", %s", packing_time(prices_unit(packing->prices, unit).seconds));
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

void packing_print_json(const Packing *packing, const Plan *plan) {
    Machine machine = pack_machine(&packing->options);
    fputs(",\n \"units\": [", stdout);
    for (size_t u = 0; u < plan->units.count; u++) {
        const Unit *unit = &plan->units.items[u];
        Load load = prices_unit(packing->prices, unit);
        printf("%s\n  {\"file\": \"%s\", \"rows\": %zu, \"seconds\": %.3f, \"memory_mib\": %.0f}",
               u ? "," : "", plan_unit_file(plan->spec, unit->number), unit->instances.count,
               load.seconds, ceil(load.mib));
    }
    printf("],\n \"prediction\": {\"jobs\": %u, \"calibrated\": %s, \"rebalance\": %s",
           (unsigned)machine.jobs, packing->costs_path ? "true" : "false",
           rebalancing_pays(packing) ? "true" : "false");
    print_forecast_json("packed", packing->forecast);
    print_forecast_json("rebalanced", packing->rebalanced);
    print_forecast_json("file_per_row", forecast_file_per_row(packing->prices, machine));
    print_forecast_json("single_file", forecast_single_file(packing->prices, machine));
    putchar('}');
}
