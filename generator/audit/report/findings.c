#include "audit/report/findings.h"

#include "base/text.h"

#include <inttypes.h>

/* x86-64's code reaches its data by signed 32-bit offsets. */
#define LINK_LIMIT ((uint64_t)1 << 31)
#define LINK_WARNING (LINK_LIMIT / 4 * 3)

/* Compression is weak if zstd would save this much, and a tenth of all that is stored. */
#define LEAST_SAVING 4096

json_t *finding_add(json_t *report, const char *kind, const char *name, Cost saving, Strings items,
                    const char *message) {
    json_t *finding = document_add_named(document_list(report, "findings"), name);
    document_set_text(finding, "kind", kind);
    document_set_text(finding, "message", message);
    document_set_count(finding, "saving_kernels", saving.kernels);
    document_set_count(finding, "saving_code_bytes", saving.code_bytes);
    document_set_count(finding, "saving_bytes", saving.stored_bytes);
    document_list(finding, "items");
    for (size_t i = 0; i < items.count; i++)
        document_append(finding, "items", items.items[i]);
    return finding;
}

static const Copy *copy_at(const Inventory *inventory, const AuditInstance *instance, size_t i) {
    return &inventory->copies.items[instance->copies.items[i]];
}

/* A linked file no longer names its objects, but has a fatbin for each. */
static const char *place_of(const Inventory *inventory, const Copy *copy) {
    const Object *object = &inventory->objects.items[copy->object];
    if (!object->pieces.items[object->pieces.count - 1].entry.container)
        return object->name;
    return arena_format("%s (fatbin %zu)", object->name, copy->image->entry->container + 1);
}

/* The earlier copy that makes this one needless, or NULL. */
static const Copy *find_original(const Inventory *inventory, const AuditInstance *instance,
                                 size_t i) {
    const Copy *copy = copy_at(inventory, instance, i);
    for (size_t earlier = 0; earlier < i; earlier++) {
        const Copy *other = copy_at(inventory, instance, earlier);
        const FatbinEntry *a = copy->image->entry, *b = other->image->entry;
        if (a != b && a->architecture == b->architecture && a->suffix == b->suffix &&
            (!instance->name.is_local || other->hash == copy->hash))
            return other;
    }
    return NULL;
}

void findings_duplicates(json_t *report, const Inventory *inventory) {
    Cost total = {0};
    for (size_t n = 0; n < inventory->instances.count; n++) {
        const AuditInstance *instance = &inventory->instances.items[n];
        if (inventory->families.items[instance->family].is_host)
            continue;
        Cost waste = {0};
        Map places = {0};
        for (size_t i = 1; i < instance->copies.count; i++) {
            const Copy *original = find_original(inventory, instance, i);
            if (!original)
                continue;
            map_add(&places, place_of(inventory, original));
            map_add(&places, place_of(inventory, copy_at(inventory, instance, i)));
            cost_add(&waste, copy_at(inventory, instance, i)->cost);
        }
        cost_add(&total, waste);
        if (waste.kernels)
            finding_add(report, "duplicate", instance->name.full, waste, places.keys,
                        arena_format("compiled into %s; instantiate it in one",
                                     text_plural(places.keys.count, "object")));
    }
    document_set_count(json_object_get(report, "totals"), "duplicates", total.kernels);
    document_set_count(json_object_get(report, "totals"), "duplicate_bytes", total.stored_bytes);
}

static void find_stubs(json_t *report, const Inventory *inventory, const Family *family,
                       bool *is_stub) {

    Cost saving = {0};
    Strings items = {0};
    for (size_t n = 0; n < family->instances.count; n++) {
        const AuditInstance *instance = &inventory->instances.items[family->instances.items[n]];
        Map architectures = {0};
        bool always = true;
        for (size_t i = 0; i < instance->copies.count; i++) {
            const Copy *copy = copy_at(inventory, instance, i);
            always &= copy->is_stub;
            if (copy->is_stub) {
                map_add(&architectures,
                        arena_format("sm_%s", inventory_architecture(copy->image->entry)));
                cost_add(&saving, copy->cost);
            }
        }
        is_stub[family->instances.items[n]] = always;
        if (architectures.keys.count)
            *LIST_ADD(items) = always ? instance->name.full
                                      : arena_format("%s on %s", instance->name.full,
                                                     text_join(architectures.keys, ", "));
    }
    if (items.count)
        finding_add(
            report, "stub", family->name, saving, items,
            arena_format("%s; a `require` or `architectures` rule leaves out what cannot run",
                         text_plural(saving.kernels, "near-empty kernel")));
}

const bool *findings_stubs(json_t *report, const Inventory *inventory) {
    bool *is_stub = NEW(bool, inventory->instances.count);
    for (size_t f = 0; f < inventory->families.count; f++)
        if (!inventory->families.items[f].is_host)
            find_stubs(report, inventory, &inventory->families.items[f], is_stub);
    return is_stub;
}

static void find_unreadable(json_t *report, const Inventory *inventory) {
    Strings items = {0};
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        if (!image->is_unreadable)
            continue;
        const FatbinEntry *entry = image->entry;
        const char *what =
            entry->kind == FATBIN_UNKNOWN
                ? arena_format("entry of the unknown kind 0x%" PRIx32, entry->stored_kind)
                : arena_format("cubin for sm_%s, in an unknown compression (flags 0x%" PRIx64 ")",
                               inventory_architecture(entry), entry->flags);
        *LIST_ADD(items) =
            arena_format("%s: offset %" PRIu64 ": unreadable %s",
                         inventory->objects.items[image->object].name, entry->stored.offset, what);
    }
    if (items.count)
        finding_add(report, "unreadable", text_plural(items.count, "image"), (Cost){0}, items,
                    "this instgen cannot read them, so their kernels are not counted");
}

static void find_weak_compression(json_t *report, const Inventory *inventory) {
    double all = 0, stored = 0, unpacked = 0, sampled = 0, packed = 0;
    uint64_t of_codec[CODEC_UNKNOWN + 1] = {0};
    Map objects = {0};
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        const Object *object = &inventory->objects.items[image->object];
        all += (double)image->entry->stored.size;
        if (!inventory_is_weak(inventory, image))
            continue;
        of_codec[image->entry->codec]++;
        map_add(&objects, object->name);
        stored += (double)image->entry->payload.size;
        unpacked += (double)image->entry->size;
        sampled += (double)image->sample_bytes;
        packed += (double)image->packed_bytes;
    }
    double saving = sampled > 0 ? stored - unpacked * packed / sampled : 0;
    if (saving >= LEAST_SAVING && saving >= all / 10)
        finding_add(report, "compression", "fatbin entries",
                    (Cost){.stored_bytes = (uint64_t)saving}, objects.keys,
                    arena_format("%s uncompressed and %s in LZ4; compile with --compress-mode=size "
                                 "(the saving is estimated from a sample)",
                                 text_count(of_codec[CODEC_NONE]),
                                 text_count(of_codec[CODEC_LZ4])));
}

/* The architecture with the most bytes in a link. */
static const char *largest_architecture(const Link *link, uint64_t *largest) {
    const char *name = NULL;
    Map names = {0};
    LIST(uint64_t) bytes = {0};
    for (size_t o = 0; o < link->objects.count; o++) {
        Pieces pieces = link->objects.items[o].pieces;
        for (size_t p = 0; p < pieces.count; p++) {
            size_t a = map_intern(&names, inventory_architecture(&pieces.items[p].entry));
            uint64_t *sum = a >= bytes.count ? LIST_ADD(bytes) : &bytes.items[a];
            *sum += pieces.items[p].entry.stored.size;
            name = *sum > *largest ? names.keys.items[a] : name;
            *largest = *sum > *largest ? *sum : *largest;
        }
    }
    return name;
}

static void check_link(json_t *report, const Link *link) {
    if (link->loaded_bytes < LINK_WARNING)
        return;
    Cost saving = {0};
    const char *largest = largest_architecture(link, &saving.stored_bytes);
    json_t *finding = finding_add(
        report, "link_limit", link->name, saving, (Strings){0},
        arena_format("%s to link is %s the 2 GB link limit (%.0f%%); split the library%s%s",
                     document_bytes((double)link->loaded_bytes),
                     link->loaded_bytes < LINK_LIMIT ? "near" : "past",
                     100.0 * (double)link->loaded_bytes / (double)LINK_LIMIT,
                     largest ? ", or drop its largest architecture, sm_" : "",
                     largest ? largest : ""));
    document_set_count(finding, "link_bytes", link->loaded_bytes);
}

void findings_storage(json_t *report, const Inventory *inventory) {
    find_unreadable(report, inventory);
    for (size_t i = 0; i < inventory->links.count; i++)
        check_link(report, &inventory->links.items[i]);
    find_weak_compression(report, inventory);
}
