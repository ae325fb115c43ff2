#include "report/calibrate_report.h"

#include "base/text.h"
#include "report/report.h"

#include <stdio.h>

void calibrate_report(const Calibration *calibration) {
    const Plan *plan = calibration->pipeline->plan;
    if (calibration->options->from)
        printf("%s: learned %s from %s%s\n", plan->spec->name,
               text_plural(calibration->rows, "row"), text_plural(calibration->units, "unit"),
               calibration->skipped);
    else
        printf("%s: sampled %s of %s\n", plan->spec->name, text_count(calibration->rows),
               text_plural(plan_tally(plan).states[ROW_BUILT], "row"));
    double cpu = calibration->cpu;
    Forecast packed = calibration->packed, per_row = calibration->per_row;
    printf("  took %s, and %s of CPU for %s\n", report_time(calibration->wall), report_time(cpu),
           text_plural(calibration->compiles, "compile"));
    printf("  that CPU time is %.0f%% of a clean build in %s (%s), and %.0f%% of one with a file "
           "per row (%s)\n",
           100 * cpu / packed.cpu, text_plural(packed.units, "unit"), report_time(packed.cpu),
           100 * cpu / per_row.cpu, report_time(per_row.cpu));
    printf(calibration->changed ? "  wrote %s\n" : "  %s still holds, and is unchanged\n",
           calibration->options->path);
}
