#include "cli/packing.h"

#include "base/text.h"

#include <stdio.h>

/* Above what nvcc needs for most units. */
#define UNIT_MEMORY_MIB 2048
#define UNITS_SHOWN 32

const Option packing_options[] = {
    {"--units", "N", "at most N units, where headers and flags allow"},
    {"--jobs", "N", "pack for N compiles at once"},
    {"--memory", "SIZE", "the memory that those compiles share, such as 16G"},
    {"--layout", "FILE", "keep rows in the units that this file gives them"},
    {"--rebalance", NULL, "pack afresh, whatever the layout says"},
    {0}};

Packing packing_run(const Arguments *arguments, Plan *plan, bool device_mode) {
    (void)device_mode;
    Packing packing = {.options = {.units = option_count(arguments, "--units", MAX_ROWS),
                                   .jobs = option_count(arguments, "--jobs", MAX_BUILT_ROWS)},
                       .layout_path = option_text(arguments, "--layout"),
                       .unit_memory_mib = UNIT_MEMORY_MIB};
    if (packing.layout_path && !option_flag(arguments, "--rebalance"))
        packing.options.layout = layout_load(packing.layout_path, plan->spec->name);
    pack_units(plan, &packing.options);
    return packing;
}

void packing_add_layout(const Packing *packing, const Plan *plan, Files *files) {
    if (!packing->layout_path)
        return;
    Layout layout = pack_layout(plan, &packing->options);
    File *file = LIST_ADD(*files);
    file->path = packing->layout_path;
    layout_write(&layout, &file->content);
}

void packing_print(const Packing *packing, const Plan *plan) {
    (void)packing;
    printf("\n%s\n", text_plural(plan->units.count, "unit"));
    for (size_t u = 0; u < plan->units.count && u < UNITS_SHOWN; u++)
        printf("  %s  %s\n", plan_unit_file(plan->spec, plan->units.items[u].number),
               text_plural(plan->units.items[u].instances.count, "row"));
    if (plan->units.count > UNITS_SHOWN)
        printf("  and %s more\n", text_count(plan->units.count - UNITS_SHOWN));
}

void packing_print_json(const Packing *packing, const Plan *plan) {
    (void)packing;
    fputs(",\n \"units\": [", stdout);
    for (size_t u = 0; u < plan->units.count; u++)
        printf("%s\n  {\"file\": \"%s\", \"rows\": %zu}", u ? "," : "",
               plan_unit_file(plan->spec, plan->units.items[u].number),
               plan->units.items[u].instances.count);
    putchar(']');
}
