#include "audit/read/shares.h"

#include <math.h>
#include <stdlib.h>

/* Measured on nvcc 13: what a cubin with nothing in it stores, and what a kernel's sections and
 * symbols add to its code, whose name is among them this many times. */
enum { EMPTY_CUBIN = 1800, EMPTY_PACKED_CUBIN = 700, KERNEL_OVERHEAD = 1200, NAME_COPIES = 6 };
/* Code that is already in a compressed cubin takes this many times less room again. */
enum { REPEAT_SHRINKS = 50 };

static size_t add_share(Inventory *inventory, Part part, uint64_t bytes) {
    *LIST_ADD(inventory->shares) = (Share){.part = part, .bytes = bytes};
    return inventory->shares.count - 1;
}

/* Scales shares so that they add up to `total`, unless all are 0. Returns their new sum. */
static uint64_t scale(Share *shares, size_t count, uint64_t total) {
    double sum = 0, done = 0;
    uint64_t given = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)shares[i].bytes;
    for (size_t i = 0; i < count && sum > 0; i++) {
        done += (double)shares[i].bytes;
        shares[i].bytes = (uint64_t)(done / sum * (double)total) - given;
        given += shares[i].bytes;
    }
    return given;
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* Adds a hash to a table that has room for it, and says whether it was new. */
static bool is_first(uint64_t *table, size_t size, uint64_t hash) {
    size_t at = (size_t)(hash % size);
    while (table[at] && table[at] != hash)
        at = (at + 1) % size;
    bool is_new = !table[at];
    table[at] = hash;
    return is_new;
}

/* The kernels' shares hold weights until they are scaled. */
static void weigh_kernels(Inventory *inventory, Kernels kernels, bool is_packed) {
    uint64_t *seen = NEW(uint64_t, 2 * kernels.count);
    for (size_t k = 0; k < kernels.count; k++) {
        const Kernel *kernel = &kernels.items[k];
        bool is_repeat = is_packed && !is_first(seen, 2 * kernels.count, kernel->hash);
        uint64_t weight = (kernel->size / (is_repeat ? REPEAT_SHRINKS : 1)) + KERNEL_OVERHEAD +
                          (strlen(kernel->symbol) * (is_packed ? 1 : NAME_COPIES));
        *LIST_ADD(inventory->shares) = (Share){PART_KERNELS, true, weight, kernel->size, 0};
    }
}

/* In this order: kernels, tables, the other variables, device functions and the headers. */
static void divide_cubin(Inventory *inventory, const Image *image) {
    const CubinContents *cubin = &image->cubin;
    const FatbinEntry *entry = image->entry;
    bool is_packed = entry->codec != CODEC_NONE;
    /* The members of a concatenation have one compressed copy of a table between them. */
    double own = entry->whole_size ? (double)entry->size / (double)entry->whole_size : 1;
    uint64_t left = entry->stored.size;
    uint64_t headers =
        least(left / 2, is_packed ? (uint64_t)(own * EMPTY_PACKED_CUBIN) : EMPTY_CUBIN);
    weigh_kernels(inventory, cubin->kernels, is_packed);
    uint64_t data = cubin->data.other_bytes / (is_packed ? 2 : 1), code = 0;
    for (size_t t = 0; t < cubin->data.tables.count; t++)
        add_share(inventory, PART_VARIABLES, cubin->data.tables.items[t].packed_size);
    add_share(inventory, PART_VARIABLES, data);
    size_t functions = add_share(inventory, PART_FUNCTIONS, 0);

    Share *kernels = &inventory->shares.items[image->first_share];
    for (size_t t = 0; t < cubin->data.tables.count; t++)
        data += cubin->data.tables.items[t].packed_size;
    for (size_t k = 0; k < cubin->kernels.count; k++)
        code += kernels[k].bytes;
    left -= headers;
    left -= scale(kernels + cubin->kernels.count, cubin->data.tables.count + 1,
                  least(left, (uint64_t)(own * (double)data)));
    if (cubin->function_bytes)
        left -= inventory->shares.items[functions].bytes =
            (uint64_t)((double)cubin->function_bytes / (double)(cubin->function_bytes + code) *
                       (double)left);
    left -= scale(kernels, cubin->kernels.count, left);
    add_share(inventory, PART_HEADERS, headers + left);
}

static void divide_ir(Inventory *inventory, const Image *image) {
    size_t count = image->piece->kernels.count;
    for (size_t k = 0; k < count; k++)
        *LIST_ADD(inventory->shares) = (Share){PART_DEFERRED, true, 1, 0, 0};
    uint64_t given = count ? scale(&inventory->shares.items[image->first_share], count,
                                   image->entry->stored.size)
                           : 0;
    add_share(inventory, PART_DEFERRED, image->entry->stored.size - given);
}

/* The cubin of a unit that is most like its PTX, or NULL. */
static const Image *nearest_cubin(const Inventory *inventory, const Image *ptx) {
    const AuditUnit *unit = &inventory->units.items[ptx->unit];
    const Image *nearest = NULL;
    double nearest_distance = INFINITY;
    for (size_t i = unit->first; i < unit->first + unit->count; i++) {
        const Image *image = &inventory->images.items[i];
        double distance = fabs((double)image->entry->architecture - ptx->entry->architecture) +
                          (image->entry->suffix == ptx->entry->suffix ? 0 : 0.5);
        if (image->cubin.hash && image->piece->role == ptx->piece->role &&
            distance < nearest_distance) {
            nearest = image;
            nearest_distance = distance;
        }
    }
    return nearest;
}

/* PTX is not read. It has the kernels and tables of a cubin, and is divided as that is. */
static void divide_ptx(Inventory *inventory, const Image *image) {
    const Image *cubin =
        image->piece->role == ROLE_PRELINKED ? NULL : nearest_cubin(inventory, image);
    size_t count = cubin ? cubin->share_count - 1 : 0;
    for (size_t i = 0; i < count; i++) {
        size_t added =
            add_share(inventory, PART_PTX, inventory->shares.items[cubin->first_share + i].bytes);
        Share *shares = inventory->shares.items;
        shares[added].in_ptx = shares[cubin->first_share + i].in_ptx;
        shares[cubin->first_share + i].in_ptx = added;
    }
    uint64_t stored = image->entry->stored.size,
             content = least(stored, image->entry->payload.size);
    uint64_t given =
        count ? scale(&inventory->shares.items[image->first_share], count, content) : 0;
    add_share(inventory, PART_PTX, stored - given);
}

static void divide_image(Inventory *inventory, Image *image) {
    Role role = image->piece->role;
    FatbinKind kind = image->entry->kind;
    uint64_t stored = image->entry->stored.size;
    image->first_share = inventory->shares.count;
    if (role == ROLE_DATA || image->is_unreadable)
        add_share(inventory, role == ROLE_DATA ? PART_DATA : PART_UNREADABLE, stored);
    else if (role == ROLE_DEFERRED)
        divide_ir(inventory, image);
    else if (role == ROLE_FRAGMENT)
        add_share(inventory, PART_FRAGMENTS, stored);
    else if (kind == FATBIN_PTX)
        divide_ptx(inventory, image);
    else if (kind != FATBIN_CUBIN)
        add_share(inventory, kind == FATBIN_LTO ? PART_LTO : PART_TILE_IR, stored);
    else if (image->is_leftover)
        add_share(inventory, PART_RELOCATABLE, stored);
    else
        divide_cubin(inventory, image);
    image->share_count = inventory->shares.count - image->first_share;
}

void shares_divide(Inventory *inventory) {
    for (int is_ptx = 0; is_ptx <= 1; is_ptx++)
        for (size_t i = 0; i < inventory->images.count; i++)
            if ((inventory->images.items[i].entry->kind == FATBIN_PTX) == is_ptx)
                divide_image(inventory, &inventory->images.items[i]);
}

uint64_t shares_bytes(const Inventory *inventory, size_t share) {
    uint64_t bytes = 0;
    do
        bytes += inventory->shares.items[share].bytes;
    while ((share = inventory->shares.items[share].in_ptx));
    return bytes;
}
