/* Gets an instance's code from the cache or from NVRTC, once however many threads ask. It needs no
 * GPU, so `instgen precompile` runs it too. */
#ifndef INSTGEN_RUNTIME_JIT_SUPPLY_H
#define INSTGEN_RUNTIME_JIT_SUPPLY_H

#include "runtime/jit_cache.h"
#include "runtime/jit_pch.h"
#include "runtime/jit_types.h"

#include <pthread.h>

/* One instance on one kind of GPU. Only the thread that has claimed it changes it. */
typedef struct instgen_task {
    struct instgen_task *next; /* the same instance on other GPUs */
    uint32_t order;
    int capability;
    bool claimed;
    instgen_binary binary; /* code that is not yet loaded */
    int store_error;       /* 0 if the code is in the cache, else an errno */
    const void *kernel;    /* once it is loaded */
    bool lasting;          /* every GPU can run it */
    instgen_status status; /* of the last attempt */
    char *error;           /* its cause, or NULL */
} instgen_task;

/* What is set up at the first call. */
typedef struct {
    instgen_index_part index;
    instgen_pairs headers; /* unpacked at the first compile */
    instgen_toolkit toolkit;
    instgen_nvrtc nvrtc;
    instgen_cache cache;
    instgen_task **tasks; /* per instance */
    instgen_pch *pchs;
    int store_error; /* of the last write to the cache */
    instgen_jit_stats stats;
} instgen_workshop;

/* A bundle, and all that has been made from it. */
typedef struct {
    const unsigned char *bundle;
    pthread_mutex_t lock; /* held only briefly: never during a compile */
    pthread_cond_t released;
    instgen_jit_mode limit;     /* that the program has set */
    instgen_workshop *workshop; /* NULL until the first call */
} instgen_jit;

#define INSTGEN_JIT_INITIALIZER(bundle)                                                            \
    { bundle, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, INSTGEN_JIT_ON, NULL }

INSTGEN_RARE uint64_t instgen_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Counts a step that began at `start`. */
INSTGEN_RARE void instgen_count(instgen_jit_step *step, uint64_t start) {
    __atomic_fetch_add(&step->count, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&step->nanoseconds, instgen_now() - start, __ATOMIC_RELAXED);
}

/* Call it with the lock held. NULL if the bundle cannot be unpacked. */
INSTGEN_RARE instgen_workshop *instgen_open_workshop(instgen_jit *jit) {
    if (jit->workshop)
        return jit->workshop;
    uint64_t start = instgen_now();
    instgen_workshop *shop = (instgen_workshop *)calloc(1, sizeof *shop);
    if (shop && instgen_read_index(jit->bundle, &shop->index))
        shop->tasks = (instgen_task **)calloc(shop->index.order_count + 1, sizeof *shop->tasks);
    if (!shop || !shop->tasks) {
        if (shop)
            instgen_free_index(&shop->index);
        free(shop);
        return NULL;
    }
    instgen_count(&shop->stats.bundle, start);
    start = instgen_now();
    instgen_find_toolkit(&shop->toolkit, shop->index.cuda_major, shop->index.toolkit_headers, NULL);
    instgen_find_cache(&shop->cache);
    instgen_count(&shop->stats.search, start);
    __atomic_store_n(&jit->workshop, shop, __ATOMIC_RELEASE);
    return shop;
}

/* Waits until no other thread works on the task, and takes it. NULL if there is no memory. */
INSTGEN_RARE instgen_task *instgen_claim(instgen_jit *jit, uint32_t order, int capability) {
    pthread_mutex_lock(&jit->lock);
    instgen_workshop *shop = instgen_open_workshop(jit);
    instgen_task *task = shop ? shop->tasks[order] : NULL;
    while (task && task->capability != capability)
        task = task->next;
    if (shop && !task && (task = (instgen_task *)calloc(1, sizeof *task))) {
        task->next = shop->tasks[order];
        task->order = order;
        task->capability = capability;
        shop->tasks[order] = task;
    }
    while (task && task->claimed)
        pthread_cond_wait(&jit->released, &jit->lock);
    if (task)
        task->claimed = true;
    pthread_mutex_unlock(&jit->lock);
    return task;
}

INSTGEN_RARE void instgen_release(instgen_jit *jit, instgen_task *task) {
    pthread_mutex_lock(&jit->lock);
    task->claimed = false;
    pthread_cond_broadcast(&jit->released);
    pthread_mutex_unlock(&jit->lock);
}

/* Notes how an attempt ended, and takes over `error`. Returns whether it succeeded. */
INSTGEN_RARE bool instgen_conclude(instgen_task *task, instgen_status status, char *error) {
    free(task->error);
    task->error = error;
    task->status = status;
    return status == INSTGEN_OK;
}

INSTGEN_RARE void instgen_drop_binary(instgen_task *task) {
    free(task->binary.bytes);
    task->binary.bytes = NULL;
}

INSTGEN_RARE bool instgen_lacks_headers(const instgen_workshop *shop) {
    return *shop->index.toolkit_headers && !*shop->toolkit.include;
}

INSTGEN_RARE bool instgen_blame_missing_nvrtc(const instgen_workshop *shop, instgen_task *task) {
    const char *chosen = instgen_setting("INSTGEN_NVRTC");
    return instgen_conclude(
        task, INSTGEN_JIT_UNAVAILABLE,
        instgen_format("NVRTC (%s) was not found; install it, or name its file in INSTGEN_NVRTC",
                       chosen ? chosen : shop->toolkit.soname));
}

/* Everything that decides a kernel's code. */
INSTGEN_RARE char *instgen_task_key(const instgen_workshop *shop, const instgen_task *task,
                                    const char *stamp) {
    const instgen_order *order = &shop->index.orders[task->order];
    const instgen_recipe *recipe = &shop->index.recipes[order->recipe];
    instgen_target target = instgen_pick_target(recipe, task->capability);
    return instgen_format("%s\nsm_%d%s\nheaders %s\ntoolkit %s\n%s\n\n%s%s", order->address,
                          target.number, target.suffix, shop->index.digest, stamp, recipe->options,
                          recipe->source, order->prologue);
}

INSTGEN_RARE bool instgen_has_toolkit(const instgen_workshop *shop) {
    return *shop->toolkit.nvrtc && !instgen_lacks_headers(shop);
}

/* The key of the entry that names the toolkit which last filled the cache for this table. */
INSTGEN_RARE char *instgen_filler_key(char *key, const instgen_workshop *shop) {
    return instgen_path(key, "filler of %.1024s %s", shop->index.name, shop->index.digest);
}

INSTGEN_RARE void instgen_note_filler(const instgen_workshop *shop) {
    char key[INSTGEN_PATH_SIZE];
    const char *stamp = shop->toolkit.stamp;
    instgen_cache_put(&shop->cache, instgen_filler_key(key, shop), stamp, strlen(stamp));
}

INSTGEN_RARE bool instgen_fetch_of(const instgen_workshop *shop, instgen_task *task,
                                   const char *stamp) {
    char *key = stamp ? instgen_task_key(shop, task, stamp) : NULL;
    task->binary.bytes = key ? instgen_cache_get(&shop->cache, key, &task->binary.size) : NULL;
    free(key);
    return task->binary.bytes != NULL;
}

/* A process that cannot or may not compile takes the kernels of the toolkit that last filled the
 * cache, if its own has none. */
INSTGEN_RARE bool instgen_fetch(instgen_workshop *shop, instgen_task *task, bool may_compile) {
    uint64_t start = instgen_now();
    char key[INSTGEN_PATH_SIZE];
    size_t size;
    /* It is read each time, so that it is not evicted before the kernels are. */
    char *filler = instgen_cache_get(&shop->cache, instgen_filler_key(key, shop), &size);
    if (!instgen_fetch_of(shop, task, shop->toolkit.stamp) &&
        !(may_compile && instgen_has_toolkit(shop)))
        instgen_fetch_of(shop, task, filler);
    free(filler);
    if (task->binary.bytes) {
        task->store_error = 0;
        instgen_count(&shop->stats.hits, start);
    }
    return task->binary.bytes != NULL;
}

INSTGEN_RARE void instgen_store(instgen_workshop *shop, instgen_task *task) {
    uint64_t start = instgen_now();
    char *key = instgen_task_key(shop, task, shop->toolkit.stamp);
    task->store_error =
        key ? instgen_cache_put(&shop->cache, key, task->binary.bytes, task->binary.size) : ENOMEM;
    free(key);
    __atomic_store_n(&shop->store_error, task->store_error, __ATOMIC_RELAXED);
    if (task->store_error)
        return;
    instgen_note_filler(shop);
    instgen_cache_trim(&shop->cache);
    instgen_count(&shop->stats.store, start);
}

/* Opens NVRTC and unpacks the headers, the first time. Call it with the lock held. */
INSTGEN_RARE bool instgen_equip(instgen_jit *jit, instgen_task *task) {
    instgen_workshop *shop = jit->workshop;
    uint64_t start = instgen_now();
    if (!*shop->toolkit.nvrtc)
        return instgen_blame_missing_nvrtc(shop, task);
    if (!shop->nvrtc.newest) {
        const char *fault = instgen_open_nvrtc(&shop->nvrtc, shop->toolkit.nvrtc);
        if (!shop->nvrtc.newest)
            return instgen_conclude(
                task, INSTGEN_JIT_UNAVAILABLE,
                instgen_format("NVRTC cannot be used: %s", fault ? fault : shop->toolkit.nvrtc));
        instgen_count(&shop->stats.nvrtc, start);
    }
    if (shop->headers.text)
        return true;
    start = instgen_now();
    if (!instgen_read_pairs(jit->bundle, INSTGEN_PART_HEADERS, &shop->headers))
        return instgen_conclude(task, INSTGEN_JIT_UNAVAILABLE,
                                instgen_format("the bundle of headers cannot be unpacked"));
    instgen_count(&shop->stats.bundle, start);
    return true;
}

INSTGEN_RARE bool instgen_blame_compile(const instgen_workshop *shop, instgen_task *task,
                                        const char *log) {
    if (!instgen_lacks_headers(shop))
        return instgen_conclude(task, INSTGEN_JIT_FAILED,
                                instgen_format("NVRTC failed: %s", log ? log : "out of memory"));
    return instgen_conclude(
        task, INSTGEN_JIT_UNAVAILABLE,
        instgen_format("the CUDA toolkit's headers were not found; name the toolkit in "
                       "INSTGEN_CUDA_PATH, or generate with --bundle-toolkit. NVRTC says: %s",
                       log ? log : ""));
}

INSTGEN_RARE bool instgen_make(instgen_jit *jit, instgen_task *task) {
    instgen_workshop *shop = jit->workshop;
    const instgen_order *order = &shop->index.orders[task->order];
    const instgen_recipe *recipe = &shop->index.recipes[order->recipe];
    pthread_mutex_lock(&jit->lock);
    bool equipped = instgen_equip(jit, task);
    instgen_pch *pch = shop->nvrtc.has_pch && !instgen_setting_is("INSTGEN_JIT_PCH", INSTGEN_NO)
                           ? instgen_find_pch(&shop->pchs, order->recipe, task->capability)
                           : NULL;
    pthread_mutex_unlock(&jit->lock);
    if (!equipped)
        return false;
    instgen_compilation job = {&shop->headers,
                               shop->toolkit.include,
                               recipe,
                               instgen_pick_target(recipe, task->capability),
                               order->prologue,
                               &order->address,
                               1,
                               NULL};
    char *log = NULL;
    bool done = false;
    for (bool again = true; again && !done; pch = NULL) {
        uint64_t start = instgen_now();
        free(log);
        again = false;
        done = pch ? instgen_compile_with_pch(&shop->nvrtc, pch, &job, &task->binary, &log, &again)
                   : instgen_compile(&shop->nvrtc, &job, &task->binary, &log);
        instgen_count(done ? &shop->stats.compile : &shop->stats.failed, start);
    }
    if (done)
        instgen_store(shop, task);
    else
        instgen_blame_compile(shop, task, log);
    free(log);
    return done;
}

/* Gives a claimed task its binary, or notes why it cannot. A row that NVRTC refused is not tried
 * again. */
INSTGEN_RARE bool instgen_supply(instgen_jit *jit, instgen_task *task, bool may_compile) {
    instgen_workshop *shop = jit->workshop;
    const instgen_recipe *recipe = &shop->index.recipes[shop->index.orders[task->order].recipe];
    if (task->status == INSTGEN_JIT_FAILED)
        return false;
    if (!instgen_pick_target(recipe, task->capability).number)
        return instgen_conclude(task, INSTGEN_NO_IMAGE,
                                instgen_format("it has no image for this GPU (sm_%d): the spec "
                                               "allows it only on %s",
                                               task->capability,
                                               *recipe->targets ? recipe->targets : "none"));
    if (task->binary.bytes || instgen_fetch(shop, task, may_compile))
        return instgen_conclude(task, INSTGEN_OK, NULL);
    if (!may_compile)
        return instgen_conclude(task, INSTGEN_JIT_UNAVAILABLE,
                                instgen_format("it is not in the cache (%s), and run-time "
                                               "compilation is forbidden",
                                               *shop->cache.folder ? shop->cache.folder : "off"));
    return instgen_make(jit, task) && instgen_conclude(task, INSTGEN_OK, NULL);
}

#endif
