#include "audit/audit.h"

#include "audit/findings/finders.h"
#include "audit/read/instances.h"
#include "audit/read/shares.h"
#include "audit/read/units.h"
#include "audit/report/compare.h"
#include "audit/report/launches.h"
#include "audit/report/sizes.h"
#include "audit/report/spec_offer.h"
#include "audit/report/specs.h"
#include "audit/report/targets.h"
#include "audit/report/timing.h"
#include "audit/report/unused.h"
#include "base/text.h"

static void add_notes(json_t *report, const Audit *audit, const Inventory *inventory) {
    document_list(report, "notes");
    if (inventory->objects.count == 1 && !inventory->images.count)
        document_append(report, "notes",
                        arena_format("%s has no device code.", inventory->objects.items[0].name));
    else if (audit->inputs.binaries.count && !inventory->images.count)
        document_append(report, "notes", "There is no device code in these files.");
    double data = document_number(json_object_get(report, "totals"), "data_bytes");
    if (data > 0)
        document_append(report, "notes",
                        arena_format("%s more is in fatbins and cubins kept as data, which only "
                                     "the --max-total budgets count.",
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
            document_append(report, "notes",
                            arena_format("There is no code for %s.",
                                         inventory_full_name(inventory->wanted.items[i])));
    }
}

static void add_findings(json_t *report, const Inventory *inventory, Matches matches) {
    Findings findings = {.inventory = inventory};
    mismatches_find(&findings, matches, report);
    storage_find(&findings);
    architectures_find(&findings);
    repeated_tables_find(&findings);
    duplicates_find(&findings, json_object_get(report, "totals"));
    identical_find(&findings, matches, stubs_find(&findings, matches));
    findings_report(report, &findings);
}

json_t *audit_run(const Audit *audit) {
    json_t *report = document_new();
    Parameters parameters = {0};
    for (size_t i = 0; i < audit->headers.count; i++)
        parameters_read(&parameters, audit->headers.items[i]);
    Inventory *inventory = inventory_take(&audit->inputs, audit->architectures);
    units_collect(inventory);
    shares_divide(inventory);
    instances_collect(inventory);
    Matches matches = targets_match(audit->inputs.manifests, inventory);
    sizes_report(report, inventory, &parameters);
    add_notes(report, audit, inventory);
    launches_charge(matches, inventory, report);
    json_object_set_new(report, "specs", specs_list(matches, true));
    add_findings(report, inventory, matches);
    timing_report(report, &audit->inputs);
    const bool *has_run =
        audit->profiles.count ? unused_report(report, inventory, audit->profiles) : NULL;
    spec_offer_report(report,
                      &(SpecOffer){inventory, matches, &parameters, has_run, audit->filter});
    /* No count is complete then, so none is compared or found within a budget. */
    if (inventory->unreadable)
        return report;
    if (audit->baseline)
        compare_report(report, audit->baseline, specs_list(matches, false), audit->architectures);
    budgets_report(report, audit->budgets);
    return report;
}
