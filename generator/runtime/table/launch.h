/* Launches a kernel. The CUDA runtime's functions are declared under other names, so that a table
 * needs no toolkit header, and weakly, so that it links wherever its units do. */
#ifndef INSTGEN_RUNTIME_TABLE_LAUNCH_H
#define INSTGEN_RUNTIME_TABLE_LAUNCH_H

#include "runtime/table/call_types.h"
#include "runtime/table/failure.h"

/* Passed as dim3 is. */
typedef struct {
    unsigned x, y, z;
} instgen_extent;

INSTGEN_IMPORT(int, instgen_weak_launch,
               (const void *kernel, instgen_extent grid, instgen_extent block, void **arguments,
                size_t shared_bytes, void *stream),
               cudaLaunchKernel, weak, visibility("default"));
INSTGEN_IMPORT(const char *, instgen_weak_error_text, (int error), cudaGetErrorString, weak,
               visibility("default"));

/* False if a dimension is negative or too large for any GPU. */
INSTGEN_INLINE bool instgen_read_extent(const int64_t *given, instgen_extent *extent) {
    extent->x = (unsigned)given[0];
    extent->y = given[1] ? (unsigned)given[1] : 1;
    extent->z = given[2] ? (unsigned)given[2] : 1;
    return ((uint64_t)given[0] | (uint64_t)given[1] | (uint64_t)given[2]) <= INT32_MAX;
}

INSTGEN_SELDOM INSTGEN_LOCAL void instgen_blame_launch(const instgen_table *table,
                                                       const instgen_entry *entry,
                                                       const instgen_config *config,
                                                       const char *fault) {
    instgen_text out = instgen_fail(table);
    instgen_say(&out, "cannot launch %s on", entry->name);
    for (int i = 0; i < 2; i++) {
        const int64_t *size = i ? config->block : config->grid;
        instgen_say(&out, " %lld x %lld x %lld %s", (long long)size[0],
                    (long long)(size[1] ? size[1] : 1), (long long)(size[2] ? size[2] : 1),
                    i ? "threads" : "blocks of");
    }
    instgen_say(&out, " with %zu bytes of shared memory: %s", config->shared_bytes, fault);
}

INSTGEN_LOCAL instgen_status instgen_launch(const instgen_table *table, const instgen_entry *entry,
                                            const instgen_config *config, void **arguments) {
    instgen_extent grid, block;
    if (!instgen_read_extent(config->grid, &grid) || !instgen_read_extent(config->block, &block)) {
        instgen_blame_launch(table, entry, config, "a dimension is out of range");
        return INSTGEN_BAD_ARGUMENT;
    }
    int error = instgen_weak_launch ? instgen_weak_launch(entry->kernel, grid, block, arguments,
                                                          config->shared_bytes, config->stream)
                                    : -1;
    if (!error)
        return INSTGEN_OK;
    instgen_blame_launch(table, entry, config,
                         instgen_weak_error_text ? instgen_weak_error_text(error)
                                                 : "the CUDA runtime is not linked");
    return INSTGEN_LAUNCH_FAILED;
}

#endif
