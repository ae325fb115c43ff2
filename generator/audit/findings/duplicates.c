#include "audit/findings/finders.h"

#include "audit/read/instances.h"
#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>

/* The earlier copy that makes this one needless, or NULL. */
static const Copy *find_original(const Inventory *inventory, const AuditInstance *instance,
                                 size_t i) {
    const Copy *copy = instances_copy(inventory, instance, i);
    for (size_t earlier = 0; earlier < i; earlier++) {
        const Copy *other = instances_copy(inventory, instance, earlier);
        const FatbinEntry *a = copy->image->entry, *b = other->image->entry;
        if (a != b && a->architecture == b->architecture && a->suffix == b->suffix &&
            (!instance->name.is_local || other->hash == copy->hash))
            return other;
    }
    return NULL;
}

static const char *advice_for(const Name *name) {
    if (name_is_toolkit(name->group))
        return "make each such call of the library from one source, in a function that the others "
               "call";
    if (!name->arguments.count)
        return "move it from its header to one source, with a function that launches it";
    return "launch each from a function template that only one source instantiates, and declare "
           "that `extern template`";
}

/* A needless copy. */
typedef struct {
    const Copy *copy, *original;
} Repeat;

typedef LIST(Repeat) Repeats;

static Repeats repeats_of(const Inventory *inventory, const Family *family) {
    Repeats repeats = {0};
    for (size_t n = 0; n < family->instances.count; n++) {
        const AuditInstance *instance = &inventory->instances.items[family->instances.items[n]];
        for (size_t i = 1; i < instance->copies.count; i++) {
            const Copy *original = find_original(inventory, instance, i);
            if (original)
                *LIST_ADD(repeats) = (Repeat){instances_copy(inventory, instance, i), original};
        }
    }
    return repeats;
}

/* Templates of one namespace that are repeated in the same sources have one cause, as the kernels
 * of one of CUB's algorithms do. `marks` has a number for each unit, which is not yet `mark`. */
static const char *cause_of(const Family *family, Repeats repeats, size_t *marks, size_t mark) {
    uint64_t units = 0;
    for (size_t i = 0; i < 2 * repeats.count; i++) {
        size_t unit =
            (i % 2 ? repeats.items[i / 2].copy : repeats.items[i / 2].original)->image->unit;
        units += marks[unit] == mark ? 0 : hash_bytes(&unit, sizeof unit);
        marks[unit] = mark;
    }
    const char *colon = strrchr(family->name, ':');
    return arena_format("%" PRIx64 " %.*s", units, colon ? (int)(colon - family->name) : 0,
                        family->name);
}

static void report_cause(Findings *findings, Repeats repeats, Cost *total) {
    const Inventory *inventory = findings->inventory;
    const AuditInstance *first = &inventory->instances.items[repeats.items[0].copy->instance],
                        *last = NULL;
    Finding *finding = findings_add(findings, "duplicate", first->name.full);
    size_t instances = 0, families = 0;
    for (size_t i = 0; i < repeats.count; i++) {
        const AuditInstance *instance =
            &inventory->instances.items[repeats.items[i].copy->instance];
        if (instance != last)
            document_append(finding->entry, "names", instance->name.full);
        instances += instance != last;
        families += !last || instance->family != last->family;
        last = instance;
        finding_add_unit(finding, repeats.items[i].original->image->unit);
        finding_claim_copy(finding, repeats.items[i].copy);
        cost_add(total, repeats.items[i].copy->cost);
    }
    if (instances > 1)
        document_set_text(finding->entry, "name",
                          families > 1 ? arena_format("%s and %s more", first->name.group,
                                                      text_count(families - 1))
                                       : first->name.group);
    for (size_t i = 0; i < finding->sources.keys.count; i++)
        finding_add_item(finding, finding->sources.keys.items[i]);
    finding_say(finding, "%s compiled more than once, in %s; %s",
                instances == 1 ? "it is" : arena_format("%s instances are", text_count(instances)),
                text_plural(finding->sources.keys.count, "source"), advice_for(&first->name));
}

void duplicates_find(Findings *findings, json_t *totals) {
    const Inventory *inventory = findings->inventory;
    Map keys = {0};
    Repeats *causes = NEW(Repeats, inventory->families.count);
    size_t *marks = NEW(size_t, inventory->units.count);
    for (size_t f = 0; f < inventory->families.count; f++) {
        const Family *family = &inventory->families.items[f];
        /* CUB puts this kernel into every source that includes it, and nothing keeps it out. */
        bool is_forced =
            name_is_toolkit(family->name) && text_ends_with(family->name, "::EmptyKernel");
        Repeats repeats =
            family->is_host || is_forced ? (Repeats){0} : repeats_of(inventory, family);
        Repeats *cause = repeats.count
                             ? &causes[map_intern(&keys, cause_of(family, repeats, marks, f + 1))]
                             : NULL;
        for (size_t i = 0; i < repeats.count; i++)
            *LIST_ADD(*cause) = repeats.items[i];
    }
    Cost total = {0};
    for (size_t i = 0; i < keys.keys.count; i++)
        report_cause(findings, causes[i], &total);
    document_set_count(totals, "duplicates", total.kernels);
    document_set_count(totals, "duplicate_bytes", total.stored_bytes);
}
