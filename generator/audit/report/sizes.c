#include "audit/report/sizes.h"

#include "audit/report/arguments.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name; /* "90a" */
    Cost cost;
    uint64_t of_kind[FATBIN_UNKNOWN + 1]; /* the bytes in the file, those of data too */
    bool is_real, has_real_data;
    uint64_t data_bytes, list_bytes, unpacked_bytes, relocatable_bytes, unreadable;
    size_t last_instance; /* its number + 1, to count each once */
} Architecture;

typedef struct {
    const Inventory *inventory;
    Architecture *architectures; /* in order */
    size_t count;
    size_t *of_image;
    const Parameters *parameters;
} Sizes;

static Sizes tally_images(const Inventory *inventory) {
    Map seen = {0}, ordered = {0};
    for (size_t i = 0; i < inventory->images.count; i++)
        map_add(&seen, inventory_architecture(inventory->images.items[i].entry));
    if (seen.keys.count)
        qsort((void *)seen.keys.items, seen.keys.count, sizeof(char *), document_compare_names);
    Sizes sizes = {inventory, NEW(Architecture, seen.keys.count), seen.keys.count,
                   NEW(size_t, inventory->images.count), NULL};
    for (size_t a = 0; a < sizes.count; a++)
        sizes.architectures[map_intern(&ordered, seen.keys.items[a])].name = seen.keys.items[a];
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        sizes.of_image[i] = map_find(&ordered, inventory_architecture(image->entry));
        Architecture *architecture = &sizes.architectures[sizes.of_image[i]];
        uint64_t stored = image->entry->stored.size;
        const Piece *piece = image->piece;
        bool is_data = piece->role == ROLE_DATA;
        *(is_data ? &architecture->data_bytes : &architecture->cost.stored_bytes) += stored;
        *(is_data ? &architecture->has_real_data : &architecture->is_real) |= piece->is_real;
        architecture->of_kind[image->entry->kind] += stored - piece->list_bytes;
        architecture->list_bytes += piece->list_bytes;
        architecture->unpacked_bytes += is_data ? 0 : image->entry->size;
        architecture->relocatable_bytes += piece->role == ROLE_RELOCATABLE ? stored : 0;
        architecture->unreadable += image->is_unreadable;
    }
    return sizes;
}

static const char *full_name(const Architecture *architecture) {
    if (text_equal(architecture->name, "0"))
        return "unknown";
    if (text_starts_with(architecture->name, "gfx"))
        return architecture->name;
    bool is_real =
        architecture->cost.stored_bytes ? architecture->is_real : architecture->has_real_data;
    return arena_format("%s_%s", is_real ? "sm" : "compute", architecture->name);
}

static void set_sizes(json_t *object, Cost cost, uint64_t all_code) {
    uint64_t pieces = cost.kernels ? cost.kernels - cost.deferred + cost.prelinked : cost.instances;
    document_set_cost(object, cost);
    document_set_count(object, "mean_code_bytes", pieces ? cost.code_bytes / pieces : 0);
    document_set_ratio(object, "share", cost_size(cost), all_code);
}

/* A count that leaves out everything is unknown, not 0. */
static void set_unreadable(json_t *object, uint64_t entries) {
    document_set_count(object, "unreadable", entries);
    if (entries && document_number(object, "kernels") == 0) {
        json_object_set_new(object, "instances", json_null());
        json_object_set_new(object, "kernels", json_null());
        json_object_set_new(object, "code_bytes", json_null());
    }
}

/* Splits a template by architecture, and adds it to the architectures' own costs. */
static void split_family(Sizes *sizes, const Family *family, json_t *list) {
    const Inventory *inventory = sizes->inventory;
    Cost *costs = NEW(Cost, sizes->count);
    for (size_t i = 0; i < family->instances.count; i++) {
        const AuditInstance *instance = &inventory->instances.items[family->instances.items[i]];
        for (size_t c = 0; c < instance->copies.count; c++) {
            const Copy *copy = &inventory->copies.items[instance->copies.items[c]];
            size_t a = sizes->of_image[copy->image - inventory->images.items];
            costs[a].instances += sizes->architectures[a].last_instance != copy->instance + 1;
            sizes->architectures[a].last_instance = copy->instance + 1;
            cost_add(&costs[a], copy->cost);
        }
    }
    for (size_t a = 0; a < sizes->count; a++) {
        if (costs[a].kernels)
            document_set_cost(document_add_named(list, full_name(&sizes->architectures[a])),
                              costs[a]);
        costs[a].stored_bytes = 0; /* the architecture has those of whole entries */
        cost_add(&sizes->architectures[a].cost, costs[a]);
    }
}

static void add_family(json_t *report, Sizes *sizes, const Family *family, uint64_t all_code) {
    const Inventory *inventory = sizes->inventory;
    json_t *list = document_list(report, family->is_host ? "host_templates" : "templates");
    json_t *entry = document_add_named(list, family->name);
    set_sizes(entry, family->cost, all_code);
    if (family->is_host) {
        size_t copies = 0;
        for (size_t i = 0; i < family->instances.count; i++)
            copies += inventory->instances.items[family->instances.items[i]].copies.count;
        document_set_count(entry, "copies", copies);
    } else {
        split_family(sizes, family, document_list(entry, "architectures"));
    }
    json_object_set_new(entry, "arguments",
                        arguments_breakdown(inventory, family, sizes->parameters));
}

static void add_architecture(json_t *list, const Architecture *architecture, uint64_t all_code) {
    json_t *entry = document_add_named(list, full_name(architecture));
    set_sizes(entry, architecture->cost, all_code);
    document_set_count(entry, "cubin_bytes", architecture->of_kind[FATBIN_CUBIN]);
    document_set_count(entry, "ptx_bytes", architecture->of_kind[FATBIN_PTX]);
    document_set_count(entry, "lto_bytes", architecture->of_kind[FATBIN_LTO]);
    document_set_count(entry, "other_bytes",
                       architecture->of_kind[FATBIN_TILE_IR] +
                           architecture->of_kind[FATBIN_UNKNOWN] + architecture->list_bytes);
    document_set_count(entry, "data_bytes", architecture->data_bytes);
    document_set_count(entry, "relocatable_bytes", architecture->relocatable_bytes);
    document_set_count(entry, "uncompressed_bytes", architecture->unpacked_bytes);
    set_unreadable(entry, architecture->unreadable);
}

static void add_parts(json_t *list, const Inventory *inventory, uint64_t total) {
    static const char *const names[PART_HOST] = {[PART_KERNELS] = "kernels",
                                                 [PART_FUNCTIONS] = "device functions",
                                                 [PART_VARIABLES] = "variables and tables",
                                                 [PART_HEADERS] = "headers of cubins",
                                                 [PART_RELOCATABLE] =
                                                     "relocatable code, linked already",
                                                 [PART_PTX] = "PTX",
                                                 [PART_LTO] = "LTO-IR",
                                                 [PART_TILE_IR] = "Tile IR",
                                                 [PART_DEFERRED] = "deferred IR",
                                                 [PART_FRAGMENTS] = "IR of linked rows",
                                                 [PART_UNREADABLE] = "unreadable",
                                                 [PART_DATA] = "kept as data"};
    uint64_t bytes[PART_HOST + 1] = {0};
    for (size_t i = 0; i < inventory->shares.count; i++)
        bytes[inventory->shares.items[i].part] += inventory->shares.items[i].bytes;
    for (size_t part = 0; part < PART_HOST; part++) {
        if (!bytes[part])
            continue;
        json_t *entry = document_add_named(list, names[part]);
        document_set_count(entry, "stored_bytes", bytes[part]);
        document_set_ratio(entry, "share", bytes[part], total);
    }
    document_rank(list, "stored_bytes");
}

static void set_linked(json_t *totals, const Inventory *inventory) {
    uint64_t rows = 0, bytes = 0;
    for (size_t o = 0; o < inventory->objects.count; o++)
        for (size_t p = 0; p < inventory->objects.items[o].pieces.count; p++)
            rows += inventory->objects.items[o].pieces.items[p].linked_rows;
    for (size_t i = 0; i < inventory->shares.count; i++)
        if (inventory->shares.items[i].part == PART_FRAGMENTS)
            bytes += inventory->shares.items[i].bytes;
    if (!bytes)
        return;
    document_set_count(totals, "linked_rows", rows);
    document_set_count(totals, "fragment_bytes", bytes);
}

void sizes_report(json_t *report, const Inventory *inventory, const Parameters *parameters) {
    Sizes sizes = tally_images(inventory);
    sizes.parameters = parameters;
    Cost device = {0}, host = {0};
    for (size_t f = 0; f < inventory->families.count; f++)
        cost_add(inventory->families.items[f].is_host ? &host : &device,
                 inventory->families.items[f].cost);
    device.stored_bytes = 0;
    uint64_t data_bytes = 0;
    for (size_t a = 0; a < sizes.count; a++) {
        device.stored_bytes += sizes.architectures[a].cost.stored_bytes;
        data_bytes += sizes.architectures[a].data_bytes;
    }
    json_t *totals = json_object();
    json_object_set_new(report, "totals", totals);
    document_set_count(totals, "objects", inventory->objects.count);
    document_set_cost(totals, device);
    document_set_count(totals, "data_bytes", data_bytes);
    document_set_count(totals, "total_bytes", device.stored_bytes + data_bytes);
    document_set_count(totals, "host_instances", host.instances);
    document_set_count(totals, "host_code_bytes", host.code_bytes);
    set_linked(totals, inventory);
    set_unreadable(totals, inventory->unreadable);

    add_parts(document_list(report, "parts"), inventory, device.stored_bytes + data_bytes);
    json_t *architectures = document_list(report, "architectures");
    json_t *templates = document_list(report, "templates");
    json_t *host_templates = document_list(report, "host_templates");
    for (size_t f = 0; f < inventory->families.count; f++) {
        const Family *family = &inventory->families.items[f];
        add_family(report, &sizes, family, cost_size(family->is_host ? host : device));
    }
    document_rank_by_size(templates);
    document_rank_by_size(host_templates);
    for (size_t a = 0; a < sizes.count; a++)
        add_architecture(architectures, &sizes.architectures[a], cost_size(device));
}
