#include "pipeline/precompile.h"

#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/bundle.h"
#include "formats/deferred_unit.h"
#include "formats/fragment_record.h"
#include "link/prelink.h"
#include "runtime/fragments/maker.h"
#include "runtime/link/maker.h"
#include "runtime/load/batch.h"
#include "runtime/load/timing.h"
#include "runtime/nvrtc/maker.h"

typedef LIST(instgen_item *) Items;

/* The kernels of one maker. As in a program, they live until the process ends. */
typedef struct KernelSet {
    instgen_jit jit;
    const char *name;
    Items wanted;
    struct KernelSet *next;
} KernelSet;

static KernelSet *sets;

/* What the driver says of this machine's GPUs. */
static Archs own_gpus(void) {
    Buffer output = {0};
    Strings command = text_split("nvidia-smi --query-gpu=compute_cap --format=csv,noheader", " ");
    Strings lines = text_split(process_run(command, &output) ? "" : buffer_text(&output), "\n");
    Archs gpus = {0};
    for (size_t i = 0; i < lines.count; i++)
        arch_add(&gpus, text_join(text_split(lines.items[i], ". "), ""));
    if (!gpus.count)
        diag_fatal(NOWHERE, "no GPU was found; name the architectures, as in --arch 80,90");
    return gpus;
}

static KernelSet *open_set(const instgen_maker *maker, const void *source) {
    KernelSet *set = malloc(sizeof *set);
    if (!set)
        diag_out_of_memory();
    *set = (KernelSet){.jit = INSTGEN_JIT_INITIALIZER(maker, source), .next = sets};
    sets = set;
    if (!instgen_open_jit(&set->jit))
        diag_out_of_memory();
    if (!*set->jit.state->cache.folder)
        diag_fatal(NOWHERE, "there is no cache to fill; name a folder in INSTGEN_JIT_CACHE");
    return set;
}

static const bool *profiled_orders(const unsigned char *bundle, const instgen_index_part *index,
                                   const Profile *profile) {
    bool *wanted = NEW(bool, index->order_count);
    instgen_pairs rows = {0};
    if (!instgen_read_pairs(bundle, INSTGEN_PART_ROWS, &rows))
        diag_fatal(NOWHERE, "the bundle of %s is damaged", index->name);
    const bool *called = profile_match(profile, index->name, rows.names, rows.count);
    bool any = false;
    for (uint32_t i = 0; i < rows.count; i++) {
        unsigned long order = strtoul(rows.values[i], NULL, 10);
        if (order < index->order_count && called[i])
            any = wanted[order] = true;
    }
    if (!any && index->order_count)
        diag_warn(NOWHERE, "the profile has no row that %s compiles at run time", index->name);
    instgen_free_pairs(&rows);
    return wanted;
}

/* `source` is a bundle, or a record of fragments, which holds one. */
static KernelSet *open_bundle(const instgen_maker *maker, const void *source,
                              const Profile *profile) {
    KernelSet *set = open_set(maker, source);
    const unsigned char *start =
        maker == &instgen_rows_maker ? instgen_rows_of(set->jit.state)->fragments.bundle : source;
    instgen_open_bundle *bundle = instgen_bundle_of(set->jit.state);
    const bool *wanted = profile ? profiled_orders(start, &bundle->index, profile) : NULL;
    set->name = bundle->index.name;
    for (uint32_t order = 0; order < bundle->index.order_count; order++)
        if (!wanted || wanted[order])
            *LIST_ADD(set->wanted) = &bundle->items[order];
    return set;
}

static KernelSet *open_deferred(DeferredRecords records, const char *path, const Profile *profile) {
    Map chosen = profile ? prelink_choose(profile, 1) : (Map){0};
    instgen_link_source *source = NEW(instgen_link_source, 1);
    Items wanted = {0};
    for (size_t i = 0; i < records.count; i++) {
        instgen_unit *unit = deferred_unit_read(records.items[i].head);
        source->major = unit->major;
        source->minor = unit->minor > source->minor ? unit->minor : source->minor;
        for (uint32_t k = 0; !instgen_is_stripped(unit) && k < unit->kernel_count; k++)
            if (!profile || map_find(&chosen, unit->kernels[k].name) != NOT_FOUND)
                *LIST_ADD(wanted) = &unit->kernels[k].item;
    }
    if (profile && !wanted.count)
        diag_warn(NOWHERE, "the profile has no kernel that %s links at run time", path);
    KernelSet *set = open_set(&instgen_linker_maker, source);
    set->name = file_name(path);
    set->wanted = wanted;
    return set;
}

/* Those of a set's kernels that a GPU does not find in the binary. */
static Items items_to_make(const KernelSet *set, int capability) {
    Items items = {0};
    for (size_t i = 0; i < set->wanted.count; i++)
        if (set->jit.maker != &instgen_linker_maker ||
            !instgen_is_prelinked(instgen_kernel_of(set->wanted.items[i]), capability))
            *LIST_ADD(items) = set->wanted.items[i];
    return items;
}

static void note_task(const instgen_jit *jit, const instgen_task *task, PrecompileResult *result) {
    const char *error = task && task->error ? task->error : "out of memory";
    if (!task || task->status == INSTGEN_JIT_UNAVAILABLE)
        diag_fatal(NOWHERE, "%s", error);
    if (task->store_error && task->store_error != EFBIG) /* which count_lost reports */
        diag_fatal(NOWHERE, "cannot write to the cache %s: %s", jit->state->cache.folder,
                   instgen_cache_fault(task->store_error));
    result->ruled_out += task->status == INSTGEN_NO_IMAGE;
    if (task->status != INSTGEN_JIT_FAILED)
        return;
    const char *cause = result->failures.count /* one log is enough to read */
                            ? arena_format("%s failed", jit->state->toolkit.tool->name)
                            : text_trim(error);
    *LIST_ADD(result->failures) =
        arena_format("%s: %s", jit->maker->name(jit->state, task->item), cause);
}

static PrecompileResult fill_cache(KernelSet *set, int capability, uint32_t jobs) {
    const instgen_jit_stats *stats = &set->jit.state->stats, before = *stats;
    Items items = items_to_make(set, capability);
    instgen_batch batch = {&set->jit, items.items, items.count, capability, .may_compile = true};
    instgen_run_batch(&batch, jobs);
    PrecompileResult result = {set->name, capability, stats->compile.count - before.compile.count,
                               .cached = stats->hits.count - before.hits.count};
    result.prelinked = set->wanted.count - items.count;
    for (size_t i = 0; i < items.count; i++) {
        const instgen_task *task = items.items[i]->tasks;
        while (task && task->capability != capability)
            task = task->next;
        note_task(&set->jit, task, &result);
    }
    return result;
}

static void precompile_set(KernelSet *set, Archs gpus, uint32_t jobs, Precompiled *done) {
    for (size_t i = 0; i < gpus.count; i++)
        if (!i || gpus.items[i].number != gpus.items[i - 1].number) /* 90 and 90a are one GPU */
            *LIST_ADD(done->results) = fill_cache(set, gpus.items[i].number, jobs);
    size_t size = instgen_report_timing(&set->jit, set->name, NULL, 0) + 1;
    char *timing = NEW(char, size);
    instgen_report_timing(&set->jit, set->name, timing, size);
    done->results.items[done->results.count - 1].timing = timing;
}

static size_t count_lost(const KernelSet *set) {
    const instgen_jit_state *state = set->jit.state;
    size_t lost = 0;
    for (size_t i = 0; instgen_has_toolkit(state) && i < set->wanted.count; i++) {
        for (const instgen_task *task = set->wanted.items[i]->tasks; task; task = task->next) {
            if (task->status != INSTGEN_OK)
                continue;
            char *key = set->jit.maker->key(state, task, state->toolkit.stamp);
            char path[INSTGEN_PATH_SIZE];
            lost += key && !file_exists(instgen_cache_path(path, &state->cache, key));
            free(key);
        }
    }
    return lost;
}

static void precompile_binary(const PrecompileOptions *options, const char *path, Archs gpus,
                              Precompiled *done) {
    const unsigned char *bytes = NULL;
    size_t size = 0;
    int error = os_map(path, &bytes, &size);
    if (error && error != ENODEV)
        diag_fatal(NOWHERE, "cannot read %s: %s", path, strerror(error));
    BundleStarts starts = size ? bundle_find(bytes, size) : (BundleStarts){0};
    DeferredRecords records = deferred_unit_find(bytes, size);
    DeferredRecords linked = fragment_record_find(bytes, size);
    if (!starts.count && !records.count && !linked.count)
        diag_fatal(NOWHERE,
                   "%s holds no bundle or deferred kernel that this instgen can read; name a "
                   "program, library or "
                   "object that was built with --jit or instgen defer",
                   path);
    for (size_t i = 0; i < starts.count; i++)
        precompile_set(open_bundle(&instgen_nvrtc_maker, starts.items[i], options->profile), gpus,
                       options->jobs, done);
    for (size_t i = 0; i < linked.count; i++)
        precompile_set(open_bundle(&instgen_rows_maker, linked.items[i].head, options->profile),
                       gpus, options->jobs, done);
    if (records.count)
        precompile_set(open_deferred(records, path, options->profile), gpus, options->jobs, done);
}

Precompiled precompile_run(const PrecompileOptions *options) {
    Archs gpus = options->gpus.count ? options->gpus : own_gpus();
    Precompiled done = {0};
    for (size_t i = 0; i < options->binaries.count; i++)
        precompile_binary(options, options->binaries.items[i], gpus, &done);
    /* Counted at the end, since the kernels of one GPU or table can evict an earlier one's. */
    for (const KernelSet *set = sets; set; set = set->next)
        done.lost += count_lost(set);
    return done;
}
