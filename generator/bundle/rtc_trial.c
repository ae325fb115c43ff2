#include "bundle/rtc_trial.h"

#include "base/process.h"
#include "base/text.h"
#include "probe/cache.h"
#include "runtime/nvrtc/compile.h"

typedef struct {
    const Bundle *bundle;
    instgen_toolkit toolkit;
    LIST(RtcTrial *) open; /* the trials with no answer yet */
} Bench;

static const char *question_of(const Bundle *bundle, const RtcTrial *trial) {
    const instgen_recipe *recipe = &bundle->recipes.items[trial->recipe];
    return arena_format("%d %d %s\n%s\n%s\n%s\n%s", trial->makes_code, trial->capability,
                        recipe->targets, recipe->options, recipe->source,
                        text_join(trial->prologues.keys, "\n"),
                        text_join(trial->addresses.keys, "\n"));
}

/* Appends nothing if the trial passes. */
static void run_trial(void *context, size_t task, Buffer *result) {
    const Bench *bench = context;
    const Bundle *bundle = bench->bundle;
    const RtcTrial *trial = bench->open.items[task];
    const instgen_recipe *recipe = &bundle->recipes.items[trial->recipe];
    instgen_nvrtc nvrtc = {0};
    const char *fault = instgen_open_nvrtc(&nvrtc, bench->toolkit.library);
    if (!nvrtc.arch_count) {
        buffer_format(result, "NVRTC cannot be used: %s", fault ? fault : bench->toolkit.library);
        return;
    }
    instgen_pairs headers = {NULL, (uint32_t)bundle->header_names.count, bundle->header_names.items,
                             bundle->header_texts.items};
    instgen_compilation job = {.headers = &headers,
                               .folders = bench->toolkit.headers.folders,
                               .recipe = recipe,
                               .target = instgen_pick_target(recipe, trial->capability),
                               .prologue = text_join(trial->prologues.keys, "\n"),
                               .addresses = trial->addresses.keys.items,
                               .address_count = trial->addresses.keys.count,
                               .extra = trial->makes_code ? NULL : "-fdevice-syntax-only"};
    char *log = NULL;
    if (!instgen_compile(&nvrtc, &job, NULL, &log))
        buffer_add(result, log && *log ? log : "NVRTC failed, and gave no reason");
    free(log);
}

static void keep_answer(void *context, size_t task, const Buffer *result) {
    RtcTrial *trial = ((Bench *)context)->open.items[task];
    trial->error = !result ? "NVRTC crashed" : result->length ? text_trim(result->text) : NULL;
}

bool rtc_trial_run(const ProbeOptions *options, const char *toolkit, const Bundle *bundle,
                   RtcTrial *trials, size_t count) {
    Bench *bench = NEW(Bench, 1);
    bench->bundle = bundle;
    instgen_find_toolkit(&bench->toolkit, &instgen_nvrtc_tool, bundle->cuda_major,
                         bundle->cuda_minor, text_join(bundle->toolkit_headers, "\n"), toolkit);
    if (!*bench->toolkit.library)
        return false;
    Cache *cache = cache_open(
        options->cache, arena_format("nvrtc %s %s", bundle_digest(bundle), bench->toolkit.stamp));
    for (RtcTrial *trial = trials; trial < trials + count; trial++)
        if (!cache_get(cache, question_of(bundle, trial)))
            *LIST_ADD(bench->open) = trial;
    process_run_tasks(&(Tasks){bench->open.count, run_trial, keep_answer, bench});
    for (size_t i = 0; i < bench->open.count; i++)
        if (!bench->open.items[i]->error)
            cache_put(cache, question_of(bundle, bench->open.items[i]), "passed");
    cache_save(cache);
    map_add(options->inputs, bench->toolkit.library);
    return true;
}
