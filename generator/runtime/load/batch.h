/* Fills the cache ahead of time, on several threads. */
#ifndef INSTGEN_RUNTIME_LOAD_BATCH_H
#define INSTGEN_RUNTIME_LOAD_BATCH_H

#include "runtime/load/supply.h"

#include <sched.h>

#define INSTGEN_MAX_THREADS 256
/* A compiler recurses deeply, and some systems give a thread little stack. */
#define INSTGEN_THREAD_STACK ((size_t)16 << 20)

typedef struct {
    instgen_jit *jit; /* which is open */
    instgen_item *const *items;
    size_t count;
    int capability;
    bool may_compile;
    bool all_must_run;     /* an item with no image for the GPU is a failure */
    size_t next;           /* the first item that no thread has taken */
    instgen_status status; /* of some item that failed, or INSTGEN_OK */
} instgen_batch;

INSTGEN_RARE instgen_status instgen_fill_cache(const instgen_batch *batch, instgen_item *item) {
    instgen_jit *jit = batch->jit;
    instgen_task *task = instgen_claim(jit, item, batch->capability);
    if (!task)
        return INSTGEN_JIT_UNAVAILABLE;
    bool done = task->kernel || instgen_supply(jit, task, batch->may_compile);
    instgen_status status = done ? INSTGEN_OK : task->status;
    if (!task->store_error) /* otherwise this process, at least, need not make it again */
        instgen_drop_binary(task);
    instgen_release(jit, task);
    /* Even if it was in the cache: another toolkit may have become the filler since. */
    if (done && batch->may_compile && instgen_has_toolkit(jit->state))
        instgen_note_filler(jit, item);
    return status;
}

INSTGEN_RARE void *instgen_work_on_batch(void *context) {
    instgen_batch *batch = (instgen_batch *)context;
    for (size_t i; (i = __atomic_fetch_add(&batch->next, 1, __ATOMIC_RELAXED)) < batch->count;) {
        instgen_status status = instgen_fill_cache(batch, batch->items[i]);
        if (status != INSTGEN_OK && (batch->all_must_run || status != INSTGEN_NO_IMAGE))
            __atomic_store_n(&batch->status, status, __ATOMIC_RELAXED);
    }
    return NULL;
}

/* `threads` is 0 for one on each core that the process may use. */
INSTGEN_RARE instgen_status instgen_run_batch(instgen_batch *batch, unsigned threads) {
    cpu_set_t cores;
    if (!threads)
        threads = sched_getaffinity(0, sizeof cores, &cores) == 0
                      ? (unsigned)CPU_COUNT(&cores)
                      : (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t helpers[INSTGEN_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, INSTGEN_THREAD_STACK);
    unsigned started = 0;
    while (started + 1 < threads && started + 1 < batch->count && started < INSTGEN_MAX_THREADS &&
           pthread_create(&helpers[started], &attributes, instgen_work_on_batch, batch) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    instgen_work_on_batch(batch);
    while (started)
        pthread_join(helpers[--started], NULL);
    return batch->status;
}

#endif
