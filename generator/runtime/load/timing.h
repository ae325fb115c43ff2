/* Shows where run-time compilation has spent its time. */
#ifndef INSTGEN_RUNTIME_LOAD_TIMING_H
#define INSTGEN_RUNTIME_LOAD_TIMING_H

#include "runtime/load/supply.h"

/* A copy of the counters, which other threads may be changing. */
INSTGEN_RARE instgen_jit_stats instgen_read_stats(instgen_jit *jit) {
    const instgen_jit_state *state = __atomic_load_n(&jit->state, __ATOMIC_ACQUIRE);
    uint64_t words[sizeof(instgen_jit_stats) / sizeof(uint64_t)] = {0};
    for (size_t i = 0; state && i < sizeof words / sizeof *words; i++)
        words[i] =
            __atomic_load_n((const uint64_t *)(const void *)&state->stats + i, __ATOMIC_RELAXED);
    instgen_jit_stats stats;
    memcpy(&stats, words, sizeof stats);
    return stats;
}

/* Writes the timing table as snprintf would. */
INSTGEN_RARE size_t instgen_report_timing(instgen_jit *jit, const char *name, char *text,
                                          size_t size) {
    const char *const names[] = {"bundle",  "search", "hits",  jit->maker->step,
                                 "compile", "failed", "store", "load"};
    const instgen_jit_stats stats = instgen_read_stats(jit);
    const instgen_jit_step steps[] = {stats.bundle,  stats.search, stats.hits,  stats.nvrtc,
                                      stats.compile, stats.failed, stats.store, stats.load};
    instgen_text out = {text, text ? size : 0, 0};
    instgen_say(&out, "%s: run-time compilation\n  step       count    total ms     each ms\n",
                name);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        double milliseconds = (double)steps[i].nanoseconds / 1000000;
        instgen_say(&out, "  %-8s %7llu %11.3f %11.3f\n", names[i],
                    (unsigned long long)steps[i].count, milliseconds,
                    steps[i].count ? milliseconds / (double)steps[i].count : 0);
    }
    const instgen_jit_state *state = __atomic_load_n(&jit->state, __ATOMIC_ACQUIRE);
    if (!state)
        return out.length;
    int error = *state->cache.folder ? __atomic_load_n(&state->store_error, __ATOMIC_RELAXED) : 0;
    instgen_say(&out, "  %s: %s\n  cache: %s%s%s\n", state->toolkit.tool->name,
                *state->toolkit.library ? state->toolkit.library : "not found",
                *state->cache.folder ? state->cache.folder : "off", error ? "; cannot write: " : "",
                error ? instgen_cache_fault(error) : "");
    return out.length;
}

/* At exit: prints the timing table if INSTGEN_JIT_TIMING asks for it. */
INSTGEN_RARE void instgen_print_timing(instgen_jit *jit, const char *name) {
    char text[3 * INSTGEN_PATH_SIZE];
    if (!instgen_setting("INSTGEN_JIT_TIMING") ||
        instgen_setting_is("INSTGEN_JIT_TIMING", INSTGEN_NO))
        return;
    instgen_report_timing(jit, name, text, sizeof text);
    fputs(text, stderr);
}

#endif
