/* The public functions, which go through the registries of all deferred libraries in the process.
 */
#ifndef INSTGEN_RUNTIME_LINK_LIBRARIES_H
#define INSTGEN_RUNTIME_LINK_LIBRARIES_H

#include "runtime/link/first_use.h"
#include "runtime/load/batch.h"
#include "runtime/load/timing.h"
/* It needs the types that those include. */
#include "runtime/link/api.h"

#define INSTGEN_LARGEST_PROFILE ((size_t)2 << 30)

typedef struct {
    pthread_mutex_t lock; /* taken under the dynamic loader's, so its holder must not call that */
    instgen_registry *first;
    instgen_jit_mode limit; /* for libraries that come later */
} instgen_libraries;

INSTGEN_SHARED instgen_libraries instgen_defer1_libraries = {PTHREAD_MUTEX_INITIALIZER, NULL,
                                                             INSTGEN_JIT_ON};

INSTGEN_RARE void instgen_add_library(instgen_registry *registry) {
    Dl_info info;
    registry->file = dladdr(registry, &info) ? info.dli_fname : "";
    pthread_mutex_lock(&instgen_defer1_libraries.lock);
    registry->jit.limit = instgen_defer1_libraries.limit;
    instgen_registry **place = &instgen_defer1_libraries.first;
    while (*place)
        place = &(*place)->next;
    *place = registry;
    pthread_mutex_unlock(&instgen_defer1_libraries.lock);
}

INSTGEN_RARE void instgen_remove_library(instgen_registry *registry) {
    pthread_mutex_lock(&instgen_defer1_libraries.lock);
    instgen_registry **place = &instgen_defer1_libraries.first;
    while (*place != registry)
        place = &(*place)->next;
    *place = registry->next;
    pthread_mutex_unlock(&instgen_defer1_libraries.lock);
}

/* Runs the statement that follows for each library, under the lock. It must not leave. */
#define INSTGEN_FOR_EACH_LIBRARY(registry)                                                         \
    for (instgen_registry *registry = /* NOLINT(bugprone-macro-parentheses) */ (                   \
             pthread_mutex_lock(&instgen_defer1_libraries.lock), instgen_defer1_libraries.first);  \
         (registry) || (pthread_mutex_unlock(&instgen_defer1_libraries.lock), 0);                  \
         (registry) = (registry)->next)

/* A library that stays loaded while it is worked on, with no lock held. */
typedef struct {
    instgen_registry *registry; /* NULL after the last */
    void *handle;               /* the dynamic loader's; NULL for the program itself */
    size_t place;               /* in the list */
} instgen_held_library;

/* Lets go of the library, which is zeroed at first, and holds the next. False if there is none. */
INSTGEN_RARE bool instgen_hold_next_library(instgen_held_library *held) {
    if (held->handle)
        dlclose(held->handle);
    for (bool is_listed = false; !is_listed;) {
        char file[INSTGEN_PATH_SIZE] = "";
        size_t place = 0;
        held->registry = NULL;
        INSTGEN_FOR_EACH_LIBRARY(registry) {
            if (place++ == held->place) {
                held->registry = registry;
                instgen_path(file, "%s", registry->file);
            }
        }
        if (!held->registry)
            return false;
        held->handle = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
        INSTGEN_FOR_EACH_LIBRARY(registry) { /* it may have left meanwhile */
            is_listed = is_listed || registry == held->registry;
        }
    }
    held->place++;
    return true;
}

/* Whether the text of a profile has a kernel's name between quotes. */
INSTGEN_RARE bool instgen_profile_names(const char *profile, size_t size, const char *name) {
    size_t length = strlen(name);
    const char *end = profile + size;
    for (const char *at = profile;
         (at = (const char *)memmem(at, (size_t)(end - at), name, length)) != NULL; at += length)
        if (at > profile && at[-1] == '"' && at[length] == '"')
            return true;
    return false;
}

/* Adds a unit's kernels that a GPU would have to link, and that the profile names if there is one.
 * False if there is no memory. */
INSTGEN_RARE bool instgen_want_kernels(instgen_batch *batch, instgen_item ***items,
                                       instgen_unit *unit, const char *profile, size_t size) {
    instgen_item **more =
        unit ? (instgen_item **)realloc((void *)*items,
                                        (batch->count + unit->kernel_count + 1) * sizeof *more)
             : NULL;
    if (!more)
        return false;
    *items = more;
    for (instgen_deferred *kernel = unit->kernels; kernel < unit->kernels + unit->kernel_count;
         kernel++)
        if (!instgen_is_stripped(unit) && !instgen_is_prelinked(kernel, batch->capability) &&
            (!profile || instgen_profile_names(profile, size, kernel->name)))
            more[batch->count++] = &kernel->item;
    return true;
}

/* Leaves the cause of the batch's failure for instgen_defer_error. */
INSTGEN_RARE void instgen_blame_batch(const instgen_batch *batch) {
    bool found = false;
    for (size_t i = 0; !found && i < batch->count; i++) {
        const instgen_deferred *kernel = instgen_kernel_of(batch->items[i]);
        instgen_task *task = instgen_claim(batch->jit, batch->items[i], batch->capability);
        found = task && task->status == batch->status;
        if (found)
            instgen_fail_kernel(kernel->name, kernel->unit->source, task->status, task->error);
        if (task)
            instgen_release(batch->jit, task);
    }
}

INSTGEN_RARE instgen_status instgen_fail_warm_up(instgen_status status, const char *cause,
                                                 const char *detail) {
    snprintf(instgen_defer1_failure, sizeof instgen_defer1_failure,
             "cannot link the deferred kernels: %s%s", cause, detail);
    return status;
}

INSTGEN_RARE instgen_status instgen_precompile_library(instgen_registry *registry,
                                                       const char *profile, size_t size,
                                                       int capability) {
    instgen_jit_mode mode = instgen_allowed(&registry->jit);
    instgen_batch batch = {&registry->jit,         NULL,  0, capability,
                           mode == INSTGEN_JIT_ON, false, 0, INSTGEN_OK};
    instgen_item **items = NULL;
    bool listed = true;
    for (instgen_registered_unit *unit = __atomic_load_n(&registry->units, __ATOMIC_ACQUIRE);
         listed && unit; unit = unit->next)
        listed =
            instgen_want_kernels(&batch, &items, instgen_open_unit(registry, unit), profile, size);
    batch.items = items;
    if (batch.count && mode == INSTGEN_JIT_OFF)
        batch.status = instgen_fail_warm_up(INSTGEN_JIT_UNAVAILABLE, INSTGEN_FORBIDDEN, "");
    else if (!listed || (batch.count && !instgen_open_jit(batch.jit)))
        batch.status =
            instgen_fail_warm_up(INSTGEN_JIT_UNAVAILABLE, "there is not enough memory", "");
    else if (batch.count && instgen_run_batch(&batch, 0) != INSTGEN_OK)
        instgen_blame_batch(&batch);
    free((void *)items);
    return batch.status;
}

/* They are weak, since two static libraries in one program each bring a copy. */

__attribute__((weak)) instgen_status instgen_defer_precompile(const char *profile, int capability) {
    size_t size = 0, whole;
    char *text = profile ? instgen_read(profile, INSTGEN_LARGEST_PROFILE, &size, &whole) : NULL;
    if (profile && !text)
        return instgen_fail_warm_up(INSTGEN_BAD_ARGUMENT, "cannot read the profile ", profile);
    instgen_status status = INSTGEN_OK;
    capability = capability ? capability : instgen_current_capability();
    if (capability <= 0) {
        status = instgen_fail_warm_up(INSTGEN_LOAD_FAILED, "there is no GPU to link them for", "");
    } else {
        for (instgen_held_library held = {NULL, NULL, 0}; instgen_hold_next_library(&held);) {
            instgen_status own = instgen_precompile_library(held.registry, text, size, capability);
            status = own == INSTGEN_OK ? status : own;
        }
    }
    free(text);
    return status;
}

__attribute__((weak)) instgen_status instgen_defer_load(const void *kernel) {
    instgen_status status = INSTGEN_OK;
    for (instgen_held_library held = {NULL, NULL, 0}; instgen_hold_next_library(&held);) {
        instgen_stub *stub = instgen_find_stub(held.registry, kernel);
        if (stub && status == INSTGEN_OK)
            status = held.registry->load(stub);
    }
    return status;
}

__attribute__((weak)) const char *instgen_defer_error(void) {
    return instgen_defer1_failure;
}

__attribute__((weak)) void instgen_defer_limit(instgen_jit_mode mode) {
    __atomic_store_n(&instgen_defer1_libraries.limit, mode, __ATOMIC_RELAXED);
    INSTGEN_FOR_EACH_LIBRARY(registry) {
        __atomic_store_n(&registry->jit.limit, mode, __ATOMIC_RELAXED);
    }
}

__attribute__((weak)) instgen_jit_stats instgen_defer_stats(void) {
    uint64_t sum[sizeof(instgen_jit_stats) / sizeof(uint64_t)] = {0}, own[sizeof sum / sizeof *sum];
    instgen_jit_stats stats;
    INSTGEN_FOR_EACH_LIBRARY(registry) {
        stats = instgen_read_stats(&registry->jit);
        memcpy(own, &stats, sizeof own);
        for (size_t i = 0; i < sizeof sum / sizeof *sum; i++)
            sum[i] += own[i];
    }
    memcpy(&stats, sum, sizeof stats);
    return stats;
}

#endif
