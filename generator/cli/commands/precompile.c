/* instgen precompile */
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/command.h"
#include "formats/bundle.h"
#include "formats/profile.h"
#include "runtime/jit_batch.h"
#include "runtime/jit_timing.h"
#include "toolchain/arch.h"

#include <sys/mman.h>

static const Option options[] = {
    {"--arch", "LIST", "the GPUs to compile for, such as 80,90 (default: this machine's)"},
    {"--profile", "FILE", "just the rows that were recorded here; may be repeated"},
    {"--jobs", "N", "how many rows to compile at once (default: one a core)"},
    {"--timing", NULL, "print where the time went"},
    {0}};

/* A bundle that is being compiled. Like a table's, it lives until the process ends. */
typedef struct Library {
    instgen_jit jit;
    struct Library *next;
} Library;

static Library *libraries;

/* What the driver says of this machine's GPUs, as a list for --arch. */
static const char *own_architectures(void) {
    Buffer output = {0};
    Strings command = text_split("nvidia-smi --query-gpu=compute_cap --format=csv,noheader", " ");
    if (process_run(command, &output) != 0 || !output.length)
        diag_fatal(NOWHERE, "no GPU was found; name the architectures, as in --arch 80,90");
    return text_join(text_split(output.text, "."), "");
}

static Archs read_architectures(const Arguments *arguments) {
    Strings lists = option_list(arguments, "--arch");
    Strings items = text_split(lists.count ? text_join(lists, ",") : own_architectures(), " ,;\n");
    Archs given = {0}, plain = {0};
    for (size_t i = 0; i < items.count; i++)
        if (!arch_add(&given, items.items[i]))
            diag_fatal(NOWHERE, "--arch takes GPUs such as 80,90, not '%s'", items.items[i]);
    for (size_t i = 0; i < given.count; i++) /* the bundle decides on a suffix */
        arch_add(&plain, arena_format("%d", given.items[i].number));
    if (!plain.count)
        diag_fatal(NOWHERE, "--arch names no GPU");
    return plain;
}

static BundleStarts find_bundles(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        diag_fatal(NOWHERE, "cannot read %s: %s", path, strerror(errno));
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    BundleStarts starts = bytes == MAP_FAILED ? (BundleStarts){0} : bundle_find(bytes, size);
    if (!starts.count)
        diag_fatal(NOWHERE,
                   "%s holds no bundle that this instgen can read; name a program, library or "
                   "object that was built with --jit",
                   path);
    return starts;
}

static const bool *profiled_orders(const instgen_jit *jit, const Profile *profile) {
    uint32_t count = jit->workshop->index.order_count;
    bool *wanted = NEW(bool, count);
    instgen_pairs rows = {0};
    if (!instgen_read_pairs(jit->bundle, INSTGEN_PART_ROWS, &rows))
        diag_fatal(NOWHERE, "the bundle of %s is damaged", jit->workshop->index.name);
    const char *name = jit->workshop->index.name;
    const bool *called = profile_match(profile, name, rows.names, rows.count);
    bool any = false;
    for (uint32_t i = 0; i < rows.count; i++) {
        unsigned long order = strtoul(rows.values[i], NULL, 10);
        if (order < count && called[i])
            any = wanted[order] = true;
    }
    if (!any && count)
        diag_warn(NOWHERE, "the profile has no row that %s compiles at run time", name);
    instgen_free_pairs(&rows);
    return wanted;
}

/* Prints what became of a batch, and returns whether all of its rows compiled. */
static bool report(const instgen_batch *batch, instgen_jit_stats before) {
    const instgen_workshop *shop = batch->jit->workshop;
    size_t failed = 0, ruled_out = 0;
    for (uint32_t order = 0; order < batch->count; order++) {
        const instgen_task *task = shop->tasks[order];
        if (!task || task->capability != batch->capability)
            continue;
        const char *error = task->error ? task->error : "out of memory";
        if (task->status == INSTGEN_JIT_UNAVAILABLE)
            diag_fatal(NOWHERE, "%s", error);
        if (task->store_error && task->store_error != EFBIG) /* which all_fit reports */
            diag_fatal(NOWHERE, "cannot write to the cache %s: %s", shop->cache.folder,
                       instgen_cache_fault(task->store_error));
        if (task->status == INSTGEN_JIT_FAILED)
            fprintf(stderr, "%s: %s\n", shop->index.orders[order].address,
                    failed++ ? "NVRTC failed" : text_trim(error));
        ruled_out += task->status == INSTGEN_NO_IMAGE;
    }
    printf("%s: sm_%d: %s compiled, %s cached already%s%s\n", shop->index.name, batch->capability,
           text_count(shop->stats.compile.count - before.compile.count),
           text_count(shop->stats.hits.count - before.hits.count),
           ruled_out ? arena_format(", %s ruled out", text_count(ruled_out)) : "",
           failed ? arena_format(", %s failed", text_count(failed)) : "");
    return !failed;
}

static size_t count_lost(const instgen_workshop *shop) {
    size_t lost = 0;
    for (uint32_t order = 0; instgen_has_toolkit(shop) && order < shop->index.order_count;
         order++) {
        for (const instgen_task *task = shop->tasks[order]; task; task = task->next) {
            char *key = instgen_task_key(shop, task, shop->toolkit.stamp), path[INSTGEN_PATH_SIZE];
            lost += key && task->status == INSTGEN_OK &&
                    !file_exists(instgen_cache_path(path, &shop->cache, key));
            free(key);
        }
    }
    return lost;
}

/* Asked at the end, since the kernels of one GPU or table can evict those of an earlier one. */
static bool all_fit(void) {
    size_t lost = 0;
    for (const Library *library = libraries; library; library = library->next)
        lost += count_lost(library->jit.workshop);
    if (lost)
        fprintf(stderr, "%s did not fit in the cache; raise INSTGEN_JIT_CACHE_SIZE\n",
                text_plural(lost, "kernel"));
    return !lost;
}

static bool precompile(const Arguments *arguments, const unsigned char *bundle, Archs archs,
                       const Profile *profile) {
    Library *library = malloc(sizeof *library);
    if (!library)
        diag_out_of_memory();
    *library = (Library){INSTGEN_JIT_INITIALIZER(bundle), libraries};
    libraries = library;
    instgen_jit *jit = &libraries->jit;
    const instgen_workshop *shop = instgen_open_workshop(jit);
    if (!shop)
        diag_out_of_memory();
    if (!*shop->cache.folder)
        diag_fatal(NOWHERE, "there is no cache to fill; name a folder in INSTGEN_JIT_CACHE");
    const bool *wanted = profile ? profiled_orders(jit, profile) : NULL;
    bool done = true;
    for (size_t i = 0; i < archs.count; i++) {
        instgen_jit_stats before = shop->stats;
        instgen_batch batch = {jit, wanted, shop->index.order_count, archs.items[i].number,
                               .may_compile = true};
        instgen_run_batch(&batch, option_count(arguments, "--jobs", INSTGEN_MAX_THREADS));
        done &= report(&batch, before);
    }
    if (option_flag(arguments, "--timing")) {
        size_t size = instgen_report_timing(jit, shop->index.name, NULL, 0) + 1;
        char *table = NEW(char, size);
        instgen_report_timing(jit, shop->index.name, table, size);
        fputs(table, stdout);
    }
    return done;
}

static int run(const Arguments *arguments) {
    Profile profile = profile_read(option_list(arguments, "--profile"));
    Archs archs = read_architectures(arguments);
    bool done = true;
    for (size_t f = 0; f < arguments->operands.count; f++) {
        BundleStarts starts = find_bundles(arguments->operands.items[f]);
        for (size_t i = 0; i < starts.count; i++)
            done &= precompile(arguments, starts.items[i], archs,
                               option_flag(arguments, "--profile") ? &profile : NULL);
    }
    return all_fit() && done ? EXIT_DONE : EXIT_CHECK_FAILED;
}

const Command command_precompile = {
    .name = "precompile",
    .usage = "BINARY... [--arch LIST] [--profile FILE]",
    .summary = "Fill the kernel cache with the rows that a binary would compile at run time",
    .examples = "instgen precompile build/libann.so\n"
                "instgen precompile build/libann.so --arch 80,90 --profile run.profile\n",
    .least = 1,
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
