/* Joins run-time compilation to a table and to the GPU in use. */
#ifndef INSTGEN_RUNTIME_NVRTC_LOADER_H
#define INSTGEN_RUNTIME_NVRTC_LOADER_H

#include "runtime/load/batch.h"
#include "runtime/load/module.h"
#include "runtime/load/timing.h"
#include "runtime/nvrtc/maker.h"
#include "runtime/table/lookup.h"

/* The library is never unloaded, since callers keep entries. */
INSTGEN_RARE void instgen_load_task(instgen_jit_state *state, instgen_task *task) {
    uint64_t start = instgen_now();
    /* The code follows the symbol, and the driver needs it aligned. */
    const char *symbol = task->binary.bytes;
    size_t skip = strlen(symbol) + 1, size = task->binary.size - skip;
    void *code = skip < task->binary.size ? malloc(size) : NULL, *library = NULL, *kernel = NULL;
    if (!code) {
        instgen_conclude(task, INSTGEN_LOAD_FAILED, NULL);
        return;
    }
    int error = instgen_module_open(&library, memcpy(code, symbol + skip, size), NULL, NULL, 0,
                                    NULL, NULL, 0);
    if (!error)
        error = instgen_module_kernel(&kernel, library, symbol);
    free(code);
    if (error) {
        instgen_module_clear_error(); /* or the caller would blame its next launch */
        instgen_conclude(task, INSTGEN_LOAD_FAILED,
                         instgen_format("its code did not load: %s (CUDA error %d)",
                                        instgen_module_error_text(error), error));
        return;
    }
    task->kernel = kernel;
    task->lasting = true;
    for (int device = instgen_device_count(); device-- > 0;)
        task->lasting = task->lasting && instgen_capability(device) == task->capability;
    instgen_drop_binary(task);
    instgen_count(&state->stats.load, start);
}

INSTGEN_RARE void instgen_attempt(instgen_jit *jit, instgen_task *task, instgen_jit_mode mode) {
    if (task->capability) {
        if (instgen_supply(jit, task, mode == INSTGEN_JIT_ON))
            instgen_load_task(jit->state, task);
    } else if (!*jit->state->toolkit.library) {
        instgen_conclude(task, INSTGEN_JIT_UNAVAILABLE,
                         instgen_say_tool_is_missing(&jit->state->toolkit));
    } else {
        instgen_conclude(task, INSTGEN_LOAD_FAILED,
                         instgen_format("there is no GPU to compile it for"));
    }
}

/* Gives the kernel of an item, which is NULL if there was no memory for it. */
INSTGEN_LOCAL instgen_status instgen_load_item(instgen_jit *jit, instgen_item *item,
                                               instgen_code *code) {
    INSTGEN_THREAD_LOCAL char error[4096];
    instgen_task *task = item ? instgen_claim(jit, item, instgen_current_capability()) : NULL;
    code->error = "there is not enough memory to compile it";
    if (!task)
        return INSTGEN_JIT_UNAVAILABLE;
    instgen_jit_mode mode = task->kernel ? INSTGEN_JIT_ON : instgen_allowed(jit);
    if (!task->kernel && !code->peek && mode != INSTGEN_JIT_OFF)
        instgen_attempt(jit, task, mode);
    instgen_status status = mode == INSTGEN_JIT_OFF ? INSTGEN_JIT_UNAVAILABLE : task->status;
    code->address = task->kernel;
    code->lasting = task->lasting;
    if (mode == INSTGEN_JIT_OFF) {
        code->error = INSTGEN_FORBIDDEN;
    } else if (task->error) {
        snprintf(error, sizeof error, "%.4095s", task->error);
        code->error = error;
    }
    instgen_release(jit, task);
    return status;
}

/* The table's `compile` step, for the instance that is number `order` of those not built. */
INSTGEN_LOCAL instgen_status instgen_jit_load(instgen_jit *jit, uint32_t order,
                                              instgen_code *code) {
    const instgen_jit_state *state = instgen_open_jit(jit);
    return instgen_load_item(jit, state ? &instgen_bundle_of(state)->items[order] : NULL, code);
}

/* Marks the instance of a request in `wanted`, if it is one that is compiled at run time. */
INSTGEN_RARE instgen_status instgen_want(const instgen_table *table, const int64_t *request,
                                         bool *wanted) {
    uint32_t row = instgen_locate(table, request).taken;
    if (row == INSTGEN_NONE)
        return INSTGEN_UNKNOWN_VALUE;
    if (!instgen_is_usable(table, row))
        return instgen_row_is_valid(table, row) ? INSTGEN_OMITTED : INSTGEN_INVALID;
    if (instgen_instance_of(table, row) >= table->built_count)
        wanted[instgen_instance_of(table, row) - table->built_count] = true;
    return INSTGEN_OK;
}

/* `wanted` has a flag for each instance that is not built; NULL wants all that the GPU can run. */
INSTGEN_RARE instgen_status instgen_precompile(instgen_jit *jit, const bool *wanted,
                                               int capability) {
    instgen_jit_mode mode = instgen_allowed(jit);
    instgen_batch batch = {jit,
                           NULL,
                           0,
                           capability ? capability : instgen_current_capability(),
                           mode == INSTGEN_JIT_ON,
                           wanted != NULL,
                           0,
                           INSTGEN_OK};
    if (mode == INSTGEN_JIT_OFF)
        return INSTGEN_JIT_UNAVAILABLE;
    if (batch.capability <= 0)
        return INSTGEN_LOAD_FAILED;
    const instgen_jit_state *state = instgen_open_jit(jit);
    const instgen_open_bundle *bundle = state ? instgen_bundle_of(state) : NULL;
    instgen_item **items =
        bundle ? (instgen_item **)calloc(bundle->index.order_count + 1, sizeof *items) : NULL;
    if (!items)
        return INSTGEN_JIT_UNAVAILABLE;
    for (uint32_t order = 0; order < bundle->index.order_count; order++)
        if (!wanted || wanted[order])
            items[batch.count++] = &bundle->items[order];
    batch.items = items;
    instgen_status status = instgen_run_batch(&batch, 0);
    free((void *)items);
    return status;
}

#endif
