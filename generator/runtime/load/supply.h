/* Gets a kernel's code from the cache or from a maker, once however many threads ask. It needs no
 * GPU, so `instgen precompile` runs it too. */
#ifndef INSTGEN_RUNTIME_LOAD_SUPPLY_H
#define INSTGEN_RUNTIME_LOAD_SUPPLY_H

#include "runtime/load/cache.h"
#include "runtime/load/jit_types.h"
#include "runtime/load/toolkit.h"

#include <pthread.h>

/* A kernel's code, in the form that its maker chooses. */
typedef struct {
    char *bytes; /* the owner frees them */
    size_t size;
} instgen_binary;

typedef struct instgen_task instgen_task;

/* A kernel that can be made. A maker tells its items apart by their addresses. */
typedef struct {
    instgen_task *tasks; /* one for each kind of GPU that it was wanted for */
} instgen_item;

/* One item on one kind of GPU. Only the thread that has claimed it changes it. */
struct instgen_task {
    instgen_task *next; /* the same item on other GPUs */
    const instgen_item *item;
    int capability;
    bool claimed;
    instgen_binary binary; /* code that is not yet loaded */
    int store_error;       /* 0 if the code is in the cache, else an errno */
    const void *kernel;    /* once it is loaded */
    bool lasting;          /* every GPU can run it */
    instgen_status status; /* of the last attempt */
    char *error;           /* its cause, or NULL */
};

/* What is set up at the first call. */
typedef struct {
    instgen_toolkit toolkit;
    instgen_cache cache;
    int store_error; /* of the last write to the cache */
    instgen_jit_stats stats;
    void *own; /* the maker's */
} instgen_jit_state;

typedef struct instgen_jit instgen_jit;

/* Makes kernels' code. Claiming, caching and loading happen around it. Texts are the caller's to
 * free, and NULL if there is no memory. */
typedef struct {
    const char *step; /* what the timing table calls opening its tool */
    /* Sets `own`, and finds the toolkit. False if it cannot. */
    bool (*open)(const void *source, instgen_jit_state *state);
    /* How messages call an item. This text is not freed. */
    const char *(*name)(const instgen_jit_state *state, const instgen_item *item);
    /* A text that is the same for the items that are made from one source. */
    char *(*origin)(const instgen_jit_state *state, const instgen_item *item);
    /* Whether the task's GPU can run the item. If not, it sets `*error`. */
    bool (*admit)(const instgen_jit_state *state, const instgen_task *task, char **error);
    /* Everything that decides the task's code, when the toolkit has this stamp. */
    char *(*key)(const instgen_jit_state *state, const instgen_task *task, const char *stamp);
    /* Sets the task's binary, or `*error`. It counts its own attempts in the stats. */
    instgen_status (*make)(instgen_jit *jit, instgen_task *task, char **error);
} instgen_maker;

/* A maker, and all that it has made. */
struct instgen_jit {
    const instgen_maker *maker;
    const void *source;   /* for the maker's `open` */
    pthread_mutex_t lock; /* held only briefly: never while code is made */
    pthread_cond_t released;
    instgen_jit_mode limit;   /* that the program has set */
    instgen_jit_state *state; /* NULL until the first call */
};

#define INSTGEN_JIT_INITIALIZER(maker, source)                                                     \
    { maker, source, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, INSTGEN_JIT_ON, NULL }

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

/* The stricter of what the program and INSTGEN_JIT allow. A word that is not known forbids all. */
INSTGEN_RARE instgen_jit_mode instgen_allowed(instgen_jit *jit) {
    instgen_jit_mode own = __atomic_load_n(&jit->limit, __ATOMIC_RELAXED), set = INSTGEN_JIT_OFF;
    if (!instgen_setting("INSTGEN_JIT") || instgen_setting_is("INSTGEN_JIT", INSTGEN_YES))
        set = INSTGEN_JIT_ON;
    else if (instgen_setting_is("INSTGEN_JIT", " cache "))
        set = INSTGEN_JIT_CACHE;
    return own > set ? own : set;
}

#define INSTGEN_FORBIDDEN "run-time compilation is forbidden, by INSTGEN_JIT or by the program"

/* The state, which the first call sets up. NULL if the maker cannot. */
INSTGEN_RARE instgen_jit_state *instgen_open_jit(instgen_jit *jit) {
    pthread_mutex_lock(&jit->lock);
    instgen_jit_state *state = jit->state;
    if (!state && (state = (instgen_jit_state *)calloc(1, sizeof *state))) {
        uint64_t start = instgen_now();
        if (jit->maker->open(jit->source, state)) {
            instgen_find_cache(&state->cache);
            instgen_count(&state->stats.search, start + state->stats.bundle.nanoseconds);
            __atomic_store_n(&jit->state, state, __ATOMIC_RELEASE);
        } else {
            free(state);
            state = NULL;
        }
    }
    pthread_mutex_unlock(&jit->lock);
    return state;
}

/* Waits until no other thread works on the task, and takes it. NULL if there is no memory. */
INSTGEN_RARE instgen_task *instgen_claim(instgen_jit *jit, instgen_item *item, int capability) {
    pthread_mutex_lock(&jit->lock);
    instgen_task *task = item->tasks;
    while (task && task->capability != capability)
        task = task->next;
    if (!task && (task = (instgen_task *)calloc(1, sizeof *task))) {
        task->next = item->tasks;
        task->item = item;
        task->capability = capability;
        item->tasks = task;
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

INSTGEN_RARE bool instgen_has_toolkit(const instgen_jit_state *state) {
    return *state->toolkit.library && !*state->toolkit.headers.missing;
}

/* The key of the entry that holds the stamp of the toolkit which last filled the cache with the
 * kernels of an item's source. */
INSTGEN_RARE char *instgen_filler_key(char *key, const instgen_jit *jit, const instgen_item *item) {
    char *origin = jit->maker->origin(jit->state, item);
    instgen_path(key, "filler of %s", origin ? origin : "");
    free(origin);
    return key;
}

/* That stamp, which the caller frees; or NULL. */
INSTGEN_RARE char *instgen_read_filler(const instgen_jit *jit, const instgen_item *item) {
    char key[INSTGEN_PATH_SIZE];
    size_t size;
    return instgen_cache_get(&jit->state->cache, instgen_filler_key(key, jit, item), &size);
}

/* Makes this process's toolkit the filler. */
INSTGEN_RARE void instgen_note_filler(const instgen_jit *jit, const instgen_item *item) {
    char key[INSTGEN_PATH_SIZE], *filler = instgen_read_filler(jit, item);
    const char *stamp = jit->state->toolkit.stamp;
    if (!filler || strcmp(filler, stamp) != 0)
        instgen_cache_put(&jit->state->cache, instgen_filler_key(key, jit, item), stamp,
                          strlen(stamp));
    free(filler);
}

/* Takes from the cache what the toolkit with this stamp, which may be NULL, made for the task. */
INSTGEN_RARE bool instgen_fetch(instgen_jit *jit, instgen_task *task, const char *stamp) {
    uint64_t start = instgen_now();
    char *key = stamp ? jit->maker->key(jit->state, task, stamp) : NULL;
    task->binary.bytes =
        key ? instgen_cache_get(&jit->state->cache, key, &task->binary.size) : NULL;
    free(key);
    if (!task->binary.bytes)
        return false;
    task->store_error = 0;
    instgen_count(&jit->state->stats.hits, start);
    return instgen_conclude(task, INSTGEN_OK, NULL);
}

INSTGEN_RARE void instgen_store(instgen_jit *jit, instgen_task *task) {
    instgen_jit_state *state = jit->state;
    uint64_t start = instgen_now();
    char *key = jit->maker->key(state, task, state->toolkit.stamp);
    task->store_error =
        key ? instgen_cache_put(&state->cache, key, task->binary.bytes, task->binary.size) : ENOMEM;
    free(key);
    __atomic_store_n(&state->store_error, task->store_error, __ATOMIC_RELAXED);
    if (task->store_error)
        return;
    instgen_note_filler(jit, task->item);
    instgen_cache_trim(&state->cache);
    instgen_count(&state->stats.store, start);
}

/* Runs the maker, and says so if INSTGEN_JIT_LOG asks for it. */
INSTGEN_RARE bool instgen_make(instgen_jit *jit, instgen_task *task) {
    const instgen_toolkit *toolkit = &jit->state->toolkit;
    if (!*toolkit->library)
        return instgen_conclude(task, INSTGEN_JIT_UNAVAILABLE,
                                instgen_say_tool_is_missing(toolkit));
    bool logs = instgen_setting_is("INSTGEN_JIT_LOG", INSTGEN_YES);
    const char *name = jit->maker->name(jit->state, task->item);
    if (logs)
        fprintf(stderr, "instgen: %s starts on %s for sm_%d\n", toolkit->tool->name, name,
                task->capability);
    uint64_t start = instgen_now();
    char *error = NULL;
    instgen_status status = jit->maker->make(jit, task, &error);
    if (logs)
        fprintf(stderr, "instgen: %s %s after %llu ms on %s\n", toolkit->tool->name,
                status == INSTGEN_OK ? "ends" : "fails",
                (unsigned long long)((instgen_now() - start) / 1000000), name);
    if (status == INSTGEN_OK)
        instgen_store(jit, task);
    return instgen_conclude(task, status, error);
}

/* After a miss, adds to the task's error that the cache has a file for it all the same. */
INSTGEN_RARE bool instgen_blame_damage(const instgen_jit *jit, instgen_task *task,
                                       const char *stamp) {
    const instgen_cache *cache = &jit->state->cache;
    char path[INSTGEN_PATH_SIZE];
    char *key = stamp && task->error && instgen_cache_is_safe(cache)
                    ? jit->maker->key(jit->state, task, stamp)
                    : NULL;
    bool is_damaged = key && access(instgen_cache_path(path, cache, key), F_OK) == 0;
    if (is_damaged)
        instgen_conclude(
            task, task->status,
            instgen_format("%s; it is damaged in the cache, as %s", task->error, path));
    free(key);
    return is_damaged;
}

/* Gives a claimed task its binary, or notes why it cannot. What the maker refused is not tried
 * again. A process that cannot or may not make code takes that of the cache's filler. */
INSTGEN_RARE bool instgen_supply(instgen_jit *jit, instgen_task *task, bool may_compile) {
    const instgen_jit_state *state = jit->state;
    char *error = NULL;
    if (task->status == INSTGEN_JIT_FAILED)
        return false;
    if (!jit->maker->admit(state, task, &error))
        return instgen_conclude(task, INSTGEN_NO_IMAGE, error);
    if (task->binary.bytes)
        return instgen_conclude(task, INSTGEN_OK, NULL);
    /* It is read each time, so that it is not evicted before the kernels are. */
    char *filler = instgen_read_filler(jit, task->item);
    bool makes = may_compile && instgen_has_toolkit(state);
    bool done =
        instgen_fetch(jit, task, state->toolkit.stamp) ||
        (!makes && instgen_fetch(jit, task, filler)) || (may_compile && instgen_make(jit, task)) ||
        (makes && task->status == INSTGEN_JIT_UNAVAILABLE && instgen_fetch(jit, task, filler));
    if (!done && !may_compile)
        instgen_conclude(
            task, INSTGEN_JIT_UNAVAILABLE,
            instgen_format("it is not in the cache (%s), and run-time compilation is forbidden",
                           *state->cache.folder ? state->cache.folder : "off"));
    if (!done && task->status == INSTGEN_JIT_UNAVAILABLE &&
        !instgen_blame_damage(jit, task, state->toolkit.stamp))
        instgen_blame_damage(jit, task, filler);
    free(filler);
    return done;
}

#endif
