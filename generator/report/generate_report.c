#include "report/generate_report.h"

#include "base/text.h"
#include "report/report.h"

#include <stdio.h>

void generate_report(const Plan *plan, FolderUpdate update) {
    size_t shared = 0;
    for (size_t u = 0; u < plan->units.count; u++)
        shared += plan->units.items[u].parts.count != 0;
    printf("%s: %s in %s%s; %s written%s\n", plan->spec->name, report_counts(plan),
           text_plural(plan->units.count, "unit"),
           shared ? arena_format(" (%zu shared)", shared) : "", text_plural(update.written, "file"),
           update.removed ? arena_format(", %zu removed", update.removed) : "");
}

bool generate_report_check(const Spec *spec, FolderDifference difference) {
    for (size_t i = 0; i < difference.changed.count; i++) {
        const char *path = difference.changed.items[i];
        printf("%s: %s\n", path, file_exists(path) ? "out of date" : "missing");
    }
    for (size_t i = 0; i < difference.stale.count; i++)
        printf("%s: stale\n", difference.stale.items[i]);
    size_t count = difference.changed.count + difference.stale.count;
    if (count)
        printf("%s: %s would change; run instgen generate\n", spec->name,
               text_plural(count, "file"));
    else
        printf("%s: up to date\n", spec->name);
    return !count;
}
