#include "audit/findings/finders.h"

#include "base/text.h"

#include <string.h>

/* What is known of a manifest's rows that were not found. */
typedef struct {
    Strings missing;
    bool is_guess; /* one of them has only its spelling, which may not be the demangler's */
} Absence;

/* Whether a unit has machine code for an architecture that is being audited. */
static bool is_in_view(const ManifestUnit *unit, const Inventory *inventory) {
    for (size_t i = 0; i < unit->architectures.count; i++) {
        const char *item = unit->architectures.items[i];
        if (!text_ends_with(item, "-virtual") &&
            (!inventory->wanted.count ||
             text_index(inventory->wanted,
                        arena_copy(item, strlen(item) - (text_ends_with(item, "-real")
                                                             ? strlen("-real")
                                                             : 0))) != NOT_FOUND))
            return true;
    }
    return !unit->architectures.count;
}

static Absence find_missing(const Match *match, const Inventory *inventory) {
    const Manifest *manifest = match->manifest;
    bool is_kernel = text_equal(manifest->kind, "kernel");
    Absence absence = {0};
    for (size_t row = 0; row < manifest->instances.count; row++) {
        const ManifestInstance *instance = &manifest->instances.items[row];
        if (match->costs[row].instances ||
            (is_kernel && !is_in_view(&manifest->units.items[instance->unit], inventory)))
            continue;
        *LIST_ADD(absence.missing) = instance->name;
        absence.is_guess |= !instance->mangled;
    }
    return absence;
}

/* Why rows that were not found may be there all the same; NULL if they are not. */
static const char *find_excuse(const Match *match, const Inventory *inventory, bool is_unsure) {
    const char *kind = match->manifest->kind;
    bool has_symbols = false, has_cubins = false;
    for (size_t o = 0; o < inventory->objects.count; o++)
        has_symbols |= !inventory->objects.items[o].is_stripped;
    for (size_t i = 0; i < inventory->images.count; i++)
        has_cubins |= inventory->images.items[i].entry->kind == FATBIN_CUBIN ||
                      inventory->images.items[i].piece->role == ROLE_DEFERRED;
    if (is_unsure)
        return "the manifest has only their spellings, which differ from the compiler's; generate "
               "without --no-clang";
    if (text_equal(kind, "text"))
        return "a `text` row is known only by an `entry` that names a template instance or a "
               "kernel";
    if (!text_equal(kind, "kernel"))
        return has_symbols ? NULL : "the binary is stripped; audit its objects or the build folder";
    if (inventory->unreadable)
        return "some entries are unreadable";
    return inventory->images.count && !has_cubins ? "there is only PTX or LTO code" : NULL;
}

static void report_missing(Findings *findings, const Match *match, Strings rows) {
    Finding *finding = findings_add(findings, "missing", match->name);
    for (size_t i = 0; i < rows.count; i++)
        finding_add_item(finding, rows.items[i]);
    finding_say(
        finding,
        "the binaries lack %s of the spec; build again, or see that the linker keeps the table",
        text_plural(rows.count, "instance"));
}

static void compare_with_spec(Findings *findings, Matches matches, const Match *match,
                              json_t *report) {
    const Inventory *inventory = findings->inventory;
    LIST(size_t) unlisted = {0};
    for (size_t i = 0; i < inventory->instances.count; i++)
        if (match->row_of[i] == ROW_UNLISTED && !match_is_row(matches, i))
            *LIST_ADD(unlisted) = i;
    Absence absence = find_missing(match, inventory);
    bool is_unsure = absence.is_guess && unlisted.count;
    const char *excuse = find_excuse(match, inventory, is_unsure);
    if (absence.missing.count && excuse)
        document_append(report, "notes",
                        arena_format("%s: %s could not be looked for: %s.", match->name,
                                     text_plural(absence.missing.count, "row"), excuse));
    else if (absence.missing.count)
        report_missing(findings, match, absence.missing);
    if (!unlisted.count || is_unsure)
        return;
    Finding *finding = findings_add(findings, "unlisted", match->name);
    for (size_t i = 0; i < unlisted.count; i++) {
        finding_add_item(finding, inventory->instances.items[unlisted.items[i]].name.full);
        finding_claim_instance(finding, unlisted.items[i], NULL);
    }
    finding_say(finding,
                "the binaries have %s that the spec does not build; list them in it, or call "
                "through its table where these sources name the template",
                text_plural(unlisted.count, "instance"));
}

void mismatches_find(Findings *findings, Matches matches, json_t *report) {
    for (size_t m = 0; m < matches.count; m++)
        compare_with_spec(findings, matches, &matches.items[m], report);
}
