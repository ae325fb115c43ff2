/* Fills the cache ahead of time, on several threads. */
#ifndef INSTGEN_RUNTIME_JIT_BATCH_H
#define INSTGEN_RUNTIME_JIT_BATCH_H

#include "runtime/jit_supply.h"

#include <sched.h>

#define INSTGEN_MAX_THREADS 256
/* NVRTC recurses deeply, and some systems give a thread little stack. */
#define INSTGEN_THREAD_STACK ((size_t)16 << 20)

typedef struct {
    instgen_jit *jit;
    const bool *wanted; /* per instance; NULL for all that the spec allows on this GPU */
    uint32_t count;     /* of instances */
    int capability;
    bool may_compile;
    uint32_t next;         /* the first instance that no thread has taken */
    instgen_status status; /* of some instance that failed, or INSTGEN_OK */
} instgen_batch;

INSTGEN_RARE void *instgen_work_on_batch(void *context) {
    instgen_batch *batch = (instgen_batch *)context;
    for (uint32_t order;
         (order = __atomic_fetch_add(&batch->next, 1, __ATOMIC_RELAXED)) < batch->count;) {
        if (batch->wanted && !batch->wanted[order])
            continue;
        instgen_task *task = instgen_claim(batch->jit, order, batch->capability);
        instgen_status status = task ? INSTGEN_OK : INSTGEN_JIT_UNAVAILABLE;
        if (task) {
            if (!task->kernel && !instgen_supply(batch->jit, task, batch->may_compile))
                status = task->status;
            if (!task->store_error) /* otherwise this process, at least, need not compile again */
                instgen_drop_binary(task);
            instgen_release(batch->jit, task);
        }
        if (status != INSTGEN_OK && (batch->wanted || status != INSTGEN_NO_IMAGE))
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
    /* Even if every row was there: another toolkit may have added one since. */
    const instgen_workshop *shop = __atomic_load_n(&batch->jit->workshop, __ATOMIC_ACQUIRE);
    if (shop && batch->may_compile && instgen_has_toolkit(shop))
        instgen_note_filler(shop);
    return batch->status;
}

#endif
