#include "audit/read/pieces.h"

#include "base/map.h"
#include "binary/cubin.h"
#include "binary/offload_bundle.h"
#include "formats/deferred_unit.h"
#include "formats/fragment_record.h"
#include "runtime/link/fatbin.h"

/* How much data is searched before its memory is given back. */
#define STRIDE ((size_t)8 << 20)

static size_t next_unit(const Pieces *pieces) {
    return pieces->count ? pieces->items[pieces->count - 1].entry.container + 1 : 0;
}

static Piece *add_entry(Pieces *pieces, FatbinEntry entry, Role role, size_t unit) {
    Piece *piece = LIST_ADD(*pieces);
    *piece = (Piece){.entry = entry, .role = role, .is_real = entry.kind == FATBIN_CUBIN};
    piece->entry.container = unit;
    return piece;
}

static void add_entries(Pieces *pieces, FatbinEntries entries, Role role) {
    for (size_t i = 0, first = next_unit(pieces); i < entries.count; i++)
        add_entry(pieces, entries.items[i], role, first + entries.items[i].container);
}

void pieces_add_fatbins(Pieces *pieces, Region region, Role role) {
    add_entries(pieces, fatbin_entries(region), role);
}

void pieces_add_bundles(Pieces *pieces, Region region) {
    add_entries(pieces, offload_bundle_entries(region), ROLE_LOADED);
}

void pieces_add_bundle_section(Pieces *pieces, const char *name, Region content) {
    add_entry(pieces, offload_bundle_entry(name, content), ROLE_RELOCATABLE, 0);
}

void pieces_add_cubin(Pieces *pieces, Region region, Role role) {
    Cubin cubin = cubin_open(region);
    if (role == ROLE_DATA)
        region = region_slice(region, 0, cubin_size(&cubin), "a cubin");
    add_entry(pieces,
              (FatbinEntry){.kind = FATBIN_CUBIN,
                            .architecture = cubin.architecture,
                            .suffix = cubin_suffix(&cubin),
                            .size = region.size,
                            .whole_size = region.size,
                            .stored = region,
                            .payload = region},
              role, next_unit(pieces));
}

/* A deferred unit that is being read. */
typedef struct {
    Region bytes;
    const instgen_record_head *head; /* of those bytes, or of a copy */
    const instgen_unit *unit;
    uint64_t left; /* the bytes that no piece has yet */
} Record;

static Region fatbin_in(const Record *record, const unsigned char *fatbin) {
    return region_slice(record->bytes, (uint64_t)(fatbin - (const unsigned char *)record->head),
                        instgen_fatbin_size(fatbin), "a deferred unit's fatbin");
}

static void take_bytes(Record *record, uint64_t size) {
    if (size > record->left)
        region_fail(record->bytes, 0, "damaged: the fatbins of a deferred unit overlap");
    record->left -= size;
}

/* One piece for each architecture. IR that serves several is charged to the first. */
static void add_ir(Pieces *pieces, Record *record, Strings kernels) {
    const instgen_unit *unit = record->unit;
    size_t first = pieces->count, number = next_unit(pieces);
    Map names = {0}, digests = {0};
    for (const instgen_ir *ir = unit->images; ir < unit->images + unit->image_count; ir++) {
        if (map_add(&names, ir->code_name)) {
            FatbinEntry entry = {
                .kind = FATBIN_LTO,
                .architecture = (uint32_t)ir->code.number,
                .suffix = ir->code.suffix,
                .source = arena_format("%s", unit->source),
                .stored = region_slice(record->bytes, 0, 0, "a record"),
                .payload = region_slice(record->bytes, 0, record->head->text_size, "a record")};
            add_entry(pieces, entry, ROLE_DEFERRED, number)->kernels = kernels;
        }
        Piece *piece = &pieces->items[first + map_find(&names, ir->code_name)];
        piece->is_real |= ir->code.real;
        FatbinEntries entries = ir->fatbin && map_add(&digests, ir->digest)
                                    ? fatbin_entries(fatbin_in(record, ir->fatbin))
                                    : (FatbinEntries){0};
        for (size_t e = 0; e < entries.count; e++) {
            take_bytes(record, entries.items[e].stored.size);
            piece->entry.stored.size += entries.items[e].stored.size;
            piece->entry.size += entries.items[e].size;
        }
    }
}

static void add_record(Pieces *pieces, Region region, DeferredRecord found) {
    Record record = {region_slice(region, found.offset, found.head->size, "a deferred unit"),
                     found.head, deferred_unit_read(found.head), found.head->size};
    const instgen_unit *unit = record.unit;
    Strings kernels = {0};
    for (uint32_t k = 0; k < unit->kernel_count; k++)
        *LIST_ADD(kernels) = arena_format("%s", unit->kernels[k].symbol);
    size_t first = pieces->count, number = next_unit(pieces);
    add_ir(pieces, &record, kernels);
    size_t end = pieces->count;
    for (size_t k = 0; k < kernels.count; k++) {
        const unsigned char *fatbin = unit->kernels[k].prelinked;
        FatbinEntries entries =
            fatbin ? fatbin_entries(fatbin_in(&record, fatbin)) : (FatbinEntries){0};
        for (size_t e = 0; e < entries.count; e++) {
            take_bytes(&record, entries.items[e].stored.size);
            add_entry(pieces, entries.items[e], ROLE_PRELINKED, number)->kernels =
                (Strings){&kernels.items[k], 1, 1};
        }
    }
    for (size_t i = first; i < end; i++) {
        Piece *piece = &pieces->items[i];
        piece->list_bytes = record.left / (end - i);
        piece->entry.stored.size += piece->list_bytes;
        piece->entry.size += piece->list_bytes;
        record.left -= piece->list_bytes;
    }
}

typedef void (*ReadGap)(Pieces *pieces, Region gap, Role role);

/* Adds the records in a region, and hands on what lies before, between and after them. */
static void add_records(Pieces *pieces, Region region, ReadGap read_gap, Role role) {
    DeferredRecords records = deferred_unit_find(region.bytes, region.size);
    for (size_t i = 0, at = 0; i <= records.count; i++) {
        size_t end = i < records.count ? records.items[i].offset : region.size;
        read_gap(pieces, region_slice(region, at, end - at, "data"), role);
        if (i < records.count) {
            add_record(pieces, region, records.items[i]);
            at = end + (size_t)records.items[i].head->size;
        }
    }
}

static void check_padding(Pieces *pieces, Region gap, Role role) {
    (void)pieces;
    (void)role;
    for (size_t at = 0; at < gap.size; at++)
        if (gap.bytes[at])
            region_fail(gap, at,
                        "damaged, or from a later instgen: a deferred unit should start here");
}

void pieces_add_deferred(Pieces *pieces, Region section) {
    add_records(pieces, section, check_padding, ROLE_DEFERRED);
}

typedef struct {
    Pieces *pieces;
    Region region;
} Attempt;

static void attempt_cubin(void *context) {
    Attempt *attempt = context;
    pieces_add_cubin(attempt->pieces, attempt->region, ROLE_DATA);
}

static void search_cubins(Pieces *pieces, Region data) {
    for (size_t at = 0; at < data.size;) {
        size_t left = data.size - at, window = left < STRIDE + SELFMAG ? left : STRIDE + SELFMAG;
        const unsigned char *found = memmem(data.bytes + at, window, ELFMAG, SELFMAG);
        if (!found) {
            if (window > STRIDE)
                region_evict(region_slice(data, at, window, "data"));
            at += STRIDE;
            continue;
        }
        at = (size_t)(found - data.bytes);
        Attempt attempt = {pieces, region_slice(data, at, data.size - at, "data")};
        bool is_cubin = cubin_is(attempt.region) && !diag_catch(attempt_cubin, &attempt);
        at += is_cubin ? pieces->items[pieces->count - 1].entry.stored.size : 1;
    }
}

static void search_fatbins(Pieces *pieces, Region data, Role role) {
    FatbinEntries entries = {0};
    fatbin_search(data, &entries);
    for (size_t i = 0, first = next_unit(pieces); i < entries.count; i++)
        add_entry(pieces, entries.items[i], role, first + entries.items[i].container);
    for (size_t i = 0, at = 0; i <= entries.count; i++) {
        size_t end =
            i < entries.count ? (size_t)(entries.items[i].stored.bytes - data.bytes) : data.size;
        search_cubins(pieces, region_slice(data, at, end - at, "data"));
        at = end + (i < entries.count ? entries.items[i].stored.size : 0);
    }
}

/* Adds the fragments of tables with linked axes, and the fatbins and cubins around those. */
static void search_tables(Pieces *pieces, Region data, Role role) {
    DeferredRecords tables = fragment_record_find(data.bytes, data.size);
    size_t at = 0;
    for (size_t i = 0; i < tables.count; i++) {
        const DeferredRecord *table = &tables.items[i];
        search_fatbins(pieces, region_slice(data, at, table->offset - at, "data"), role);
        size_t first = pieces->count;
        search_fatbins(pieces, region_slice(data, table->offset, table->head->size, "fragments"),
                       ROLE_FRAGMENT);
        if (first < pieces->count)
            pieces->items[first].linked_rows = fragment_record_count_rows(table->head);
        at = table->offset + (size_t)table->head->size;
    }
    search_fatbins(pieces, region_slice(data, at, data.size - at, "data"), role);
}

void pieces_search(Pieces *pieces, Region data, Role role) {
    add_records(pieces, data, search_tables, role);
    region_evict(data);
}

bool pieces_have(Pieces pieces, Role role) {
    for (size_t i = 0; i < pieces.count; i++)
        if (pieces.items[i].role == role)
            return true;
    return false;
}
