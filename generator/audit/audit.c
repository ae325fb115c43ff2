#include "audit/audit.h"

#include "audit/read/instances.h"
#include "audit/report/compare.h"
#include "audit/report/findings.h"
#include "audit/report/identical.h"
#include "audit/report/sizes.h"
#include "audit/report/specs.h"
#include "audit/report/targets.h"
#include "audit/report/timing.h"
#include "base/text.h"

static void add_notes(json_t *report, const Audit *audit, const Inventory *inventory) {
    if (inventory->objects.count == 1 && !inventory->images.count)
        document_append(report, "notes",
                        arena_format("%s has no device code.", inventory->objects.items[0].name));
    else if (audit->inputs.binaries.count && !inventory->images.count)
        document_append(report, "notes", "There is no device code in these files.");
    double data = document_number(json_object_get(report, "totals"), "data_bytes");
    if (data > 0)
        document_append(
            report, "notes",
            arena_format("%s more is in fatbins and cubins that are kept as data; of the "
                         "budgets, only --max-total-bytes and --max-total-growth count it.",
                         document_bytes(data)));
    if (inventory->repeated)
        document_append(
            report, "notes",
            "Code that is both in an object and in a library made from it counts once.");
    if (audit->inputs.stale)
        document_append(report, "notes",
                        arena_format("Left out %s that the build no longer makes.",
                                     text_plural(audit->inputs.stale, "stale object")));
    for (size_t i = 0; i < inventory->wanted.count && inventory->images.count; i++) {
        bool is_present = false;
        for (size_t e = 0; e < inventory->images.count && !is_present; e++)
            is_present = text_equal(inventory_architecture(inventory->images.items[e].entry),
                                    inventory->wanted.items[i]);
        if (!is_present)
            document_append(
                report, "notes",
                arena_format("There is no code for sm_%s.", inventory->wanted.items[i]));
    }
}

json_t *audit_run(const Audit *audit) {
    json_t *report = document_new();
    Inventory *inventory = inventory_take(&audit->inputs, audit->architectures);
    instances_collect(inventory);
    Matches matches = targets_match(audit->inputs.manifests, inventory);
    document_list(report, "notes");
    sizes_report(report, inventory);
    add_notes(report, audit, inventory);
    specs_report(report, inventory, matches);
    findings_storage(report, inventory);
    findings_duplicates(report, inventory);
    identical_report(report, inventory, matches, findings_stubs(report, inventory));
    document_rank(document_list(report, "findings"), "saving_bytes");
    timing_report(report, &audit->inputs);
    /* No count is complete then, so none is compared or found within a budget. */
    if (inventory->unreadable)
        return report;
    if (audit->baseline)
        compare_report(report, audit->baseline, audit->architectures);
    budgets_report(report, audit->budgets);
    return report;
}
