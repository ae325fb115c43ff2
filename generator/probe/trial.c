/* Each context is parsed once for each side and architecture, and saved as a precompiled header.
 * Chunks of rows then start from that in child processes, so a crash costs one row. */
#include "probe/trial.h"

#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "probe/clang/instantiate.h"

#include <string.h>

/* Rows in a chunk: enough to hide the start of a parse, few enough to keep every core busy. */
#define SMALLEST_CHUNK 8
#define LARGEST_CHUNK 256
#define CHUNKS_PER_CORE 3

#define CRASHED "2\tlibclang crashed on this row"

/* A session, and the trials that its cache has no verdict on. */
typedef struct {
    Session *session;
    uint64_t architecture; /* its bit; 0 for the host side */
    Map missing_keys;
    LIST(const Trial *) missing;
    OsTemporary precompiled; /* its headers; none if they could not be saved */
} Lane;

typedef struct {
    Lane *lane;
    size_t first, count;
} Chunk;

typedef LIST(Chunk) Chunks;
typedef LIST(Lane *) Lanes;

typedef struct {
    const ProbeOptions *options;
    const Trials *trials;
    Map context_names;
    LIST(Lanes) of_context;
    Lanes busy;  /* those with missing verdicts */
    Lane **wave; /* those of them that are being worked on */
    Chunks chunks, crashed;
    size_t done, total;
    const char *header_errors;
} Run;

static const char *key_of(const Trial *trial) {
    return arena_format("%s\n%s\n%s", trial->text ? trial->text : "",
                        trial->declarator ? trial->declarator : "",
                        trial->address ? trial->address : "");
}

static Lane *open_lane(const Run *run, const Context *context, Arch arch, uint64_t bit) {
    Lane *lane = NEW(Lane, 1);
    *lane = (Lane){.session = session_open(run->options, context, arch, !bit, "trials"),
                   .architecture = bit};
    return lane;
}

static Lanes lanes_of(Run *run, const Context *context) {
    size_t index = map_intern(&run->context_names, arena_format("%p", (const void *)context));
    if (index == run->of_context.count) {
        Lanes *lanes = LIST_ADD(run->of_context);
        Archs archs = session_architectures(context);
        for (size_t a = 0; a < archs.count; a++)
            *LIST_ADD(*lanes) = open_lane(run, context, archs.items[a], UINT64_C(1) << a);
        if ((context->is_cuda || context->is_hip) && !run->trials->device_only)
            *LIST_ADD(*lanes) = open_lane(run, context, archs.items[archs.count - 1], 0);
    }
    return run->of_context.items[index];
}

static void note_if_missing(Run *run, const Trial *trial, const char *key) {
    Lanes lanes = lanes_of(run, trial->context);
    for (size_t l = 0; l < lanes.count; l++) {
        Lane *lane = lanes.items[l];
        if (cache_get(lane->session->cache, key) || !map_add(&lane->missing_keys, key))
            continue;
        if (!lane->missing.count)
            *LIST_ADD(run->busy) = lane;
        *LIST_ADD(lane->missing) = trial;
        run->total++;
    }
}

/* Task 0 does nothing, so that its `done` runs Trials.meanwhile in the parent at once. Each other
 * task is a lane. */
static void precompile(void *context, size_t task, Buffer *result) {
    const Lane *lane = task ? ((const Run *)context)->wave[task - 1] : NULL;
    if (lane)
        instantiate_headers(lane->session, lane->missing.items, lane->missing.count, result);
}

static void store_files(Lane *lane, const char *file, const Buffer *result) {
    for (; file < result->text + result->length; file += strlen(file) + 1)
        session_depend(lane->session, file);
}

static void store_headers(void *context, size_t task, const Buffer *result) {
    Run *run = context;
    if (!task) {
        if (run->trials->meanwhile && run->wave == run->busy.items)
            run->trials->meanwhile(run->trials->context);
        return;
    }
    Lane *lane = run->wave[task - 1];
    const char *errors = result ? result->text : "libclang crashed";
    if (*errors) {
        run->header_errors = arena_format("%s%s", errors, session_where(lane->session));
        return;
    }
    const char *saved = errors + 1;
    if (*saved) {
        lane->precompiled = os_temporary_adopt(saved);
        os_remove_folder(file_folder(saved));
    }
    store_files(lane, saved + strlen(saved) + 1, result);
}

static void try_chunk(void *context, size_t task, Buffer *result) {
    const Chunk *chunk = &((const Run *)context)->chunks.items[task];
    const Lane *lane = chunk->lane;
    instantiate_rows(lane->session, lane->precompiled.path, lane->missing.items + chunk->first,
                     chunk->count, result);
}

static void store_chunk(void *context, size_t task, const Buffer *result) {
    Run *run = context;
    const Chunk *chunk = &run->chunks.items[task];
    if (!result && chunk->count > 1) {
        size_t half = chunk->count / 2;
        *LIST_ADD(run->crashed) = (Chunk){chunk->lane, chunk->first, half};
        *LIST_ADD(run->crashed) = (Chunk){chunk->lane, chunk->first + half, chunk->count - half};
        return;
    }
    Lane *lane = chunk->lane;
    const char *field = result ? result->text : NULL;
    for (size_t i = chunk->first; result && i < chunk->first + chunk->count; i++) {
        cache_put(lane->session->cache, lane->missing_keys.keys.items[i], field);
        session_depend_on_text(lane->session, lane->missing.items[i]->text);
        field += strlen(field) + 1;
    }
    if (result)
        store_files(lane, field, result);
    run->done += chunk->count;
    run->trials->progress(run->done, run->total);
}

static Chunks cut_chunks(Lane *const *lanes, size_t count) {
    size_t rows = 0;
    for (size_t l = 0; l < count; l++)
        rows += lanes[l]->missing.count;
    size_t size = rows / (os_cores() * CHUNKS_PER_CORE) + 1;
    size = size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size > LARGEST_CHUNK ? LARGEST_CHUNK : size;
    Chunks chunks = {0};
    for (size_t l = 0; l < count; l++)
        for (size_t first = 0, end = lanes[l]->missing.count; first < end; first += size)
            *LIST_ADD(chunks) = (Chunk){lanes[l], first, end - first < size ? end - first : size};
    return chunks;
}

/* Only a few lanes are open at once, since a precompiled header can take 100 MB. */
static void run_wave(Run *run, size_t first, size_t count) {
    run->wave = run->busy.items + first;
    for (size_t l = 0; l < count; l++)
        session_prepare(run->wave[l]->session);
    run->trials->progress(run->done, run->total);
    process_run_tasks(&(Tasks){count + 1, precompile, store_headers, run});
    run->chunks = run->header_errors ? (Chunks){0} : cut_chunks(run->wave, count);
    while (run->chunks.count) {
        run->crashed = (Chunks){0};
        process_run_tasks(&(Tasks){run->chunks.count, try_chunk, store_chunk, run});
        run->chunks = run->crashed;
    }
    for (size_t l = 0; l < count; l++)
        os_temporary_close(run->wave[l]->precompiled);
}

static void add_fault(Trial *trial, const Lane *lane, const char *line) {
    const char *message = strrchr(line, '\t') + 1;
    Fault *fault = trial->faults.items, *end = fault ? fault + trial->faults.count : NULL;
    while (fault != end && !text_equal(fault->message, message))
        fault++;
    if (fault == end) {
        fault = LIST_ADD(trial->faults);
        *fault = (Fault){.kind = (FaultKind)(line[0] - '0'),
                         .message = message,
                         .place = arena_copy(line + 1, (size_t)(message - line) - 2)};
    }
    fault->architectures |= lane->architecture;
    fault->on_host |= !lane->architecture;
}

static void read_verdicts(Run *run, Trial *trial, const char *key) {
    Lanes lanes = lanes_of(run, trial->context);
    for (size_t l = 0; l < lanes.count; l++) {
        const char *verdict = cache_get(lanes.items[l]->session->cache, key);
        Strings lines = text_split(verdict ? verdict : CRASHED, "\n");
        for (size_t i = 0; i < lines.count; i++)
            add_fault(trial, lanes.items[l], lines.items[i]);
    }
}

const char *trial_run(const ProbeOptions *options, Trials *trials) {
    Run run = {.options = options, .trials = trials};
    const char **keys = NEW(const char *, trials->list.count);
    for (size_t i = 0; i < trials->list.count; i++) {
        keys[i] = key_of(&trials->list.items[i]);
        note_if_missing(&run, &trials->list.items[i], keys[i]);
    }
    size_t width = 2 * os_cores();
    for (size_t first = 0; first < run.busy.count && !run.header_errors; first += width)
        run_wave(&run, first, run.busy.count - first < width ? run.busy.count - first : width);
    if (run.done < run.total)
        trials->progress(run.total, run.total);
    for (size_t c = 0; c < run.of_context.count; c++)
        for (size_t l = 0; l < run.of_context.items[c].count; l++)
            session_close(run.of_context.items[c].items[l]->session);
    for (size_t i = 0; i < trials->list.count && !run.header_errors; i++)
        read_verdicts(&run, &trials->list.items[i], keys[i]);
    return run.header_errors;
}
