#include "diff/diff.h"

#include "base/text.h"
#include "emit/unit_flags.h"
#include "spec/row.h"

/* What pairs a row of one version with a row of the other. */
enum { BY_KEY = 1, BY_INSTANCE = 2 };

/* A version's built rows. */
typedef struct {
    const Version *version;
    const char **keys; /* the same whatever the order of the axes */
    double *seconds;
    size_t *partners; /* in the other version, or NOT_FOUND */
    size_t count;
} Side;

const char *diff_change_name(Change change) {
    static const char *const names[] = {"added", "dropped", "changed", "relabelled"};
    return names[change];
}

static Strings pairs_of(const Manifest *manifest, const ManifestInstance *instance) {
    Strings pairs = {0};
    for (size_t a = 0; a < manifest->axes.count; a++)
        *LIST_ADD(pairs) = arena_format("%s=%s", manifest->axes.items[a].name, instance->labels[a]);
    return pairs;
}

const char *diff_row_name(const Manifest *manifest, const ManifestInstance *instance) {
    return text_join(pairs_of(manifest, instance), ", ");
}

static Side side_of(const Version *version) {
    const Manifest *manifest = version->manifest;
    const Plan *plan = version->prices->plan;
    size_t count = manifest->instances.count, index = 0;
    Side side = {version, NEW(const char *, count), NEW(double, count), NEW(size_t, count), count};
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        if (plan->instances.items[i].unit == NONE)
            continue;
        Strings pairs = pairs_of(manifest, &manifest->instances.items[index]);
        text_sort(pairs);
        side.keys[index] = text_join(pairs, "\n");
        side.seconds[index] = prices_row(version->prices, i).seconds;
        side.partners[index++] = NOT_FOUND;
    }
    return side;
}

static const ManifestInstance *instance_at(const Side *side, size_t index) {
    return &side->version->manifest->instances.items[index];
}

static const char *pairing_text(const Side *side, size_t index, int by) {
    return arena_format("%s\t%s", by & BY_KEY ? side->keys[index] : "",
                        by & BY_INSTANCE ? instance_at(side, index)->name : "");
}

/* Pairs the rows that are still single and agree in `by`. */
static void pair_rows(Side *before, Side *after, int by) {
    Map texts = {0};
    size_t *firsts = NEW(size_t, before->count), *others = NEW(size_t, before->count);
    for (size_t i = before->count; i-- > 0;) {
        if (before->partners[i] != NOT_FOUND)
            continue;
        size_t known = texts.keys.count, text = map_intern(&texts, pairing_text(before, i, by));
        others[i] = text < known ? firsts[text] : NOT_FOUND;
        firsts[text] = i;
    }
    for (size_t i = 0; i < after->count; i++) {
        size_t text = after->partners[i] == NOT_FOUND ? map_find(&texts, pairing_text(after, i, by))
                                                      : NOT_FOUND;
        if (text == NOT_FOUND || firsts[text] == NOT_FOUND)
            continue;
        after->partners[i] = firsts[text];
        before->partners[firsts[text]] = i;
        firsts[text] = others[firsts[text]];
    }
}

static void add_difference(Buffer *note, const char *what, const char *before, const char *after) {
    if (!text_equal(before, after))
        buffer_add_item(note, "; ",
                        arena_format("%s %s, was %s", what, *after ? after : "none",
                                     *before ? before : "none"));
}

/* How two units are compiled differently; empty if they are not. */
static const char *compare_contexts(const Diff *diff, size_t before, size_t after) {
    const ManifestUnit *a = &diff->before.manifest->units.items[before];
    const ManifestUnit *b = &diff->after.manifest->units.items[after];
    Buffer note = {0};
    add_difference(&note, "headers", text_join(a->headers, " "), text_join(b->headers, " "));
    add_difference(&note, "flags", text_join(unit_flags_of_rules(a->flags), " "),
                   text_join(unit_flags_of_rules(b->flags), " "));
    add_difference(&note, "architectures", text_join(a->architectures, " "),
                   text_join(b->architectures, " "));
    add_difference(&note, "mode", mode_name(diff->before.manifest->mode),
                   mode_name(diff->after.manifest->mode));
    return buffer_text(&note);
}

/* A row's state and reason in the other version's plan, after `verb`: "now invalid: ..."; empty if
 * it has no such row. */
static const char *fate(const Plan *plan, const char *verb, const Side *side, size_t index) {
    const Manifest *manifest = side->version->manifest;
    if (!plan || plan->spec->axis_count != manifest->axes.count)
        return "";
    Row row = {{0}};
    for (size_t i = 0; i < manifest->axes.count; i++) {
        uint32_t a = axis_find(plan->spec, manifest->axes.items[i].name);
        if (a == NONE)
            return "";
        row.at[a] = axis_find_value(&plan->spec->axes[a], instance_at(side, index)->labels[i]);
        if (row.at[a] == NONE)
            return "";
    }
    uint32_t number = row_number(plan->spec, &row);
    const char *why = plan_why(plan, number);
    return arena_format("%s %s%s%s", verb, plan_state_name(plan_outcome(plan, number).state),
                        *why ? ": " : "", why);
}

static void compare_pair(Diff *diff, const Side *before, const Side *after, size_t index) {
    size_t partner = after->partners[index];
    const ManifestInstance *a = instance_at(before, partner), *b = instance_at(after, index);
    RowChange change = {a, b, after->seconds[index] - before->seconds[partner],
                        compare_contexts(diff, a->unit, b->unit)};
    if (!text_equal(a->name, b->name))
        change.note =
            arena_format("%s, was %s%s%s", b->name, a->name, *change.note ? "; " : "", change.note);
    if (*change.note) {
        *LIST_ADD(diff->rows[CHANGE_CHANGED]) = change;
    } else if (!text_equal(before->keys[partner], after->keys[index])) {
        change.note = arena_format("was %s", diff_row_name(diff->before.manifest, a));
        *LIST_ADD(diff->rows[CHANGE_RELABELLED]) = change;
    }
}

static void compare_rows(Diff *diff, Side *before, Side *after) {
    pair_rows(before, after, BY_KEY | BY_INSTANCE);
    pair_rows(before, after, BY_INSTANCE);
    pair_rows(before, after, BY_KEY);
    for (size_t i = 0; i < after->count; i++) {
        if (after->partners[i] != NOT_FOUND)
            compare_pair(diff, before, after, i);
        else
            *LIST_ADD(diff->rows[CHANGE_ADDED]) =
                (RowChange){NULL, instance_at(after, i), after->seconds[i],
                            fate(diff->before.full, "was", after, i)};
    }
    for (size_t i = 0; i < before->count; i++)
        if (before->partners[i] == NOT_FOUND)
            *LIST_ADD(diff->rows[CHANGE_DROPPED]) =
                (RowChange){instance_at(before, i), NULL, -before->seconds[i],
                            fate(diff->after.full, "now", before, i)};
}

/* Per unit, a text that changes when its rows do. A unit names its rows in comments. */
static Buffer *unit_contents(const Manifest *manifest) {
    Buffer *contents = NEW(Buffer, manifest->units.count);
    for (size_t i = 0; i < manifest->instances.count; i++) {
        const ManifestInstance *instance = &manifest->instances.items[i];
        buffer_add_item(&contents[instance->unit], "\n", instance->name);
        buffer_add_item(&contents[instance->unit], "\t", diff_row_name(manifest, instance));
    }
    return contents;
}

static void compare_units(Diff *diff, BuildLimits limits) {
    const Manifest *a = diff->before.manifest, *b = diff->after.manifest;
    const Unit *old = diff->before.prices->plan->units.items;
    const Unit *new = diff->after.prices->plan->units.items;
    const Buffer *old_contents = unit_contents(a), *new_contents = unit_contents(b);
    Map files = {0};
    for (size_t u = 0; u < a->units.count; u++)
        map_add(&files, a->units.items[u].file);
    bool *kept = NEW(bool, a->units.count);
    Load *loads = NEW(Load, b->units.count);
    for (size_t u = 0; u < b->units.count; u++) {
        size_t was = map_find(&files, b->units.items[u].file);
        bool is_new = was == NOT_FOUND;
        if (!is_new)
            kept[was] = true;
        loads[u].seconds = -1;
        if (!is_new && !*compare_contexts(diff, was, u) &&
            text_equal(buffer_text(&old_contents[was]), buffer_text(&new_contents[u])))
            continue;
        loads[u] = prices_unit(diff->after.prices, &new[u]);
        *LIST_ADD(diff->units) = (UnitChange){
            b->units.items[u].file, is_new ? CHANGE_ADDED : CHANGE_CHANGED,
            is_new ? 0 : old[was].instances.count, new[u].instances.count, loads[u].seconds};
    }
    for (size_t u = 0; u < a->units.count; u++)
        if (!kept[u])
            *LIST_ADD(diff->units) =
                (UnitChange){a->units.items[u].file, CHANGE_DROPPED, old[u].instances.count, 0, 0};
    diff->rebuild = forecast_loads(diff->after.prices, limits, loads, b->units.count);
}

static int64_t count_of(ManifestCounts counts, const char *name) {
    for (size_t i = 0; i < counts.count; i++)
        if (text_equal(counts.items[i].name, name))
            return counts.items[i].rows < 0 ? 0 : counts.items[i].rows;
    return -1;
}

static CountChanges compare_counts(ManifestCounts before, ManifestCounts after, bool all) {
    CountChanges changes = {0};
    for (const ManifestCount *count = after.items; count < after.items + after.count; count++)
        if (all || count_of(before, count->name) != count->rows)
            *LIST_ADD(changes) =
                (CountChange){count->name, count_of(before, count->name), count->rows};
    for (const ManifestCount *count = before.items; count < before.items + before.count; count++)
        if (count_of(after, count->name) < 0)
            *LIST_ADD(changes) = (CountChange){count->name, count_of(before, count->name), -1};
    return changes;
}

/* The labels of an axis; none if the manifest does not have it. */
static Strings labels_of(const Manifest *manifest, const char *axis) {
    for (size_t a = 0; a < manifest->axes.count; a++)
        if (text_equal(manifest->axes.items[a].name, axis))
            return manifest->axes.items[a].labels;
    return (Strings){0};
}

static Strings without(Strings labels, Strings others) {
    Map seen = {0};
    Strings left = {0};
    for (size_t i = 0; i < others.count; i++)
        map_add(&seen, others.items[i]);
    for (size_t i = 0; i < labels.count; i++)
        if (map_find(&seen, labels.items[i]) == NOT_FOUND)
            *LIST_ADD(left) = labels.items[i];
    return left;
}

static void compare_axes(Diff *diff) {
    const Manifest *a = diff->before.manifest, *b = diff->after.manifest;
    for (const ManifestAxis *axis = b->axes.items; axis < b->axes.items + b->axes.count; axis++) {
        Strings old = labels_of(a, axis->name);
        AxisChange change = {axis->name, old.count ? CHANGE_CHANGED : CHANGE_ADDED,
                             without(axis->labels, old), without(old, axis->labels)};
        if (change.added.count || change.dropped.count)
            *LIST_ADD(diff->axes) = change;
    }
    for (const ManifestAxis *axis = a->axes.items; axis < a->axes.items + a->axes.count; axis++)
        if (!labels_of(b, axis->name).count)
            *LIST_ADD(diff->axes) = (AxisChange){axis->name, CHANGE_DROPPED, {0}, axis->labels};
}

Diff diff_versions(Version before, Version after, BuildLimits limits) {
    Diff diff = {.before = before,
                 .after = after,
                 .counts = compare_counts(before.manifest->counts, after.manifest->counts, true),
                 .rules = compare_counts(before.manifest->rules, after.manifest->rules, false),
                 .clean_before = forecast_plan(before.prices, limits),
                 .clean_after = forecast_plan(after.prices, limits)};
    Side old = side_of(&before), new = side_of(&after);
    compare_axes(&diff);
    compare_rows(&diff, &old, &new);
    compare_units(&diff, limits);
    if (diff_is_empty(&diff))
        diff.rebuild = (Forecast){0};
    return diff;
}

bool diff_is_empty(const Diff *diff) {
    size_t changes = diff->rules.count + diff->axes.count + diff->units.count;
    for (size_t i = 0; i < diff->counts.count; i++)
        changes += diff->counts.items[i].before != diff->counts.items[i].after;
    for (Change change = 0; change < CHANGES; change++)
        changes += diff->rows[change].count;
    return !changes;
}
