/* The deferred units of one program or shared library, and their kernels by the addresses of the
 * host stubs. A unit's constructor registers here, and not with the CUDA runtime. */
#ifndef INSTGEN_RUNTIME_LINK_REGISTRY_H
#define INSTGEN_RUNTIME_LINK_REGISTRY_H

#include "runtime/link/maker.h"
#include "runtime/load/profile.h"

/* What nvcc's code hands to the CUDA runtime for a fatbin. */
typedef struct {
    int magic, version;
    const void *fatbin; /* in a deferred object, its record */
    void *unused;
} instgen_fatbin_wrapper;

typedef struct instgen_registered_unit {
    struct instgen_registered_unit *next;
    const instgen_record_head *record;
    instgen_unit unit; /* read at its first use */
    instgen_recorder recorder;
} instgen_registered_unit;

/* A kernel as the host knows it. */
typedef struct {
    const void *address;
    bool ready; /* a call has nothing to do: the kernel is loaded, and nothing is recorded */
    bool has_complained;
    const void *launch_handle; /* its cudaKernel_t, from its second launch on */
    const char *symbol;
    instgen_registered_unit *owner;
    instgen_deferred *kernel;       /* found at its first use */
    instgen_fatbin_wrapper wrapper; /* what the CUDA runtime was given */
    void **handle;                  /* and its answer; NULL until then */
} instgen_stub;

/* Open addressing. Launches read it without a lock, so one that is outgrown is kept. */
typedef struct instgen_stub_table {
    struct instgen_stub_table *outgrown;
    size_t mask, count;
    instgen_stub **places;
} instgen_stub_table;

typedef struct instgen_registry {
    struct instgen_registry *next; /* that of another library */
    instgen_jit jit;               /* its lock guards the rest */
    instgen_link_source *source;   /* the jit's */
    instgen_registered_unit *units;
    instgen_stub_table *stubs;
    const instgen_stub_table
        *retired; /* `stubs` after exit began, when threads may still read it */
    /* Gives a kernel to this library's own CUDA runtime. */
    instgen_status (*load)(instgen_stub *stub);
    const char *file; /* the library's, as the dynamic loader names it */
} instgen_registry;

/* The stub's place, or the free one where it would go. */
INSTGEN_INLINE instgen_stub **instgen_stub_place(const instgen_stub_table *table,
                                                 const void *address) {
    size_t at = (size_t)((uint64_t)(uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; at++) {
        instgen_stub **place = &table->places[at & table->mask];
        const instgen_stub *stub = __atomic_load_n(place, __ATOMIC_ACQUIRE);
        if (!stub || stub->address == address)
            return place;
    }
}

/* NULL if the address is not that of a deferred kernel. */
INSTGEN_INLINE instgen_stub *instgen_find_stub(instgen_registry *registry, const void *address) {
    const instgen_stub_table *table = __atomic_load_n(&registry->stubs, __ATOMIC_ACQUIRE);
    instgen_stub *stub =
        table ? __atomic_load_n(instgen_stub_place(table, address), __ATOMIC_ACQUIRE) : NULL;
    return stub && stub->address == address ? stub : NULL;
}

/* Keeps the table at most half full. False if there is no memory. */
INSTGEN_RARE bool instgen_make_room_for_stub(instgen_registry *registry) {
    instgen_stub_table *old = registry->stubs;
    if (old && 2 * old->count < old->mask)
        return true;
    size_t size = old ? 4 * (old->mask + 1) : 256;
    instgen_stub_table *table =
        (instgen_stub_table *)calloc(1, sizeof *table + size * sizeof *table->places);
    if (!table)
        return false;
    table->outgrown = old;
    table->mask = size - 1;
    table->count = old ? old->count : 0;
    table->places = (instgen_stub **)(void *)(table + 1);
    for (size_t i = 0; old && i <= old->mask; i++)
        if (old->places[i])
            *instgen_stub_place(table, old->places[i]->address) = old->places[i];
    __atomic_store_n(&registry->stubs, table, __ATOMIC_RELEASE);
    return true;
}

/* Where units share a template's stub, the first serves all, as with the CUDA runtime. A kernel for
 * which there is no memory stays unknown, and so fails at its launch. */
INSTGEN_LOCAL void instgen_add_stub(instgen_registry *registry, instgen_registered_unit *owner,
                                    const void *address, const char *symbol) {
    pthread_mutex_lock(&registry->jit.lock);
    instgen_stub *stub =
        !instgen_find_stub(registry, address) && instgen_make_room_for_stub(registry)
            ? (instgen_stub *)calloc(1, sizeof *stub)
            : NULL;
    if (stub) {
        stub->address = address;
        stub->symbol = symbol;
        stub->owner = owner;
        registry->stubs->count++;
        __atomic_store_n(instgen_stub_place(registry->stubs, address), stub, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&registry->jit.lock);
}

/* Reads a unit's record, the first time. NULL if there is no memory. */
INSTGEN_RARE instgen_unit *instgen_open_unit(instgen_registry *registry,
                                             instgen_registered_unit *registered) {
    instgen_unit *unit = &registered->unit;
    pthread_mutex_lock(&registry->jit.lock);
    bool is_open = unit->kernels || instgen_read_unit(registered->record, unit);
    if (is_open && !registry->source->major)
        registry->source->major = unit->major;
    if (is_open && registry->source->major == unit->major && registry->source->minor < unit->minor)
        registry->source->minor = unit->minor;
    pthread_mutex_unlock(&registry->jit.lock);
    return is_open ? unit : NULL;
}

/* A stub's kernel; NULL if no architecture's code has it. */
INSTGEN_LOCAL instgen_deferred *instgen_kernel_of_stub(instgen_registry *registry,
                                                       instgen_stub *stub) {
    instgen_deferred *kernel = __atomic_load_n(&stub->kernel, __ATOMIC_ACQUIRE);
    instgen_unit *unit = kernel ? NULL : instgen_open_unit(registry, stub->owner);
    for (uint32_t i = 0; unit && !kernel && i < unit->kernel_count; i++) {
        if (strcmp(unit->kernels[i].symbol, stub->symbol) == 0) {
            kernel = &unit->kernels[i];
            __atomic_store_n(&stub->kernel, kernel, __ATOMIC_RELEASE);
        }
    }
    return kernel;
}

#endif
