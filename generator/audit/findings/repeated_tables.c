#include "audit/findings/finders.h"

#include "audit/read/shares.h"
#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>

typedef struct {
    const Image *image;
    size_t share;
    bool is_read;
} TableCopy;

/* A table with one name and one content, wherever it is. */
typedef struct {
    const DataTable *table;
    LIST(TableCopy) copies;
    uint64_t units; /* a hash of those that have it */
    bool is_repeated;
} Repeats;

typedef LIST(Repeats) AllRepeats;
/* Tables that are in the same sources come from one header. */
typedef LIST(const Repeats *) Cause;

static bool is_same_architecture(const Image *a, const Image *b) {
    return a->entry->architecture == b->entry->architecture && a->entry->suffix == b->entry->suffix;
}

static void add_copy(Repeats *repeats, TableCopy copy) {
    size_t count = repeats->copies.count;
    if (!count || repeats->copies.items[count - 1].image->unit != copy.image->unit)
        repeats->units += hash_bytes(&copy.image->unit, sizeof copy.image->unit);
    for (size_t i = 0; i < count && !repeats->is_repeated; i++)
        repeats->is_repeated = repeats->copies.items[i].image->unit != copy.image->unit &&
                               is_same_architecture(repeats->copies.items[i].image, copy.image);
    *LIST_ADD(repeats->copies) = copy;
}

static AllRepeats gather(const Inventory *inventory) {
    Map hashes = {0};
    AllRepeats all = {0};
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        Role role = image->piece->role;
        for (size_t t = 0; t < image->cubin.data.tables.count; t++) {
            const DataTable *table = &image->cubin.data.tables.items[t];
            if (table->is_blank ||
                (role != ROLE_LOADED && !(role == ROLE_RELOCATABLE && table->is_local)))
                continue;
            size_t place = map_intern(&hashes, arena_format("%" PRIx64, table->hash));
            if (place >= all.count)
                LIST_ADD(all)->table = table;
            add_copy(&all.items[place],
                     (TableCopy){image, image->first_share + image->cubin.kernels.count + t,
                                 table->is_read});
        }
    }
    return all;
}

/* Claims all but the first copy for each architecture among the sources that read the tables.
 * Returns the bytes in the other sources. */
static uint64_t claim(Finding *finding, const Repeats *repeats, const bool *reads) {
    uint64_t unread = 0;
    Map kept = {0};
    for (size_t i = 0; i < repeats->copies.count; i++) {
        TableCopy copy = repeats->copies.items[i];
        if (!reads[copy.image->unit])
            unread += shares_bytes(finding->inventory, copy.share);
        if (!reads[copy.image->unit] || !map_add(&kept, inventory_architecture(copy.image->entry)))
            finding_claim_share(finding, copy.share);
    }
    return unread;
}

/* `sources` has those whose kernels never read the tables, and then the others. A user can move
 * cuRAND's header, but not the definitions in it. */
static const char *advise(Strings sources, size_t idle, uint64_t idle_bytes, bool is_curand) {
    const char *cause = is_curand ? "that header" : "their definitions";
    const char *share = is_curand ? "move the kernels that use that header into one source"
                                  : "if nothing writes to them, define them in one source, and "
                                    "declare them `extern` with -rdc=true or pass their address";
    if (idle >= sources.count)
        return arena_format("no kernel reads them, so keep %s out of these sources", cause);
    if (!idle)
        return share;
    if (idle + 1 == sources.count)
        return arena_format("only %s reads them, so keep %s out of the others", sources.items[idle],
                            cause);
    return arena_format("keep %s out of the first %s listed, which never read them "
                        "(%s); for the others, %s",
                        cause, text_count(idle), document_bytes((double)idle_bytes), share);
}

static void report_cause(Findings *findings, Cause cause) {
    const Repeats *largest = cause.items[0];
    bool *reads = NEW(bool, findings->inventory->units.count);
    uint64_t size = 0, idle_bytes = 0;
    for (size_t i = 0; i < cause.count; i++) {
        const Repeats *repeats = cause.items[i];
        largest = repeats->table->size > largest->table->size ? repeats : largest;
        size += repeats->table->size;
        for (size_t c = 0; c < repeats->copies.count; c++)
            reads[repeats->copies.items[c].image->unit] |= repeats->copies.items[c].is_read;
    }
    const char *name = largest->table->name;
    Finding *finding = findings_add(
        findings, "repeated_table",
        cause.count > 1 ? arena_format("%s and %s more", name, text_count(cause.count - 1)) : name);
    for (size_t i = 0; i < cause.count; i++) {
        finding_add_item(finding, cause.items[i]->table->name);
        idle_bytes += claim(finding, cause.items[i], reads);
    }
    size_t idle = 0;
    for (int is_reader = 0; is_reader <= 1; is_reader++) {
        idle = finding->sources.keys.count;
        for (size_t c = 0; c < largest->copies.count; c++)
            if (reads[largest->copies.items[c].image->unit] == is_reader)
                finding_add_unit(finding, largest->copies.items[c].image->unit);
    }
    bool is_curand = text_starts_with_any(name, "precalc_xorwow mrg32k3a");
    finding_say(finding, "%s of tables%s, stored in each of %s; %s", document_bytes((double)size),
                is_curand ? " from curand_kernel.h" : "",
                text_plural(finding->sources.keys.count, "source"),
                advise(finding->sources.keys, idle, idle_bytes, is_curand));
}

void repeated_tables_find(Findings *findings) {
    AllRepeats all = gather(findings->inventory);
    Map keys = {0};
    Cause *causes = NEW(Cause, all.count);
    for (size_t i = 0; i < all.count; i++) {
        if (!all.items[i].is_repeated)
            continue;
        Cause *cause = &causes[map_intern(&keys, arena_format("%" PRIx64, all.items[i].units))];
        *LIST_ADD(*cause) = &all.items[i];
    }
    for (size_t i = 0; i < keys.keys.count; i++)
        report_cause(findings, causes[i]);
}
