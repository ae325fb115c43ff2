#include "audit/findings/finders.h"

#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

/* Instances that repeat the code of others, all in the same way. */
typedef struct {
    Finding *finding;
    LIST(size_t) rows; /* in a spec */
    json_t *use;       /* the labels that lead from each of those rows to its twin */
} Lead;

typedef struct {
    Findings *findings;
    Map keys;
    LIST(Lead) list;
} Leads;

/* Remembers the first number for each fingerprint. */
typedef struct {
    Map prints;
    LIST(size_t) numbers;
} Firsts;

static size_t first_with(Firsts *firsts, uint64_t print, size_t number) {
    size_t place = map_intern(&firsts->prints, arena_format("%" PRIx64, print));
    if (place == firsts->numbers.count)
        *LIST_ADD(firsts->numbers) = number;
    return firsts->numbers.items[place];
}

/* Equal for instances that have the same code on the same architectures, however many copies. */
static uint64_t fingerprint(const Inventory *inventory, const AuditInstance *instance) {
    LIST(uint64_t) seen = {0};
    uint64_t print = 0;
    for (size_t i = 0; i < instance->copies.count; i++) {
        const Copy *copy = &inventory->copies.items[instance->copies.items[i]];
        const FatbinEntry *entry = copy->image ? copy->image->entry : &(FatbinEntry){0};
        uint64_t facts[] = {copy->hash, entry->architecture, (uint64_t)entry->suffix};
        uint64_t hash = hash_bytes(facts, sizeof facts);
        size_t place = 0;
        while (place < seen.count && seen.items[place] != hash)
            place++;
        if (place == seen.count)
            print += *LIST_ADD(seen) = hash;
    }
    return print;
}

static Lead *add_lead(Leads *leads, const char *key, const char *about, const char *name,
                      const char *twin) {
    size_t place = map_intern(&leads->keys, key);
    if (place == leads->list.count)
        LIST_ADD(leads->list)->finding = findings_add(leads->findings, "identical", about);
    Lead *lead = &leads->list.items[place];
    finding_add_item(lead->finding, arena_format("%s = %s", name, twin));
    return lead;
}

static const char *test_label(const char *axis, const char *label) {
    const char *quote = strchr(label, '\'') ? "\"" : "'";
    return arena_format("%s == %s%s%s", axis, quote, label, quote);
}

/* The condition that names each of the rows by all its labels. */
static const char *list_rows(const Manifest *manifest, const Lead *lead) {
    Buffer any = {0};
    for (size_t i = 0; i < lead->rows.count; i++) {
        const char **labels = manifest->instances.items[lead->rows.items[i]].labels;
        Buffer all = {0};
        for (size_t a = 0; a < manifest->axes.count; a++)
            buffer_add_item(&all, " && ", test_label(manifest->axes.items[a].name, labels[a]));
        buffer_add_item(&any, " || ", arena_format("(%s)", buffer_text(&all)));
    }
    return buffer_text(&any);
}

/* A condition that holds for the lead's rows and for no other built row. */
static const char *describe_rows(const Manifest *manifest, const Lead *lead) {
    size_t axis_count = manifest->axes.count, covered = 0;
    Map *used = NEW(Map, axis_count);
    for (size_t i = 0; i < lead->rows.count; i++)
        for (size_t a = 0; a < axis_count; a++)
            map_add(&used[a], manifest->instances.items[lead->rows.items[i]].labels[a]);
    for (size_t row = 0; row < manifest->instances.count; row++) {
        size_t a = 0;
        while (a < axis_count &&
               map_find(&used[a], manifest->instances.items[row].labels[a]) != NOT_FOUND)
            a++;
        covered += a == axis_count;
    }
    if (covered != lead->rows.count)
        return list_rows(manifest, lead);
    Buffer all = {0};
    for (size_t a = 0; a < axis_count; a++) {
        Strings labels = used[a].keys;
        Buffer any = {0};
        for (size_t i = 0; i < labels.count; i++)
            buffer_add_item(&any, " || ",
                            test_label(manifest->axes.items[a].name, labels.items[i]));
        if (labels.count < manifest->axes.items[a].labels.count)
            buffer_add_item(&all, " && ",
                            arena_format(labels.count > 1 ? "(%s)" : "%s", buffer_text(&any)));
    }
    return buffer_text(&all);
}

static Finding *add_twin_rows(Leads *leads, const Match *match, size_t row, size_t twin) {
    const Manifest *manifest = match->manifest;
    const ManifestInstance *from = &manifest->instances.items[row],
                           *to = &manifest->instances.items[twin];
    Buffer change = {0};
    json_t *use = json_object();
    for (size_t a = 0; a < manifest->axes.count; a++) {
        if (text_equal(from->labels[a], to->labels[a]))
            continue;
        const char *axis = manifest->axes.items[a].name;
        buffer_add_item(&change, ", ", arena_format("%s=%s", axis, to->labels[a]));
        document_set_text(use, axis, to->labels[a]);
    }
    Lead *lead = add_lead(leads, buffer_text(&change), match->name, from->name, to->name);
    lead->use = use;
    *LIST_ADD(lead->rows) = row;
    return lead->finding;
}

static void find_in_spec(Findings *findings, const Match *match, const bool *is_stub) {
    const Inventory *inventory = findings->inventory;
    const Manifest *manifest = match->manifest;
    uint64_t *prints = NEW(uint64_t, manifest->instances.count);
    for (size_t i = 0; i < inventory->instances.count; i++) {
        const AuditInstance *instance = &inventory->instances.items[i];
        const char *member = instance->name.group; /* which matters to a class */
        if (match->row_of[i] < ROW_UNLISTED && !is_stub[i])
            prints[match->row_of[i]] +=
                fingerprint(inventory, instance) * (hash_bytes(member, strlen(member)) | 1);
    }
    Firsts firsts = {0};
    Leads leads = {.findings = findings};
    Finding **of_row = NEW(Finding *, manifest->instances.count);
    for (size_t row = 0; row < manifest->instances.count; row++) {
        size_t twin = prints[row] ? first_with(&firsts, prints[row], row) : row;
        if (twin != row)
            of_row[row] = add_twin_rows(&leads, match, row, twin);
    }
    for (size_t i = 0; i < inventory->instances.count; i++)
        if (match->row_of[i] < ROW_UNLISTED && of_row[match->row_of[i]])
            finding_claim_instance(of_row[match->row_of[i]], i, match->is_elsewhere);
    for (size_t i = 0; i < leads.list.count; i++) {
        const Lead *lead = &leads.list.items[i];
        const char *change = leads.keys.keys.items[i];
        finding_say(lead->finding, "%s would have the same code with %s; a lead, not a proof",
                    text_plural(lead->rows.count, "row"), change);
        json_t *rule = json_object();
        document_set_text(rule, "name", arena_format("same-as-%s", text_to_word(change)));
        document_set_text(rule, "when", describe_rows(manifest, lead));
        json_object_set_new(rule, "use", lead->use);
        json_object_set_new(lead->finding->entry, "rule", rule);
    }
}

/* How an instance differs from its twin, and what would make them one. */
static const char *difference(const AuditInstance *instance, const AuditInstance *twin) {
    Strings a = instance->name.arguments, b = twin->name.arguments;
    Buffer positions = {0};
    bool has_lambda = false;
    if (instance->family != twin->family)
        return arena_format("belong to %s; launch those instead", twin->name.group);
    for (size_t i = 0; i < a.count || i < b.count; i++)
        if (i >= a.count || i >= b.count || !text_equal(a.items[i], b.items[i])) {
            buffer_add_item(&positions, " and ", arena_format("%zu", i + 1));
            has_lambda |= i < a.count && strstr(a.items[i], "{lambda");
        }
    if (!positions.length)
        return "differ only in their parameters; launch one overload for both";
    return arena_format("differ only in argument %s; %s", positions.text,
                        has_lambda ? "use one named functor for the equal lambdas"
                                   : "launch one instance for both, with a cast if types differ");
}

void identical_find(Findings *findings, Matches matches, const bool *is_stub) {
    const Inventory *inventory = findings->inventory;
    for (size_t m = 0; m < matches.count; m++)
        find_in_spec(findings, &matches.items[m], is_stub);
    Firsts firsts = {0};
    Leads leads = {.findings = findings};
    for (size_t i = 0; i < inventory->instances.count; i++) {
        const AuditInstance *instance = &inventory->instances.items[i];
        /* The toolkit's libraries choose their own kernels' arguments. */
        if (!instance->cost.kernels || is_stub[i] || match_is_row(matches, i) ||
            name_is_toolkit(instance->name.group))
            continue;
        const AuditInstance *twin =
            &inventory->instances.items[first_with(&firsts, fingerprint(inventory, instance), i)];
        if (twin == instance)
            continue;
        const char *key = arena_format("%zu:%s", instance->family, difference(instance, twin));
        finding_claim_instance(
            add_lead(&leads, key, instance->name.group, instance->name.full, twin->name.full)
                ->finding,
            i, NULL);
    }
    for (size_t i = 0; i < leads.list.count; i++) {
        Finding *finding = leads.list.items[i].finding;
        finding_say(
            finding, "%s with the same code as others that %s (a lead, not a proof)",
            text_plural(json_array_size(json_object_get(finding->entry, "items")), "instance"),
            strchr(leads.keys.keys.items[i], ':') + 1);
    }
}
