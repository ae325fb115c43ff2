#include "audit/report/specs.h"

#include "audit/report/breakdown.h"
#include "audit/report/findings.h"
#include "base/text.h"

#include <string.h>

/* What is known of a manifest's rows that were not found. */
typedef struct {
    Strings missing;
    bool is_guess; /* one of them has only its spelling, which may not be the demangler's */
} Absence;

static void add_axes(json_t *spec, const Match *match) {
    const Manifest *manifest = match->manifest;
    Points points = {0};
    Strings axes = {0};
    Cost total = {0};
    for (size_t a = 0; a < manifest->axes.count; a++)
        *LIST_ADD(axes) = manifest->axes.items[a].name;
    for (size_t row = 0; row < manifest->instances.count; row++) {
        cost_add(&total, match->costs[row]);
        Strings labels = {manifest->instances.items[row].labels, axes.count, axes.count};
        if (match->costs[row].instances)
            *LIST_ADD(points) = (Point){labels, match->costs[row]};
    }
    document_set_cost(spec, total);
    json_object_set_new(spec, "axes", breakdown(points, axes));
}

static void add_funnel(json_t *spec, const Manifest *manifest) {
    json_t *counts = json_object(), *rules = document_list(spec, "rules");
    for (size_t i = 0; i < manifest->counts.count; i++)
        json_object_set_new(counts, manifest->counts.items[i].name,
                            json_integer(manifest->counts.items[i].rows));
    json_object_set_new(spec, "counts", counts);
    for (size_t i = 0; i < manifest->rules.count; i++)
        json_object_set_new(document_add_named(rules, manifest->rules.items[i].name), "rows",
                            json_integer(manifest->rules.items[i].rows));
}

/* Whether a unit has machine code for an architecture that is being audited. */
static bool is_in_view(const ManifestUnit *unit, const Inventory *inventory) {
    for (size_t i = 0; i < unit->architectures.count; i++) {
        const char *item = unit->architectures.items[i];
        if (!text_ends_with(item, "-virtual") &&
            (!inventory->wanted.count ||
             text_index(inventory->wanted, arena_copy(item, strcspn(item, "-"))) != NOT_FOUND))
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

static void compare_with_spec(json_t *report, const Inventory *inventory, Matches matches,
                              const Match *match) {
    const char *name = match->name;
    Strings unlisted = {0};
    Cost saving = {0};
    for (size_t i = 0; i < inventory->instances.count; i++)
        if (match->row_of[i] == ROW_UNLISTED && !match_is_row(matches, i)) {
            *LIST_ADD(unlisted) = inventory->instances.items[i].name.full;
            cost_add(&saving, inventory->instances.items[i].cost);
        }
    Absence absence = find_missing(match, inventory);
    bool is_unsure = absence.is_guess && unlisted.count;
    const char *excuse = find_excuse(match, inventory, is_unsure);
    if (absence.missing.count && excuse)
        document_append(report, "notes",
                        arena_format("%s: %s could not be looked for: %s.", name,
                                     text_plural(absence.missing.count, "row"), excuse));
    else if (absence.missing.count)
        finding_add(report, "missing", name, (Cost){0}, absence.missing,
                    arena_format("the binaries lack %s of the spec; build again, or see that the "
                                 "linker keeps the table",
                                 text_plural(absence.missing.count, "instance")));
    if (unlisted.count && !is_unsure)
        finding_add(report, "unlisted", name, saving, unlisted,
                    arena_format("the binaries have %s that the spec does not build; some other "
                                 "source instantiates the template",
                                 text_plural(unlisted.count, "instance")));
}

void specs_report(json_t *report, const Inventory *inventory, Matches matches) {
    json_t *specs = document_list(report, "specs");
    for (size_t m = 0; m < matches.count; m++) {
        const Match *match = &matches.items[m];
        json_t *spec = document_add_named(specs, match->name);
        document_set_text(spec, "kind", match->manifest->kind);
        document_set_text(spec, "mode", mode_name(match->manifest->mode));
        document_set_count(spec, "rows", match->manifest->instances.count);
        add_axes(spec, match);
        add_funnel(spec, match->manifest);
        compare_with_spec(report, inventory, matches, match);
    }
    document_rank_by_size(specs);
}
