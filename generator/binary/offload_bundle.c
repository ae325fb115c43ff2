#include "binary/offload_bundle.h"

#include "base/hash.h"
#include "base/text.h"

#include <elf.h>

#define COMPRESSED_MAGIC "CCOB"

bool offload_bundle_is(Region region) {
    return region_starts_with(region, OFFLOAD_BUNDLE_MAGIC) ||
           region_starts_with(region, COMPRESSED_MAGIC);
}

static FatbinKind kind_of(Region content) {
    if (region_starts_with(content, ELFMAG))
        return FATBIN_CUBIN;
    return region_starts_with(content, "BC\xC0\xDE") ? FATBIN_LTO : FATBIN_UNKNOWN;
}

FatbinEntry offload_bundle_entry(const char *name, Region content) {
    const char *gfx = strstr(name, "-gfx");
    gfx = gfx ? arena_copy(gfx + 1, strspn(gfx + 1, "abcdefghijklmnopqrstuvwxyz0123456789:+-"))
              : NULL;
    return (FatbinEntry){.kind = gfx ? kind_of(content) : FATBIN_UNKNOWN,
                         .architecture =
                             gfx ? (uint32_t)hash_bytes(gfx, strlen(gfx)) | 1U << 31 : 0,
                         .gfx = gfx,
                         .size = content.size,
                         .whole_size = content.size,
                         .stored = content,
                         .payload = content};
}

/* Adds the entries of the plain bundle that starts the region, with their places in it as `start`.
 * Returns the bundle's size. */
static uint64_t read_table(Region region, FatbinEntries *entries) {
    enum { OFFSET_AT = 0, SIZE_AT = 8, NAME_SIZE_AT = 16, NAME_AT = 24 };
    if (!region_starts_with(region, OFFLOAD_BUNDLE_MAGIC))
        region_fail(region, 0, "damaged: an offload bundle should start here");
    uint64_t count = region_number(region, strlen(OFFLOAD_BUNDLE_MAGIC), 8);
    uint64_t at = strlen(OFFLOAD_BUNDLE_MAGIC) + 8, end = 0;
    for (uint64_t i = 0; i < count; i++) {
        Region name =
            region_slice(region, at + NAME_AT, region_number(region, at + NAME_SIZE_AT, 8),
                         "the name of a bundle's entry");
        uint64_t start = region_number(region, at + OFFSET_AT, 8);
        Region content =
            region_slice(region, start, region_number(region, at + SIZE_AT, 8), "a bundle's entry");
        at += NAME_AT + name.size;
        end = start + content.size > end ? start + content.size : end;
        if (!content.size || region_starts_with(name, "host-"))
            continue;
        FatbinEntry *entry = LIST_ADD(*entries);
        *entry = offload_bundle_entry(arena_copy((const char *)name.bytes, name.size), content);
        entry->start = start;
    }
    return at > end ? at : end;
}

/* The compressed bundle that starts the region, as one entry. */
static FatbinEntry read_compressed(Region region) {
    enum { VERSION_AT = 4, METHOD_AT = 6, SIZES_AT = 8, HASH_SIZE = 8, METHOD_ZSTD = 1 };
    uint64_t version = region_number(region, VERSION_AT, 2);
    FatbinEntry whole = {.kind = FATBIN_UNKNOWN, .codec = CODEC_UNKNOWN, .stored = region};
    if (version != 2 && version != 3) /* nothing tells where it ends */
        return whole;
    size_t width = version == 2 ? 4 : 8, header = SIZES_AT + (2 * width) + HASH_SIZE;
    whole.stored = region_slice(region, 0, region_number(region, SIZES_AT, width), "a bundle");
    whole.payload =
        region_slice(whole.stored, header, whole.stored.size - header, "a bundle's data");
    whole.size = whole.whole_size = region_number(region, SIZES_AT + width, width);
    if (whole.size > FATBIN_LARGEST_ENTRY)
        region_fail(region, 0, "damaged, or past the limit of 1 GiB for one bundle");
    if (region_number(region, METHOD_AT, 2) == METHOD_ZSTD)
        whole.codec = CODEC_ZSTD;
    return whole;
}

/* Returns the bundle as stored. */
static Region add_bundle(Region region, FatbinEntries *entries, Buffer *scratch) {
    size_t first = entries->count;
    FatbinEntry whole = {.codec = CODEC_NONE};
    if (!region_starts_with(region, COMPRESSED_MAGIC)) {
        whole.stored = whole.payload =
            region_slice(region, 0, read_table(region, entries), "a bundle");
    } else if ((whole = read_compressed(region)).codec == CODEC_UNKNOWN) {
        *LIST_ADD(*entries) = whole;
        return whole.stored;
    } else {
        read_table(fatbin_unpack(&whole, scratch), entries);
    }
    double total = 0, done = 0;
    for (size_t i = first; i < entries->count; i++)
        total += (double)entries->items[i].size;
    for (uint64_t i = first, given = 0; i < entries->count; i++) {
        FatbinEntry *entry = &entries->items[i];
        done += (double)entry->size;
        uint64_t end = (uint64_t)(done / total * (double)whole.stored.size);
        entry->stored = region_slice(whole.stored, given, end - given, "a bundle's entry");
        given = end;
        entry->codec = whole.codec;
        if (whole.codec == CODEC_NONE) {
            entry->start = 0;
        } else {
            entry->payload = whole.payload;
            entry->whole_size = whole.whole_size;
        }
    }
    return whole.stored;
}

FatbinEntries offload_bundle_entries(Region region) {
    FatbinEntries entries = {0};
    Buffer scratch = {0};
    for (size_t at = 0, container = 0; at < region.size; container++) {
        size_t first = entries.count;
        at += add_bundle(region_slice(region, at, region.size - at, "a bundle"), &entries, &scratch)
                  .size;
        for (size_t i = first; i < entries.count; i++)
            entries.items[i].container = container;
        while (at < region.size && !region.bytes[at]) /* the linker aligns each to a page */
            at++;
    }
    return entries;
}
