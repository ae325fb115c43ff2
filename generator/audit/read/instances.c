#include "audit/read/instances.h"

#include "audit/read/launchers.h"
#include "audit/read/workers.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Inventory *inventory;
    Map symbols;
    Name *names;  /* of each symbol */
    Map families; /* the keys of host functions begin with a space */
    Launchers launchers;
} Collection;

/* GCC adds .cold, .isra.0 and the like to the pieces and clones of a function. */
static const char *without_clone_suffix(const char *symbol) {
    const char *dot = strchr(symbol, '.');
    return dot ? arena_copy(symbol, (size_t)(dot - symbol)) : symbol;
}

static void demangle_one(void *context, size_t task, Buffer *scratch) {
    (void)scratch;
    Collection *collection = context;
    collection->names[task] = name_of_symbol(collection->symbols.keys.items[task]);
}

static void demangle_all(Collection *collection) {
    const Inventory *inventory = collection->inventory;
    for (size_t i = 0; i < inventory->images.count; i++) {
        const Image *image = &inventory->images.items[i];
        for (size_t k = 0; k < image->cubin.kernels.count; k++)
            map_add(&collection->symbols, image->cubin.kernels.items[k].symbol);
        for (size_t k = 0; k < image->piece->kernels.count; k++)
            map_add(&collection->symbols, image->piece->kernels.items[k]);
    }
    for (size_t o = 0; o < inventory->objects.count; o++)
        for (size_t k = 0; k < inventory->objects.items[o].registered.count; k++)
            map_add(&collection->symbols, inventory->objects.items[o].registered.items[k]);
    size_t kernels = collection->symbols.keys.count;
    for (size_t o = 0; o < inventory->objects.count; o++)
        for (size_t f = 0; f < inventory->objects.items[o].functions.count; f++)
            map_add(&collection->symbols,
                    without_clone_suffix(inventory->objects.items[o].functions.items[f].symbol));
    collection->names = NEW(Name, collection->symbols.keys.count);
    workers_run(demangle_one, collection, collection->symbols.keys.count);
    for (size_t k = 0; k < kernels; k++)
        launchers_add(&collection->launchers, &collection->names[k]);
}

static const Name *name_of(const Collection *collection, const char *symbol) {
    return &collection->names[map_find(&collection->symbols, symbol)];
}

static size_t instance_for(Collection *collection, const Name *name, bool is_host) {
    Inventory *inventory = collection->inventory;
    size_t instance =
        map_intern(&inventory->keys, is_host ? arena_format(" %s", name->key) : name->key);
    if (instance < inventory->instances.count)
        return instance;
    size_t family =
        map_intern(&collection->families, arena_format("%s%s", is_host ? " " : "", name->group));
    if (family == inventory->families.count)
        *LIST_ADD(inventory->families) = (Family){.name = name->group, .is_host = is_host};
    *LIST_ADD(inventory->families.items[family].instances) = instance;
    *LIST_ADD(inventory->instances) = (AuditInstance){.name = *name, .family = family};
    return instance;
}

static void add_copy(Inventory *inventory, Copy copy) {
    *LIST_ADD(inventory->instances.items[copy.instance].copies) = inventory->copies.count;
    *LIST_ADD(inventory->copies) = copy;
}

/* Whether a device link has made the copy of this relocatable kernel that will run. */
static bool is_linked(const Inventory *inventory, size_t instance, const FatbinEntry *entry) {
    const AuditInstance *kernel = &inventory->instances.items[instance];
    for (size_t i = 0; i < kernel->copies.count; i++) {
        const Copy *copy = &inventory->copies.items[kernel->copies.items[i]];
        if (inventory->objects.items[copy->object].is_device_link &&
            copy->image->piece->role == ROLE_LOADED &&
            copy->image->entry->architecture == entry->architecture)
            return true;
    }
    return false;
}

static void add_kernels(Collection *collection, const Image *image) {
    Inventory *inventory = collection->inventory;
    uint64_t total = 0, done = 0, given = 0;
    for (size_t k = 0; k < image->cubin.kernels.count; k++)
        total += image->cubin.kernels.items[k].size;
    for (size_t k = 0; k < image->cubin.kernels.count; k++) {
        const Kernel *kernel = &image->cubin.kernels.items[k];
        size_t instance = instance_for(collection, name_of(collection, kernel->symbol), false);
        done += kernel->size;
        double part = total ? (double)done / (double)total : 1;
        uint64_t stored = (uint64_t)(part * (double)image->entry->stored.size) - given;
        given += stored;
        if (image->piece->role == ROLE_RELOCATABLE && is_linked(inventory, instance, image->entry))
            continue;
        Cost cost = {.kernels = 1, .code_bytes = kernel->size, .stored_bytes = stored};
        add_copy(inventory, (Copy){.instance = instance,
                                   .object = image->object,
                                   .image = image,
                                   .cost = cost,
                                   .hash = kernel->hash,
                                   .is_stub = kernel->is_stub,
                                   .share = image->first_share + k});
    }
}

/* IR cannot be read, so its kernels share its bytes evenly, and none is known to equal another. */
static void add_deferred(Collection *collection, const Image *image) {
    Inventory *inventory = collection->inventory;
    Strings symbols = image->piece->kernels;
    for (size_t k = 0; k < symbols.count; k++) {
        uint64_t share = inventory->shares.items[image->first_share + k].bytes;
        add_copy(
            inventory,
            (Copy){.instance =
                       instance_for(collection, name_of(collection, symbols.items[k]), false),
                   .object = image->object,
                   .image = image,
                   .cost = {.kernels = 1, .deferred = 1, .stored_bytes = share, .ir_bytes = share},
                   .hash = inventory->copies.count,
                   .share = image->first_share + k});
    }
}

/* Adds to the copy that the unit's deferred piece has just made. */
static void add_prelinked(Collection *collection, const Image *image) {
    Inventory *inventory = collection->inventory;
    const char *symbol = image->piece->kernels.items[0];
    size_t number = instance_for(collection, name_of(collection, symbol), false);
    const AuditInstance *instance = &inventory->instances.items[number];
    for (size_t i = instance->copies.count; i-- > 0;) {
        Copy *copy = &inventory->copies.items[instance->copies.items[i]];
        const FatbinEntry *a = image->entry, *b = copy->image->entry;
        if (copy->object != image->object || a->container != b->container ||
            a->architecture != b->architecture || a->suffix != b->suffix)
            continue;
        copy->cost.prelinked = 1;
        cost_add(&copy->cost,
                 (Cost){.stored_bytes = a->stored.size, .prelinked_bytes = a->stored.size});
        for (size_t k = 0; k < image->cubin.kernels.count; k++)
            if (text_equal(image->cubin.kernels.items[k].symbol, symbol))
                copy->cost.code_bytes = image->cubin.kernels.items[k].size;
        return;
    }
}

static void add_image(Collection *collection, const Image *image) {
    if (image->piece->role == ROLE_DEFERRED)
        add_deferred(collection, image);
    else if (image->piece->role == ROLE_PRELINKED)
        add_prelinked(collection, image);
    else
        add_kernels(collection, image);
}

/* Adds a function, or a piece of one, unless an earlier stage of the build has shown it. */
static void add_function(Collection *collection, size_t object, const HostFunction *function,
                         const Name *name) {
    Inventory *inventory = collection->inventory;
    size_t number = instance_for(collection, name, true);
    AuditInstance *instance = &inventory->instances.items[number];
    Copy *last = instance->copies.count
                     ? &inventory->copies.items[instance->copies.items[instance->copies.count - 1]]
                     : NULL;
    if (last &&
        inventory->objects.items[last->object].stage < inventory->objects.items[object].stage)
        return;
    if (!last || last->object != object) {
        add_copy(inventory, (Copy){.instance = number, .object = object});
        last = &inventory->copies.items[inventory->copies.count - 1];
    }
    if (!strstr(function->symbol, ".cold") && (!last->place || !strchr(function->symbol, '.')))
        last->place = function->place;
    last->hash += function->hash;
    last->cost.code_bytes += function->size;
    last->private_bytes += function->is_private ? function->size : 0;
}

/* A constructor or destructor has several symbols at one place. The least stands for them all, so
 * that an object and a library agree. */
static void add_functions(Collection *collection, size_t number) {
    const Object *object = &collection->inventory->objects.items[number];
    Map places = {0};
    LIST(const HostFunction *) chosen = {0};
    for (size_t f = 0; f < object->functions.count; f++) {
        const HostFunction *function = &object->functions.items[f];
        const Name *name = name_of(collection, without_clone_suffix(function->symbol));
        if (!name->arguments.count || launchers_include(&collection->launchers, name))
            continue;
        size_t place =
            map_intern(&places, arena_format("%" PRIx64 " %s", function->place, name->full));
        if (place >= chosen.count)
            *LIST_ADD(chosen) = function;
        else if (strcmp(function->symbol, chosen.items[place]->symbol) < 0)
            chosen.items[place] = function;
    }
    for (size_t i = 0; i < chosen.count; i++)
        add_function(collection, number, chosen.items[i],
                     name_of(collection, without_clone_suffix(chosen.items[i]->symbol)));
}

Cost instances_cost(const Inventory *inventory, const AuditInstance *instance,
                    const bool *is_left_out) {
    Cost cost = {0};
    uint64_t shared_bytes = 0, private_bytes = 0;
    for (size_t i = 0; i < instance->copies.count; i++) {
        const Copy *copy = &inventory->copies.items[instance->copies.items[i]];
        if (is_left_out && is_left_out[copy->object])
            continue;
        cost.instances = 1;
        if (copy->image)
            cost_add(&cost, copy->cost);
        else if (copy->cost.code_bytes - copy->private_bytes > shared_bytes)
            shared_bytes = copy->cost.code_bytes - copy->private_bytes;
        private_bytes += copy->private_bytes;
    }
    cost_add(&cost, (Cost){.code_bytes = shared_bytes + private_bytes,
                           .stored_bytes = shared_bytes + private_bytes});
    return cost;
}

/* The first copy of a host function stands for what the linker keeps of them all. */
static void add_host_shares(Inventory *inventory, const AuditInstance *instance) {
    for (size_t i = 0; i < instance->copies.count; i++) {
        uint64_t bytes = i ? 0 : instance->cost.code_bytes;
        inventory->copies.items[instance->copies.items[i]].share = inventory->shares.count;
        *LIST_ADD(inventory->shares) = (Share){PART_HOST, false, bytes, bytes, 0};
    }
}

const Copy *instances_copy(const Inventory *inventory, const AuditInstance *instance, size_t i) {
    return &inventory->copies.items[instance->copies.items[i]];
}

void instances_collect(Inventory *inventory) {
    Collection collection = {.inventory = inventory};
    demangle_all(&collection);
    for (int relocatable = 0; relocatable <= 1; relocatable++)
        for (size_t i = 0; i < inventory->images.count; i++)
            if ((inventory->images.items[i].piece->role == ROLE_RELOCATABLE) == relocatable)
                add_image(&collection, &inventory->images.items[i]);
    for (Stage stage = STAGE_OBJECT; stage <= STAGE_LINKED; stage++)
        for (size_t o = 0; o < inventory->objects.count; o++)
            if (inventory->objects.items[o].stage == stage)
                add_functions(&collection, o);
    for (size_t i = 0; i < inventory->instances.count; i++) {
        AuditInstance *instance = &inventory->instances.items[i];
        instance->cost = instances_cost(inventory, instance, NULL);
        cost_add(&inventory->families.items[instance->family].cost, instance->cost);
        if (inventory->families.items[instance->family].is_host)
            add_host_shares(inventory, instance);
    }
}
