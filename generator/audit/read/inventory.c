#include "audit/read/inventory.h"

#include "audit/read/code_object.h"
#include "audit/read/printable.h"
#include "audit/read/workers.h"
#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

/* How much is compressed in all, and of one entry, to estimate what zstd would save. */
#define SAMPLE_TOTAL ((uint64_t)4 << 20)
#define SAMPLE_EACH ((uint64_t)512 << 10)

/* Each thread holds one decompressed entry, so only a few at a time read those above this size. */
#define LARGE_ENTRY ((uint64_t)12 << 20)
#define LARGE_AT_ONCE 2

typedef struct {
    const Inputs *inputs;
    Objects *of_binary;
    LIST(size_t) folder_of_object;
    uint64_t *hashes;     /* of each image in a folder */
    bool has_bare_cubins; /* in a folder; only its content tells the compressed copy of one */
    Inventory *inventory;
} Reading;

void cost_add(Cost *total, Cost more) {
    total->instances += more.instances;
    total->kernels += more.kernels;
    total->code_bytes += more.code_bytes;
    total->stored_bytes += more.stored_bytes;
    total->deferred += more.deferred;
    total->prelinked += more.prelinked;
    total->ir_bytes += more.ir_bytes;
    total->prelinked_bytes += more.prelinked_bytes;
}

uint64_t cost_size(Cost cost) {
    return cost.code_bytes + cost.ir_bytes;
}

const char *inventory_architecture(const FatbinEntry *entry) {
    return entry->gfx ? entry->gfx
                      : arena_format("%" PRIu32 "%.1s", entry->architecture, &entry->suffix);
}

const char *inventory_full_name(const char *architecture) {
    return text_starts_with(architecture, "gfx") ? architecture
                                                 : arena_format("sm_%s", architecture);
}

static void read_binary(void *context, size_t task, Buffer *scratch) {
    (void)scratch;
    Reading *reading = context;
    Region file = region_map(reading->inputs->binaries.items[task].path);
    Objects *objects = &reading->of_binary[task];
    object_read(file, objects);
    size_t entries = 0;
    for (size_t i = 0; i < objects->count; i++)
        entries += objects->items[i].pieces.count;
    (entries ? region_evict : region_unmap)(file);
}

/* What an object is linked into, as far as its path says. CMake keeps a target's in TARGET.dir, and
 * instgen_add() may put some in TARGET.SPEC.units.dir. */
static const char *link_name(const char *path, Stage stage) {
    if (stage == STAGE_ARCHIVE || stage == STAGE_LINKED)
        return path;
    const char *end = strstr(path, ".dir/");
    if (!end)
        return stage == STAGE_OBJECT ? "the objects" : "the cubins and fatbins";
    const char *target = arena_copy(path, (size_t)(end - path));
    if (text_ends_with(target, ".units")) {
        const char *dot = memrchr(target, '.', strlen(target) - strlen(".units"));
        target = dot ? arena_copy(target, (size_t)(dot - target)) : target;
    }
    return arena_format("the objects in %s.dir", target);
}

static void gather_objects(Reading *reading) {
    Inventory *inventory = reading->inventory;
    Map links = {0};
    for (size_t i = 0; i < reading->inputs->binaries.count; i++) {
        const Binary *binary = &reading->inputs->binaries.items[i];
        for (size_t o = 0; o < reading->of_binary[i].count; o++) {
            Object object = reading->of_binary[i].items[o];
            object.name = printable_text(object.name);
            *LIST_ADD(inventory->objects) = object;
            *LIST_ADD(reading->folder_of_object) = binary->folder;
            reading->has_bare_cubins |= binary->folder && object.stage == STAGE_CUBIN;
            const char *name = printable_text(link_name(binary->path, object.stage));
            if (map_add(&links, name))
                LIST_ADD(inventory->links)->name = name;
            Link *link = &inventory->links.items[map_find(&links, name)];
            link->loaded_bytes += object.loaded_bytes;
            *LIST_ADD(link->objects) = object;
        }
    }
}

static void choose_images(Inventory *inventory) {
    Map present = {0};
    for (size_t o = 0; o < inventory->objects.count; o++) {
        const Object *object = &inventory->objects.items[o];
        for (size_t p = 0; p < object->pieces.count; p++) {
            const Piece *piece = &object->pieces.items[p];
            const char *name = inventory_architecture(&piece->entry);
            map_add(&present, name);
            /* An entry of an unknown kind may hold code for any architecture. */
            if (!inventory->wanted.count || piece->entry.kind == FATBIN_UNKNOWN ||
                text_index(inventory->wanted, name) != NOT_FOUND)
                *LIST_ADD(inventory->images) =
                    (Image){.piece = piece, .entry = &piece->entry, .object = o};
        }
    }
    if (present.keys.count && !inventory->images.count)
        diag_fatal(NOWHERE, "there is no code for --arch %s; there is for %s",
                   text_join(inventory->wanted, ","), text_join(present.keys, ", "));
}

static void hash_image(void *context, size_t task, Buffer *scratch) {
    Reading *reading = context;
    const Image *image = &reading->inventory->images.items[task];
    Region payload = image->entry->payload;
    if (!reading->folder_of_object.items[image->object])
        return;
    if (reading->has_bare_cubins && image->entry->kind == FATBIN_CUBIN &&
        image->entry->codec != CODEC_UNKNOWN && image->piece->role != ROLE_DATA)
        payload = fatbin_unpack(image->entry, scratch);
    while (payload.size && !payload.bytes[payload.size - 1]) /* a bare cubin has no padding */
        payload.size--;
    reading->hashes[task] = hash_bytes(payload.bytes, payload.size);
    region_evict(image->entry->stored);
}

/* A folder holds objects, and the libraries that were made from them. Their code counts once. */
static void drop_repeats(Reading *reading) {
    Inventory *inventory = reading->inventory;
    size_t count = inventory->images.count, kept = 0;
    reading->hashes = NEW(uint64_t, count);
    workers_run(hash_image, reading, count);
    Map contents = {0};
    size_t *content_of = NEW(size_t, count);
    Stage *earliest = NEW(Stage, count);
    for (size_t i = 0; i < count; i++) {
        size_t object = inventory->images.items[i].object, known = contents.keys.count;
        size_t folder = reading->folder_of_object.items[object];
        Stage stage = inventory->objects.items[object].stage;
        size_t content = content_of[i] = map_intern(
            &contents, arena_format("%zu %" PRIx64, folder, folder ? reading->hashes[i] : i));
        if (content == known || stage < earliest[content])
            earliest[content] = stage;
    }
    for (size_t i = 0; i < count; i++)
        if (inventory->objects.items[inventory->images.items[i].object].stage ==
            earliest[content_of[i]])
            inventory->images.items[kept++] = inventory->images.items[i];
    inventory->images.count = kept;
    inventory->repeated = count - kept;
}

bool inventory_is_weak(const Inventory *inventory, const Image *image) {
    return image->piece->role <= ROLE_RELOCATABLE &&
           (image->entry->kind == FATBIN_CUBIN || image->entry->kind == FATBIN_PTX) &&
           (image->entry->codec == CODEC_NONE || image->entry->codec == CODEC_LZ4) &&
           inventory->objects.items[image->object].stage != STAGE_CUBIN;
}

static uint64_t sample_size(const Inventory *inventory, const Image *image) {
    uint64_t size = inventory_is_weak(inventory, image) ? image->entry->size : 0;
    return size < SAMPLE_EACH ? size : SAMPLE_EACH;
}

/* Spreads the samples evenly over the entries that zstd did not compress. */
static void choose_samples(Inventory *inventory) {
    uint64_t total = 0, seen = 0;
    for (size_t i = 0; i < inventory->images.count; i++)
        total += sample_size(inventory, &inventory->images.items[i]);
    for (size_t i = 0; i < inventory->images.count; i++) {
        uint64_t size = sample_size(inventory, &inventory->images.items[i]);
        if (size && seen++ % (total / SAMPLE_TOTAL + 1) == 0)
            inventory->images.items[i].sample_bytes = size;
    }
}

typedef LIST(Image *) Images;

typedef struct {
    const Inventory *inventory;
    Images images;
} Batch;

static void read_image(void *context, size_t task, Buffer *scratch) {
    static _Thread_local CubinMemory memory; /* each run of workers has new threads */
    const Batch *batch = context;
    const Inventory *inventory = batch->inventory;
    Image *image = batch->images.items[task];
    const FatbinEntry *entry = image->entry;
    const Object *object = &inventory->objects.items[image->object];
    Role role = image->piece->role;
    image->is_leftover = role == ROLE_RELOCATABLE && object->stage == STAGE_LINKED &&
                         pieces_have(object->pieces, ROLE_LOADED);
    bool has_kernels = entry->kind == FATBIN_CUBIN && role != ROLE_DATA && !image->is_leftover;
    image->is_unreadable =
        role != ROLE_DATA && (entry->kind == FATBIN_UNKNOWN ||
                              (entry->codec == CODEC_UNKNOWN && entry->kind == FATBIN_CUBIN));
    if (image->is_unreadable || (!has_kernels && !image->sample_bytes))
        return;
    Region content = fatbin_unpack(entry, scratch);
    if (has_kernels)
        image->cubin = entry->gfx ? code_object_read(content, &memory)
                                  : kernels_read(content, entry->codec, &memory);
    if (image->sample_bytes) {
        Region middle = region_slice(content, (content.size - image->sample_bytes) / 2,
                                     image->sample_bytes, "a sample");
        image->packed_bytes = fatbin_packed_size(middle, CODEC_ZSTD, &memory.scratch);
    }
    region_evict(entry->stored);
}

static void read_images(Inventory *inventory) {
    Batch small = {.inventory = inventory}, large = small;
    for (size_t i = 0; i < inventory->images.count; i++) {
        Image *image = &inventory->images.items[i];
        Batch *batch = image->entry->whole_size > LARGE_ENTRY ? &large : &small;
        *LIST_ADD(batch->images) = image;
    }
    workers_run_some(read_image, &large, large.images.count, LARGE_AT_ONCE);
    workers_run(read_image, &small, small.images.count);
    /* Reading an entry maps its neighbours' pages again. */
    for (size_t o = 0; o < inventory->objects.count; o++)
        if (inventory->objects.items[o].pieces.count)
            region_evict(inventory->objects.items[o].host_file);
}

Inventory *inventory_take(const Inputs *inputs, Strings wanted) {
    Inventory *inventory = NEW(Inventory, 1);
    inventory->wanted = wanted;
    Reading reading = {.inputs = inputs,
                       .of_binary = NEW(Objects, inputs->binaries.count),
                       .inventory = inventory};
    workers_run(read_binary, &reading, inputs->binaries.count);
    gather_objects(&reading);
    choose_images(inventory);
    if (inputs->folders)
        drop_repeats(&reading);
    choose_samples(inventory);
    read_images(inventory);
    for (size_t i = 0; i < inventory->images.count; i++)
        inventory->unreadable += inventory->images.items[i].is_unreadable;
    return inventory;
}
