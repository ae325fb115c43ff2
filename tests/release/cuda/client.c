/* Every name that NAME.h adds for a `kernel` spec, in any mode, on the mock GPUs sm_90 and sm_80.
 * With an argument, it only exits with the status of a request for one row. */
#include "../../cuda/mock_cudart.h"
#include "../check.h"
#include "launches.h"
#include "painter.h"

HAS_TYPE(&painter_launch,
         instgen_status (*)(const painter_key *, instgen_config, void *, int, instgen_bytes));
HAS_TYPE(&painter_launch_unchecked,
         instgen_status (*)(const painter_key *, instgen_config, void **));
HAS_TYPE(&instgen_config_1d, instgen_config (*)(int64_t, int64_t, size_t, void *));
HAS_TYPE((instgen_config){0}.grid, int64_t[3]);
HAS_TYPE((instgen_config){0}.block, int64_t[3]);
HAS_TYPE((instgen_config){0}.shared_bytes, size_t);
HAS_TYPE((instgen_config){0}.stream, void *);

static const painter_key anywhere = {painter_T_float, 1}, on_hopper = {painter_T_float, 2};

static void launch_kernels(void) {
    instgen_entry entry;
    float out[1], *address = out, value = 0.5f;
    int count = 7, stream;
    CHECK(painter_find(&on_hopper, &entry) == INSTGEN_OK && entry.kernel && !entry.function);
    instgen_config config = {{2, 3}, {4, 5, 6}, 64, &stream};
    CHECK(painter_launch(&on_hopper, config, out, 1, INSTGEN_BYTES(value)) == INSTGEN_OK);
    CHECK(launched.kernel == entry.kernel && launched.grid.y == 3 && launched.grid.z == 1);
    CHECK(launched.block.z == 6 && launched.shared_bytes == 64 && launched.stream == &stream);
    CHECK(launched.out == out && launched.count == 1 && launched.value == value);

    void *arguments[] = {(void *)&address, &count, &value};
    config = instgen_config_1d(8, 32, 16, NULL);
    CHECK(painter_launch_unchecked(&anywhere, config, arguments) == INSTGEN_OK);
    CHECK(launched.kernel != entry.kernel && launched.grid.x == 8 && launched.block.x == 32);
    CHECK(launched.shared_bytes == 16 && launched.count == 7);
    CHECK(painter_launch(&anywhere, config, out, 1, INSTGEN_BYTES(count)) == INSTGEN_BAD_ARGUMENT);
    config.block[0] = 2048;
    CHECK(painter_launch_unchecked(&anywhere, config, arguments) == INSTGEN_LAUNCH_FAILED);
    CHECK(strstr(painter_last_error(), "a mock error"));

    cudaSetDevice(1);
    CHECK(painter_find(&on_hopper, &entry) == INSTGEN_NO_IMAGE);
    cudaSetDevice(0);
}

#ifdef WITH_JIT
_Static_assert(INSTGEN_JIT_ON == 0 && INSTGEN_JIT_CACHE == 1 && INSTGEN_JIT_OFF == 2, "the modes");
HAS_TYPE(&painter_precompile, instgen_status (*)(const painter_key *, size_t, int));
HAS_TYPE(&painter_jit_limit, void (*)(instgen_jit_mode));
HAS_TYPE(&painter_jit_stats, instgen_jit_stats (*)(void));
HAS_TYPE(&painter_jit_report, size_t (*)(char *, size_t));
HAS_TYPE((instgen_jit_stats){0}.load, instgen_jit_step);
HAS_TYPE((instgen_jit_step){0}.count, uint64_t);
HAS_TYPE((instgen_jit_step){0}.nanoseconds, uint64_t);
PRECEDES(instgen_jit_step, count, nanoseconds);
PRECEDES(instgen_jit_stats, bundle, search);
PRECEDES(instgen_jit_stats, search, hits);
PRECEDES(instgen_jit_stats, hits, nvrtc);
PRECEDES(instgen_jit_stats, nvrtc, compile);
PRECEDES(instgen_jit_stats, compile, failed);
PRECEDES(instgen_jit_stats, failed, store);
PRECEDES(instgen_jit_stats, store, load);

/* Needs an empty kernel cache. */
static void compile_at_run_time(void) {
    const painter_key key = {painter_T_int, 1};
    instgen_entry entry;
    painter_jit_limit(INSTGEN_JIT_CACHE);
    CHECK(painter_find(&key, &entry) == INSTGEN_JIT_UNAVAILABLE);
    painter_jit_limit(INSTGEN_JIT_ON);
    CHECK(painter_precompile(&key, 1, 90) == INSTGEN_OK);
    painter_jit_limit(INSTGEN_JIT_OFF);
    CHECK(painter_find(&key, &entry) == INSTGEN_JIT_UNAVAILABLE);
    painter_jit_limit(INSTGEN_JIT_CACHE);
    CHECK(painter_find(&key, &entry) == INSTGEN_OK && entry.origin == INSTGEN_ORIGIN_JIT);
    painter_jit_limit(INSTGEN_JIT_ON);

    instgen_jit_stats stats = painter_jit_stats();
    CHECK(stats.bundle.count && stats.search.count && stats.hits.count && stats.nvrtc.count == 1);
    CHECK(stats.compile.count == 1 && stats.compile.nanoseconds && !stats.failed.count);
    CHECK(stats.store.count == 1 && stats.load.count == 1);
    char report[4096];
    CHECK(painter_jit_report(report, sizeof report) == strlen(report) && strstr(report, "compile"));
    CHECK(painter_precompile(NULL, 0, 0) == INSTGEN_OK && painter_jit_stats().store.count > 1);
}
#endif

int main(int argc, char **argv) {
    if (argc > 1) {
        painter_key key;
        instgen_entry entry;
        CHECK(painter_key_parse(&key, argv[1]) == INSTGEN_OK);
        return (int)painter_find(&key, &entry);
    }
#ifdef WITH_JIT
    compile_at_run_time();
#endif
    launch_kernels();
    return 0;
}
