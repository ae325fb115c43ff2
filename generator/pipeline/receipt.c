#include "pipeline/receipt.h"

#include "base/text.h"
#include "cli/options.h"
#include "probe/cache.h"
#include "toolchain/toolkit.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A cache refuses files that changed after it was opened, so inputs and outputs each have one. The
 * first names a run, and the second has that run's messages. */
struct Receipt {
    const char *folder; /* of the cache; or NULL */
    const char *key;
    Cache *inputs;
};

static void add_field(Buffer *key, const char *text) {
    buffer_add_json_string(key, text ? text : "");
}

Receipt *receipt_open(const Arguments *arguments) {
    static const char *const variables[] = {"PATH", "CPATH", "CPLUS_INCLUDE_PATH",
                                            "INSTGEN_LIBCLANG", "INSTGEN_NVRTC"};
    const char *spec = arguments->operands.items[0], *layout = option_text(arguments, "--layout");
    ProbeOptions options = compiler_read(arguments, file_folder(spec));
    Buffer key = {0};
    add_field(&key, spec);
    add_field(&key, file_resolve("."));
    add_field(&key, layout ? file_behind(layout) : NULL);
    add_field(&key, toolkit_find(options.cuda_path));
    add_field(&key, text_join(options.include_folders, "\n")); /* with their links resolved */
    add_field(&key, text_join(arch_spellings(compiler_architectures(arguments)), " "));
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add_field(&key, getenv(variables[i]));
    for (size_t i = 0; i < arguments->settings.count; i++) {
        add_field(&key, arguments->settings.items[i].name);
        add_field(&key, arguments->settings.items[i].value);
    }
    Receipt *receipt = NEW(Receipt, 1);
    *receipt = (Receipt){options.cache, key.text,
                         cache_open(options.cache, arena_format("inputs %s", key.text))};
    return receipt;
}

static Cache *open_outputs(const Receipt *receipt) {
    return cache_open(receipt->folder, arena_format("outputs %s", receipt->key));
}

bool receipt_replay(const Receipt *receipt) {
    const char *run = cache_get(receipt->inputs, "run");
    if (!run)
        return false;
    const Cache *outputs = open_outputs(receipt);
    const char *warnings = cache_get(outputs, arena_format("warnings of %s", run));
    const char *summary = cache_get(outputs, arena_format("summary of %s", run));
    if (!warnings || !summary)
        return false;
    fputs(warnings, stderr);
    puts(summary);
    return true;
}

void receipt_save(const Receipt *receipt, Strings inputs, const char *folder, Files outputs,
                  const char *summary) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *run =
        arena_format("%ld %lld.%ld", (long)getpid(), (long long)now.tv_sec, now.tv_nsec);
    cache_depend(receipt->inputs, "/proc/self/exe");
    for (size_t i = 0; i < inputs.count; i++)
        cache_depend(receipt->inputs, inputs.items[i]);
    cache_put(receipt->inputs, "run", run);
    cache_save(receipt->inputs);

    cache_restart();
    Cache *left = open_outputs(receipt);
    cache_depend(left, folder); /* which changes when a stale file arrives */
    for (size_t i = 0; i < outputs.count; i++)
        cache_depend(left, outputs.items[i].path);
    cache_put(left, arena_format("warnings of %s", run), diag_warnings());
    cache_put(left, arena_format("summary of %s", run), summary);
    cache_save(left);
}
