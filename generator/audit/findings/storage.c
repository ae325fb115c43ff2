#include "audit/findings/finders.h"

#include "base/text.h"

#include <inttypes.h>

/* x86-64's code reaches its data by signed 32-bit offsets. */
#define LINK_LIMIT ((uint64_t)1 << 31)
#define LINK_WARNING (LINK_LIMIT / 4 * 3)

/* Compression is weak if zstd would save this much, and a tenth of all that is stored. */
#define LEAST_SAVING 4096

static void find_unreadable(Findings *findings) {
    const Inventory *inventory = findings->inventory;
    if (!inventory->unreadable)
        return;
    Finding *finding =
        findings_add(findings, "unreadable", text_plural(inventory->unreadable, "image"));
    finding_say(finding, "this instgen cannot read them, so their kernels are not counted");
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
        finding_add_item(finding, arena_format("%s: offset %" PRIu64 ": unreadable %s",
                                               inventory->objects.items[image->object].name,
                                               entry->stored.offset, what));
    }
}

static void find_weak_compression(Findings *findings) {
    const Inventory *inventory = findings->inventory;
    double all = 0, stored = 0, payloads = 0, unpacked = 0, sampled = 0, packed = 0;
    uint64_t of_codec[CODEC_UNKNOWN + 1] = {0};
    const char *remedy = "--compress-mode=size, from CUDA 12.8 on";
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        const FatbinEntry *entry = image->entry;
        all += image->piece->role == ROLE_DATA ? 0 : (double)entry->stored.size;
        if (!inventory_is_weak(inventory, image))
            continue;
        of_codec[entry->codec]++;
        remedy = entry->gfx ? "--offload-compress, from Clang 18 on" : remedy;
        stored += (double)entry->stored.size;
        payloads +=
            (double)(entry->size < entry->whole_size ? entry->stored.size : entry->payload.size);
        unpacked += (double)entry->size;
        sampled += (double)image->sample_bytes;
        packed += (double)image->packed_bytes;
    }
    double saving = sampled > 0 ? payloads - unpacked * packed / sampled : 0;
    if (saving < LEAST_SAVING || saving < all / 10)
        return;
    Finding *finding = findings_add(findings, "compression", "fatbin entries");
    finding_say(finding, "%s uncompressed and %s in LZ4; compile with %s",
                text_count(of_codec[CODEC_NONE]), text_count(of_codec[CODEC_LZ4]), remedy);
    Map objects = {0};
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        const char *object = inventory->objects.items[image->object].name;
        if (!inventory_is_weak(inventory, image))
            continue;
        finding_claim_image(finding, image, saving / stored);
        if (map_add(&objects, object))
            finding_add_item(finding, object);
    }
}

/* The architecture with the most bytes in a link, or NULL. */
static const char *largest_architecture(const Link *link) {
    const char *name = NULL;
    uint64_t largest = 0;
    Map names = {0};
    LIST(uint64_t) bytes = {0};
    for (size_t o = 0; o < link->objects.count; o++) {
        Pieces pieces = link->objects.items[o].pieces;
        for (size_t p = 0; p < pieces.count; p++) {
            size_t a = map_intern(&names, inventory_architecture(&pieces.items[p].entry));
            uint64_t *sum = a >= bytes.count ? LIST_ADD(bytes) : &bytes.items[a];
            *sum += pieces.items[p].entry.stored.size;
            name = *sum > largest ? names.keys.items[a] : name;
            largest = *sum > largest ? *sum : largest;
        }
    }
    return name;
}

static void check_link(Findings *findings, const Link *link) {
    if (link->loaded_bytes < LINK_WARNING)
        return;
    const Inventory *inventory = findings->inventory;
    const char *largest = largest_architecture(link);
    Finding *finding = findings_add(findings, "link_limit", link->name);
    finding_say(finding, "%s to link is %s the 2 GB link limit (%.0f%%); split the library%s%s",
                document_bytes((double)link->loaded_bytes),
                link->loaded_bytes < LINK_LIMIT ? "near" : "past",
                100.0 * (double)link->loaded_bytes / (double)LINK_LIMIT,
                largest ? ", or drop its largest architecture, " : "",
                largest ? inventory_full_name(largest) : "");
    document_set_count(finding->entry, "link_bytes", link->loaded_bytes);
    Map objects = {0};
    for (size_t o = 0; o < link->objects.count; o++)
        map_add(&objects, link->objects.items[o].name);
    for (size_t i = 0; largest && i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        if (map_find(&objects, inventory->objects.items[image->object].name) != NOT_FOUND &&
            text_equal(inventory_architecture(image->entry), largest))
            finding_claim_image(finding, image, 1);
    }
}

void storage_find(Findings *findings) {
    find_unreadable(findings);
    for (size_t i = 0; i < findings->inventory->links.count; i++)
        check_link(findings, &findings->inventory->links.items[i]);
    find_weak_compression(findings);
}
