#include "binary/fatbin.h"

#include "base/text.h"
#include "binary/dynamic.h"

#include <inttypes.h>
#include <string.h>

#define MAGIC "\x50\xED\x55\xBA"
#define STRIDE ((size_t)8 << 20)

/* Offsets in a container's header, and its least size. */
enum { CONTAINER_HEADER_SIZE = 6, CONTAINER_ENTRIES_SIZE = 8, CONTAINER_HEADER = 16 };

/* Offsets in an entry's header, and its least size. */
enum {
    ENTRY_KIND = 0,
    ENTRY_HEADER_SIZE = 4,
    ENTRY_PADDED_SIZE = 8,
    ENTRY_COMPRESSED_SIZE = 16,
    ENTRY_NOTE = 20, /* the place of a note's offset and size */
    ENTRY_ARCHITECTURE = 28,
    ENTRY_SOURCE = 32, /* an offset and a size */
    ENTRY_FLAGS = 40,
    ENTRY_KEY = 48, /* not 0 in some of NVIDIA's libraries, whose payloads no codec then reads */
    ENTRY_UNCOMPRESSED_SIZE = 56,
    ENTRY_HEADER = 64
};

/* The header of a concatenation goes on with a count, a size, and a header for each member, which
 * has its start where others have their own size. */
enum { CONCATENATION = 0x100, MEMBER_COUNT = 64, FIRST_MEMBER = 72, MEMBER_START = 4 };

enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SUFFIX_A = 0x100000, FLAG_SUFFIX_F = 0x200000 };

bool fatbin_is(Region region) {
    return region_starts_with(region, MAGIC);
}

static FatbinKind kind_of(uint64_t stored) {
    enum { PTX = 1, CUBIN = 2, LTO = 8, TILE_IR = 0x80 };
    switch (stored) {
    case PTX:
        return FATBIN_PTX;
    case CUBIN:
        return FATBIN_CUBIN;
    case LTO:
        return FATBIN_LTO;
    case TILE_IR:
        return FATBIN_TILE_IR;
    default:
        return FATBIN_UNKNOWN;
    }
}

static Codec codec_of(uint64_t flags, uint64_t compressed_size) {
    switch (flags & (FLAG_LZ4 | FLAG_ZSTD)) {
    case FLAG_LZ4:
        return CODEC_LZ4;
    case FLAG_ZSTD:
        return CODEC_ZSTD;
    case 0:
        return compressed_size ? CODEC_UNKNOWN : CODEC_NONE;
    default:
        return CODEC_UNKNOWN;
    }
}

/* Reads what the headers of entries and of members have in common. */
static void describe(FatbinEntry *entry, Region header) {
    uint64_t flags = region_number(header, ENTRY_FLAGS, 8);
    uint64_t name = region_number(header, ENTRY_SOURCE, 4);
    uint64_t length = region_number(header, ENTRY_SOURCE + 4, 4);
    entry->stored_kind = (uint32_t)region_number(header, ENTRY_KIND, 2);
    entry->kind = kind_of(entry->stored_kind);
    entry->architecture = (uint32_t)region_number(header, ENTRY_ARCHITECTURE, 4);
    entry->suffix = (char)(flags & FLAG_SUFFIX_A ? 'a' : (flags & FLAG_SUFFIX_F ? 'f' : 0));
    entry->source = length && name + length <= header.size
                        ? arena_copy((const char *)header.bytes + name, length)
                        : NULL;
}

static FatbinEntry read_entry(Region entries, uint64_t at) {
    Region header = region_slice(entries, at, ENTRY_HEADER, "a fatbin entry's header");
    uint64_t header_size = region_number(header, ENTRY_HEADER_SIZE, 4);
    uint64_t padded = region_number(header, ENTRY_PADDED_SIZE, 8);
    uint64_t compressed = region_number(header, ENTRY_COMPRESSED_SIZE, 4);
    uint64_t flags = region_number(header, ENTRY_FLAGS, 8);
    if (header_size < ENTRY_HEADER)
        region_fail(header, 0, "damaged: a fatbin entry's header has only %s",
                    text_plural(header_size, "byte"));
    FatbinEntry entry = {
        .codec = region_number(header, ENTRY_KEY, 8) ? CODEC_UNKNOWN : codec_of(flags, compressed),
        .flags = flags,
        .size = padded,
        .payload = region_slice(entries, at + header_size, padded, "a fatbin entry")};
    entry.stored = region_slice(entries, at, header_size + padded, "a fatbin entry");
    describe(&entry, region_slice(entries, at, header_size, "a fatbin entry's header"));
    if (entry.codec == CODEC_LZ4 || entry.codec == CODEC_ZSTD) {
        entry.payload = region_slice(entry.payload, 0, compressed, "an entry's compressed data");
        entry.size = region_number(header, ENTRY_UNCOMPRESSED_SIZE, 8);
        if (entry.size > FATBIN_LARGEST_ENTRY || compressed > FATBIN_LARGEST_ENTRY)
            region_fail(header, 0, "a compressed fatbin entry declares %s; the limit is 1 GiB",
                        text_plural(entry.size > compressed ? entry.size : compressed, "byte"));
    }
    entry.whole_size = entry.size;
    return entry;
}

/* The size of a member's header, which ends with the last of its terminated texts. */
static uint64_t member_header_size(Region header) {
    uint64_t size = ENTRY_HEADER, note = region_number(header, ENTRY_NOTE, 4);
    const uint64_t texts[] = {ENTRY_SOURCE, note};
    for (size_t i = 0; i < (note ? 2U : 1U); i++) {
        uint64_t end = region_number(header, texts[i], 4) + region_number(header, texts[i] + 4, 4);
        uint64_t length = region_number(header, texts[i] + 4, 4);
        end = (end + (length > 0) + 7) / 8 * 8;
        size = end > size ? end : size;
    }
    return size;
}

static void add_members(FatbinEntries *list, FatbinEntry whole) {
    Region headers = region_slice(whole.stored, 0,
                                  region_number(whole.stored, ENTRY_HEADER_SIZE, 4), "a header");
    uint64_t count = region_number(headers, MEMBER_COUNT, 4), at = FIRST_MEMBER, end = 0, given = 0;
    for (uint64_t i = 0; i < count; i++) {
        Region header = region_slice(headers, at, headers.size - at, "a member's header");
        header = region_slice(header, 0, member_header_size(header), "a member's header");
        FatbinEntry member = whole;
        describe(&member, header);
        member.start = region_number(header, MEMBER_START, 4);
        member.size = region_number(header, ENTRY_PADDED_SIZE, 8);
        if (member.start < end || member.start >= whole.size ||
            member.size > whole.size - member.start)
            region_fail(header, 0, "damaged: a member lies outside its concatenated entry");
        end = member.start + member.size;
        uint64_t share =
            i + 1 < count ? (uint64_t)((double)whole.stored.size * (double)end / (double)whole.size)
                          : whole.stored.size;
        member.stored = region_slice(whole.stored, given, share - given, "a member");
        given = share;
        at += header.size;
        *LIST_ADD(*list) = member;
    }
    if (!count || at != headers.size)
        region_fail(headers, 0, "damaged: a concatenated entry's members do not fill its header");
}

/* Adds the entries of the container at `at`, and returns the place after it. */
static uint64_t read_container(Region region, uint64_t at, FatbinEntries *list) {
    Region header = region_slice(region, at, CONTAINER_HEADER, "a fatbin's header");
    uint64_t header_size = region_number(header, CONTAINER_HEADER_SIZE, 2);
    if (!fatbin_is(header) || header_size < CONTAINER_HEADER)
        region_fail(header, 0, "damaged: a fatbin should start here");
    Region entries = region_slice(region, at + header_size,
                                  region_number(header, CONTAINER_ENTRIES_SIZE, 8), "a fatbin");
    size_t container = list->count ? list->items[list->count - 1].container + 1 : 0;
    for (uint64_t next = 0; next < entries.size;) {
        FatbinEntry entry = read_entry(entries, next);
        entry.container = container;
        if (entry.stored_kind == CONCATENATION && entry.codec != CODEC_UNKNOWN)
            add_members(list, entry);
        else
            *LIST_ADD(*list) = entry;
        next += entry.stored.size;
    }
    return at + header_size + entries.size;
}

/* Keeps a walk through a large file from holding all of it in memory. */
static void evict_behind(Region region, uint64_t at, uint64_t *evicted) {
    if (at - *evicted >= STRIDE) {
        region_evict(region_slice(region, *evicted, at - *evicted, "what was read"));
        *evicted = at;
    }
}

FatbinEntries fatbin_entries(Region region) {
    static const char zeros[256];
    FatbinEntries list = {0};
    for (uint64_t at = 0, evicted = 0; at < region.size; evict_behind(region, at, &evicted)) {
        if (region.bytes[at])
            at = read_container(region, at, &list);
        else if (region.size - at >= sizeof zeros &&
                 !memcmp(region.bytes + at, zeros, sizeof zeros))
            at += sizeof zeros;
        else
            at++; /* padding between containers */
    }
    return list;
}

typedef struct {
    Region region;
    uint64_t at;
    FatbinEntries *list;
} Attempt;

static void attempt_container(void *context) {
    Attempt *attempt = context;
    attempt->at = read_container(attempt->region, attempt->at, attempt->list);
}

void fatbin_search(Region region, FatbinEntries *list) {
    static const char start[] = {MAGIC "\1\0\x10"}; /* version 1, a header of 16 bytes */
    Attempt attempt = {region, 0, list};
    for (uint64_t evicted = 0; attempt.at < region.size;
         evict_behind(region, attempt.at, &evicted)) {
        size_t left = region.size - attempt.at, step = left < STRIDE ? left : STRIDE;
        size_t window = left - step < sizeof start ? left : step + sizeof start;
        const unsigned char *found = memmem(region.bytes + attempt.at, window, start, sizeof start);
        attempt.at = found ? (uint64_t)(found - region.bytes) : attempt.at + step;
        size_t before = list->count;
        if (found && diag_catch(attempt_container, &attempt)) {
            list->count = before;
            attempt.at++;
        }
    }
}

/* The two codecs are declared here, from their stable interfaces, so that a build needs neither
 * library's headers. Unpacking succeeds if the payload gives exactly `size` bytes. */

static const DynamicLibrary zstd = {"libzstd.so.1", "libzstd1", "read fatbins"};
static const DynamicLibrary lz4 = {"liblz4.so.1", "liblz4-1", "read fatbins"};

static bool unpack_zstd(Region payload, char *out, size_t size) {
    typedef size_t (*Decompress)(void *, size_t, const void *, size_t);
    static DynamicSlot slot;
    Decompress decompress = (Decompress)dynamic_function(&zstd, "ZSTD_decompress", &slot);
    return decompress(out, size, payload.bytes, payload.size) == size;
}

static bool unpack_lz4(Region payload, char *out, size_t size) {
    typedef int (*Decompress)(const char *, char *, int, int);
    static DynamicSlot slot;
    Decompress decompress = (Decompress)dynamic_function(&lz4, "LZ4_decompress_safe", &slot);
    return decompress((const char *)payload.bytes, out, (int)payload.size, (int)size) == (int)size;
}

static char *reserve(Buffer *scratch, size_t size) {
    if (size >= scratch->capacity) {
        scratch->text = arena_resize(scratch->text, scratch->capacity, size + 1);
        scratch->capacity = size + 1;
    }
    return scratch->text;
}

Region fatbin_unpack(const FatbinEntry *entry, Buffer *scratch) {
    if (entry->codec == CODEC_NONE)
        return region_slice(entry->payload, entry->start, entry->size, "an entry's content");
    if (entry->codec == CODEC_UNKNOWN)
        region_fail(entry->stored, 0, "unreadable: an unknown compression (flags 0x%" PRIx64 ")",
                    entry->flags);
    size_t size = (size_t)entry->whole_size;
    bool is_zstd = entry->codec == CODEC_ZSTD;
    if (!(is_zstd ? unpack_zstd : unpack_lz4)(entry->payload, reserve(scratch, size), size))
        region_fail(entry->stored, 0, "damaged: this entry's %s data does not give the %s declared",
                    is_zstd ? "zstd" : "LZ4", text_plural(size, "byte"));
    scratch->text[size] = '\0';
    scratch->length = size;
    return (Region){.name = entry->stored.name,
                    .bytes = (const unsigned char *)scratch->text + entry->start,
                    .size = (size_t)entry->size,
                    .offset = entry->stored.offset,
                    .unpacked = true};
}

static size_t pack_zstd(Region content, char *out) {
    enum { LEVEL = 5 };
    typedef size_t (*Compress)(void *, size_t, const void *, size_t, int);
    static DynamicSlot slot;
    Compress compress = (Compress)dynamic_function(&zstd, "ZSTD_compress", &slot);
    return compress(out, content.size, content.bytes, content.size, LEVEL);
}

static size_t pack_lz4(Region content, char *out) {
    typedef int (*Compress)(const char *, char *, int, int);
    static DynamicSlot slot;
    Compress compress = (Compress)dynamic_function(&lz4, "LZ4_compress_default", &slot);
    return (size_t)compress((const char *)content.bytes, out, (int)content.size, (int)content.size);
}

size_t fatbin_packed_size(Region content, Codec codec, Buffer *scratch) {
    size_t size =
        (codec == CODEC_LZ4 ? pack_lz4 : pack_zstd)(content, reserve(scratch, content.size));
    return size && size < content.size ? size : content.size; /* errors are 0 or huge numbers */
}
