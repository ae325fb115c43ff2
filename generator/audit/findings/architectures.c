#include "audit/findings/finders.h"

#include "base/text.h"
#include "runtime/load/image_runs.h"

/* The GPUs that exist. A Tegra chip is in no machine that runs x86-64 code. */
static const int gpus[] = {50, 52, 60, 61, 70, 75, 80, 86, 89, 90, 100, 103, 120, 121};
static const int tegras[] = {53, 62, 72, 87, 88, 101, 110};

/* The images of one architecture that can go, for one reason. */
typedef struct {
    const char *architecture, *twin;
    LIST(const Image *) images;
    uint64_t bytes, kernels;
} Needless;

typedef struct {
    Map keys;
    LIST(Needless) list;
} Groups;

static void add_needless(Groups *groups, const Image *image, const char *twin) {
    const char *name = inventory_architecture(image->entry);
    size_t place = map_intern(&groups->keys, arena_format("%s %s", name, twin));
    if (place == groups->list.count)
        *LIST_ADD(groups->list) = (Needless){.architecture = name, .twin = twin};
    Needless *group = &groups->list.items[place];
    *LIST_ADD(group->images) = image;
    group->bytes += image->entry->stored.size;
    group->kernels += image->cubin.kernels.count;
}

/* All the pieces of an image's unit, whichever architectures are being read. */
static Pieces siblings_of(const Inventory *inventory, const Image *image) {
    Pieces all = inventory->objects.items[image->object].pieces;
    size_t first = (size_t)(image->piece - all.items), end = first;
    while (first && all.items[first - 1].entry.container == image->entry->container)
        first--;
    while (end < all.count && all.items[end].entry.container == image->entry->container)
        end++;
    return (Pieces){all.items + first, end - first, 0};
}

static bool is_tegra(int gpu) {
    for (size_t i = 0; i < COUNT_OF(tegras); i++)
        if (tegras[i] == gpu)
            return true;
    return false;
}

static bool runs_on(const FatbinEntry *entry, int gpu) {
    bool is_ptx = entry->kind == FATBIN_PTX;
    instgen_image image = {(int)(entry->architecture & 0xFFFF), entry->suffix, !is_ptx, is_ptx};
    /* NVIDIA promises a Tegra chip only machine code of its own. */
    if (!is_ptx && (entry->kind != FATBIN_CUBIN || (is_tegra(gpu) && image.number != gpu)))
        return false;
    return instgen_image_runs(&image, gpu);
}

/* The driver prefers machine code, then the newest architecture, then the most particular. */
static uint64_t preference(const FatbinEntry *entry) {
    return ((uint64_t)(entry->kind == FATBIN_CUBIN) << 40) + (4 * (uint64_t)entry->architecture) +
           (entry->suffix == 'a' ? 2U : entry->suffix != 0);
}

/* What a GPU takes of the pieces that it likes less than `limit`; NULL if none runs. */
static const FatbinEntry *choice_of(Pieces pieces, int gpu, uint64_t limit) {
    const FatbinEntry *best = NULL;
    for (size_t i = 0; i < pieces.count; i++) {
        const FatbinEntry *entry = &pieces.items[i].entry;
        if (runs_on(entry, gpu) && preference(entry) < limit &&
            (!best || preference(entry) > preference(best)))
            best = entry;
    }
    return best;
}

/* The cubin with the same code that would serve all the GPUs of this one; or NULL. */
static const Image *twin_of(const Inventory *inventory, const Image *image) {
    const FatbinEntry *next = choice_of(siblings_of(inventory, image),
                                        (int)image->entry->architecture, preference(image->entry));
    const AuditUnit *unit = &inventory->units.items[image->unit];
    for (size_t i = unit->first; next && i < unit->first + unit->count; i++) {
        const Image *other = &inventory->images.items[i];
        if (other->entry == next && next->kind == FATBIN_CUBIN && !other->is_unreadable &&
            other->cubin.hash == image->cubin.hash)
            return other;
    }
    return NULL;
}

static bool takes(Pieces pieces, int gpu, const Image *image) {
    const FatbinEntry *choice = choice_of(pieces, gpu, UINT64_MAX);
    return choice && preference(choice) == preference(image->entry);
}

static bool is_needed(const Inventory *inventory, const Image *ptx) {
    enum { FUTURE_GPU = 9999 };
    Pieces pieces = siblings_of(inventory, ptx);
    bool needed =
        takes(pieces, FUTURE_GPU, ptx) || takes(pieces, (int)ptx->entry->architecture, ptx);
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        needed |= takes(pieces, gpus[i], ptx);
    for (size_t i = 0; inventory->objects.items[ptx->object].is_for_arm && i < COUNT_OF(tegras);
         i++)
        needed |= takes(pieces, tegras[i], ptx);
    return needed;
}

/* How many loaded images there are of this kind for a group's architecture, and their bytes. */
static size_t count_all(const Inventory *inventory, const Needless *group, uint64_t *bytes) {
    const FatbinEntry *like = group->images.items[0]->entry;
    size_t count = 0;
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        const FatbinEntry *entry = image->entry;
        if (image->piece->role == ROLE_LOADED && entry->kind == like->kind &&
            entry->architecture == like->architecture && entry->suffix == like->suffix) {
            count++;
            *bytes += entry->stored.size;
        }
    }
    return count;
}

static const char *where(size_t count, size_t all) {
    return count == all ? "every source"
                        : arena_format("%s of %s sources", text_count(count), text_count(all));
}

/* The edit that drops a group's images and nothing else. The other sources need theirs. */
static const char *advise(const Inventory *inventory, const Needless *group, size_t all) {
    const Image *image = group->images.items[0];
    const char *name = group->architecture;
    bool is_ptx = image->entry->kind == FATBIN_PTX, has_both = false;
    const char *code = arena_format("code=%s_%s", is_ptx ? "compute" : "sm", name);
    if (group->images.count < all)
        return arena_format("compile only these without %s", code);
    Pieces pieces = siblings_of(inventory, image);
    for (size_t i = 0; i < pieces.count; i++)
        has_both |= pieces.items[i].entry.kind == (is_ptx ? FATBIN_CUBIN : FATBIN_PTX) &&
                    text_equal(inventory_architecture(&pieces.items[i].entry), name);
    return arena_format(
        "remove %s-%s from CMAKE_CUDA_ARCHITECTURES%s, or %s from -gencode", name,
        is_ptx ? "virtual" : "real",
        has_both ? arena_format(" (%s means %s-real;%s-virtual)", name, name, name) : "", code);
}

/* Few builds choose architectures by source, so most of an architecture must be a repeat. */
static void report_twin(Findings *findings, const Needless *group) {
    uint64_t bytes = 0;
    size_t all = count_all(findings->inventory, group, &bytes);
    if (!group->kernels || group->bytes < bytes / 2)
        return;
    const char *name = group->architecture;
    Finding *finding = findings_add(findings, "twin_architecture", arena_format("sm_%s", name));
    bool is_concatenated = false;
    for (size_t i = 0; i < group->images.count; i++) {
        const Image *image = group->images.items[i];
        bool is_member = image->entry->size < image->entry->whole_size;
        finding_claim_image(finding, image, is_member ? 0 : 1);
        is_concatenated |= is_member;
    }
    finding_say(
        finding, "in %s it has the very code of sm_%s, which its GPUs run too; %s%s",
        where(group->images.count, all), group->twin, advise(findings->inventory, group, all),
        is_concatenated ? ". That saves compiling; --concat has saved most of the bytes" : "");
}

static void report_ptx(Findings *findings, const Needless *group) {
    uint64_t bytes = 0;
    size_t all = count_all(findings->inventory, group, &bytes);
    const char *name = group->architecture;
    Finding *finding = findings_add(findings, "unneeded_ptx", arena_format("compute_%s", name));
    for (size_t i = 0; i < group->images.count; i++)
        finding_claim_image(finding, group->images.items[i], 1);
    finding_say(finding,
                "in %s, each GPU that could use this PTX has machine code or newer PTX; %s",
                where(group->images.count, all), advise(findings->inventory, group, all));
}

void architectures_find(Findings *findings) {
    const Inventory *inventory = findings->inventory;
    Groups twins = {0}, ptx = {0};
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i], *twin;
        if (image->piece->role != ROLE_LOADED || image->is_unreadable || image->entry->gfx)
            continue;
        if (image->entry->kind == FATBIN_PTX && !is_needed(inventory, image))
            add_needless(&ptx, image, "");
        else if (image->entry->kind == FATBIN_CUBIN && (twin = twin_of(inventory, image)))
            add_needless(&twins, image, inventory_architecture(twin->entry));
    }
    for (size_t i = 0; i < twins.list.count; i++)
        report_twin(findings, &twins.list.items[i]);
    for (size_t i = 0; i < ptx.list.count; i++)
        report_ptx(findings, &ptx.list.items[i]);
}
