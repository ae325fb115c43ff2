#include "audit/read/workers.h"

#include "base/diag.h"
#include "base/os.h"
#include "base/text.h"

#include <stdatomic.h>
#include <string.h>

/* Each thread holds one decompressed entry, so more would cost memory for little time. */
#define MOST_THREADS 8
/* The arena gives so large a block a place of its own, so shrinking it frees the memory. */
#define LARGE_SCRATCH ((size_t)1 << 20)
#define STACK_SIZE ((size_t)128 << 20)

typedef struct {
    Work work;
    void *context;
    size_t count;
    atomic_size_t next;
} Queue;

typedef struct {
    Queue *queue;
    OsThread *thread;
    size_t task;
    const char *error;
    Buffer scratch;
    void *arena; /* leads to all that the thread allocated, so that none of it counts as leaked */
} Worker;

static void take_tasks(void *context) {
    Worker *worker = context;
    Queue *queue = worker->queue;
    while ((worker->task = atomic_fetch_add(&queue->next, 1)) < queue->count)
        queue->work(queue->context, worker->task, &worker->scratch);
}

static void run_worker(void *context) {
    Worker *worker = context;
    worker->arena = arena_alloc(1, 1);
    worker->error = diag_catch(take_tasks, worker);
    if (worker->scratch.capacity > LARGE_SCRATCH)
        arena_resize(worker->scratch.text, worker->scratch.capacity, 1);
    if (worker->error)
        atomic_store(&worker->queue->next, worker->queue->count);
}

void workers_run(Work work, void *context, size_t count) {
    workers_run_some(work, context, count, MOST_THREADS);
}

void workers_run_some(Work work, void *context, size_t count, size_t width) {
    Queue queue = {work, context, count, 0};
    size_t wanted = os_cores() < width ? os_cores() : width, started = 0;
    Worker *workers = NEW(Worker, wanted);
    int error = 0;
    while (started < wanted && started < count && !error) {
        workers[started].queue = &queue;
        error =
            os_start_thread(run_worker, &workers[started], STACK_SIZE, &workers[started].thread);
        started += !error;
    }
    if (error && !started)
        diag_fatal(NOWHERE, "cannot start a thread: %s", strerror(error));
    const Worker *failed = NULL;
    for (Worker *worker = workers; worker < workers + started; worker++) {
        os_wait_for_thread(worker->thread);
        if (worker->error && (!failed || worker->task < failed->task))
            failed = worker;
    }
    if (failed)
        workers_raise(failed->error);
}

void workers_raise(const char *error) {
    static const char lead[] = "instgen: error: ";
    diag_fatal(NOWHERE, "%s",
               text_trim(error + (text_starts_with(error, lead) ? strlen(lead) : 0)));
}
