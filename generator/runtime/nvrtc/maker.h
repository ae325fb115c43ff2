/* NVRTC as a maker: compiles the instances of a bundle. */
#ifndef INSTGEN_RUNTIME_NVRTC_MAKER_H
#define INSTGEN_RUNTIME_NVRTC_MAKER_H

#include "runtime/nvrtc/pch.h"

/* The maker's own state. */
typedef struct {
    instgen_index_part index;
    instgen_item *items;   /* per order */
    instgen_pairs headers; /* unpacked at the first compile */
    instgen_nvrtc nvrtc;
    instgen_pch *pchs;
} instgen_open_bundle;

INSTGEN_RARE instgen_open_bundle *instgen_bundle_of(const instgen_jit_state *state) {
    return (instgen_open_bundle *)state->own;
}

INSTGEN_RARE const instgen_order *instgen_order_of(const instgen_jit_state *state,
                                                   const instgen_item *item) {
    const instgen_open_bundle *bundle = instgen_bundle_of(state);
    return &bundle->index.orders[item - bundle->items];
}

INSTGEN_RARE const instgen_recipe *instgen_recipe_of(const instgen_jit_state *state,
                                                     const instgen_item *item) {
    return &instgen_bundle_of(state)->index.recipes[instgen_order_of(state, item)->recipe];
}

INSTGEN_RARE bool instgen_nvrtc_open(const void *source, instgen_jit_state *state) {
    uint64_t start = instgen_now();
    instgen_open_bundle *bundle = (instgen_open_bundle *)calloc(1, sizeof *bundle);
    if (bundle && instgen_read_index((const unsigned char *)source, &bundle->index))
        bundle->items =
            (instgen_item *)calloc(bundle->index.order_count + 1, sizeof *bundle->items);
    if (!bundle || !bundle->items) {
        if (bundle)
            instgen_free_index(&bundle->index);
        free(bundle);
        return false;
    }
    state->own = bundle;
    instgen_count(&state->stats.bundle, start);
    instgen_find_toolkit(&state->toolkit, &instgen_nvrtc_tool, bundle->index.cuda_major,
                         bundle->index.cuda_minor, bundle->index.toolkit_headers, NULL);
    return true;
}

INSTGEN_RARE const char *instgen_nvrtc_name(const instgen_jit_state *state,
                                            const instgen_item *item) {
    return instgen_order_of(state, item)->address;
}

INSTGEN_RARE char *instgen_nvrtc_origin(const instgen_jit_state *state, const instgen_item *item) {
    (void)item;
    const instgen_index_part *index = &instgen_bundle_of(state)->index;
    return instgen_format("%.1024s %s", index->name, index->digest);
}

INSTGEN_RARE bool instgen_nvrtc_admit(const instgen_jit_state *state, const instgen_task *task,
                                      char **error) {
    const instgen_recipe *recipe = instgen_recipe_of(state, task->item);
    if (instgen_pick_target(recipe, task->capability).number)
        return true;
    *error = instgen_format("it has no image for this GPU (sm_%d): the spec allows it only on %s",
                            task->capability, *recipe->targets ? recipe->targets : "none");
    return false;
}

INSTGEN_RARE char *instgen_nvrtc_key(const instgen_jit_state *state, const instgen_task *task,
                                     const char *stamp) {
    const instgen_order *order = instgen_order_of(state, task->item);
    const instgen_recipe *recipe = instgen_recipe_of(state, task->item);
    instgen_target target = instgen_pick_target(recipe, task->capability);
    return instgen_format("%s\nsm_%d%s\nheaders %s\ntoolkit %s\n%s\n\n%s%s", order->address,
                          target.number, target.suffix, instgen_bundle_of(state)->index.digest,
                          stamp, recipe->options, recipe->source, order->prologue);
}

/* Opens NVRTC and unpacks the headers, the first time. Call it with the lock held. */
INSTGEN_RARE bool instgen_nvrtc_prepare(instgen_jit *jit, char **error) {
    instgen_jit_state *state = jit->state;
    instgen_open_bundle *bundle = instgen_bundle_of(state);
    uint64_t start = instgen_now();
    if (!bundle->nvrtc.arch_count) {
        const char *fault = instgen_open_nvrtc(&bundle->nvrtc, state->toolkit.library);
        if (!bundle->nvrtc.arch_count) {
            *error =
                instgen_format("NVRTC cannot be used: %s", fault ? fault : state->toolkit.library);
            return false;
        }
        instgen_count(&state->stats.nvrtc, start);
    }
    if (bundle->headers.text)
        return true;
    start = instgen_now();
    if (!instgen_read_pairs((const unsigned char *)jit->source, INSTGEN_PART_HEADERS,
                            &bundle->headers)) {
        *error = instgen_format("the bundle of headers cannot be unpacked");
        return false;
    }
    instgen_count(&state->stats.bundle, start);
    return true;
}

INSTGEN_RARE instgen_status instgen_nvrtc_blame(const instgen_jit_state *state, const char *log,
                                                char **error) {
    const instgen_toolkit *toolkit = &state->toolkit;
    log = log ? log : "out of memory";
    if (!*toolkit->headers.missing ||
        (*toolkit->headers.folders && !strstr(log, "open source file"))) {
        *error =
            instgen_bundle_of(state)->nvrtc.minor >= toolkit->minor
                ? instgen_format("NVRTC failed: %s", log)
                : instgen_format("NVRTC failed, and %s is older than the build's CUDA %d.%d: %s",
                                 toolkit->library, toolkit->major, toolkit->minor, log);
        return INSTGEN_JIT_FAILED;
    }
    *error =
        instgen_format("the CUDA toolkit's headers, such as %s, were not found; name the toolkit "
                       "in INSTGEN_CUDA_PATH, or generate with --bundle-toolkit. NVRTC says: %s",
                       toolkit->headers.missing, log);
    return INSTGEN_JIT_UNAVAILABLE;
}

INSTGEN_RARE instgen_status instgen_nvrtc_make(instgen_jit *jit, instgen_task *task, char **error) {
    instgen_jit_state *state = jit->state;
    instgen_open_bundle *bundle = instgen_bundle_of(state);
    const instgen_order *order = instgen_order_of(state, task->item);
    const instgen_recipe *recipe = instgen_recipe_of(state, task->item);
    pthread_mutex_lock(&jit->lock);
    bool prepared = instgen_nvrtc_prepare(jit, error);
    instgen_pch *pch = bundle->nvrtc.has_pch && !instgen_setting_is("INSTGEN_JIT_PCH", INSTGEN_NO)
                           ? instgen_find_pch(&bundle->pchs, order->recipe, task->capability)
                           : NULL;
    pthread_mutex_unlock(&jit->lock);
    if (!prepared)
        return INSTGEN_JIT_UNAVAILABLE;
    instgen_compilation job = {&bundle->headers,
                               state->toolkit.headers.folders,
                               recipe,
                               instgen_pick_target(recipe, task->capability),
                               order->prologue,
                               &order->address,
                               1,
                               NULL};
    char *log = NULL;
    bool done = false;
    for (bool again = true; again && !done; pch = NULL) {
        uint64_t start = instgen_now();
        free(log);
        again = false;
        done =
            pch ? instgen_compile_with_pch(&bundle->nvrtc, pch, &job, &task->binary, &log, &again)
                : instgen_compile(&bundle->nvrtc, &job, &task->binary, &log);
        instgen_count(done ? &state->stats.compile : &state->stats.failed, start);
    }
    instgen_status status = done ? INSTGEN_OK : instgen_nvrtc_blame(state, log, error);
    free(log);
    return status;
}

/* Its source is a bundle. */
INSTGEN_LOCAL const instgen_maker instgen_nvrtc_maker = {"nvrtc",
                                                         instgen_nvrtc_open,
                                                         instgen_nvrtc_name,
                                                         instgen_nvrtc_origin,
                                                         instgen_nvrtc_admit,
                                                         instgen_nvrtc_key,
                                                         instgen_nvrtc_make};

#endif
