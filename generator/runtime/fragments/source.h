/* Compiles users' source to LTO-IR, with NVRTC and the headers of a bundle. */
#ifndef INSTGEN_RUNTIME_FRAGMENTS_SOURCE_H
#define INSTGEN_RUNTIME_FRAGMENTS_SOURCE_H

#include "runtime/fragments/mark.h"
#include "runtime/nvrtc/maker.h"

/* Appends to a text that the caller frees. It is NULL from the time that memory runs out. */
INSTGEN_RARE void instgen_append(char **text, const char *more, size_t length) {
    char *longer = *text ? instgen_format("%s%.*s", *text, (int)length, more) : NULL;
    free(*text);
    *text = longer;
}

INSTGEN_RARE void instgen_append_all(char **text, const char *more) {
    instgen_append(text, more, strlen(more));
}

/* Appends the text of a fragment, with `name` for each mark. */
INSTGEN_RARE void instgen_append_filled(char **text, const char *fragment, const char *name) {
    instgen_append_all(text, "\n#line 1 \"instgen's fragment\"\n");
    for (const char *mark; (mark = strstr(fragment, INSTGEN_USER_MARK)) != NULL;
         fragment = mark + 1) {
        instgen_append(text, fragment, (size_t)(mark - fragment));
        instgen_append_all(text, name);
    }
    instgen_append_all(text, fragment);
}

INSTGEN_RARE bool instgen_take_ir(const instgen_jit_state *state, void *program,
                                  instgen_binary *ir) {
    void *library = dlopen(state->toolkit.library, RTLD_LAZY | RTLD_LOCAL);
    void *functions[] = {library ? dlsym(library, "nvrtcGetLTOIRSize") : NULL,
                         library ? dlsym(library, "nvrtcGetLTOIR") : NULL};
    struct {
        int (*size)(void *program, size_t *size);
        int (*bytes)(void *program, char *bytes);
    } get;
    memcpy(&get, (const void *)functions, sizeof get);
    if (!get.size || !get.bytes || get.size(program, &ir->size))
        return false;
    ir->bytes = (char *)malloc(ir->size + 1);
    return ir->bytes && !get.bytes(program, ir->bytes);
}

/* Compiles `text` after the headers of a recipe, for an architecture such as "90a". `compiler` is
 * NVRTC's maker. The caller frees the bytes of `*ir`, and `*error`, whatever the result. */
INSTGEN_RARE instgen_status instgen_compile_source(instgen_jit *compiler, uint32_t recipe,
                                                   const char *architecture, const char *text,
                                                   instgen_binary *ir, char **error) {
    instgen_jit_state *state = instgen_open_jit(compiler);
    if (!state)
        return INSTGEN_JIT_UNAVAILABLE;
    if (!*state->toolkit.library) {
        *error = instgen_say_tool_is_missing(&state->toolkit);
        return INSTGEN_JIT_UNAVAILABLE;
    }
    pthread_mutex_lock(&compiler->lock);
    bool prepared = instgen_nvrtc_prepare(compiler, error);
    pthread_mutex_unlock(&compiler->lock);
    if (!prepared)
        return INSTGEN_JIT_UNAVAILABLE;
    const instgen_open_bundle *bundle = instgen_bundle_of(state);
    const instgen_nvrtc *nvrtc = &bundle->nvrtc;
    char *suffix;
    instgen_target target = {(int)strtol(architecture, &suffix, 10), ""};
    target.suffix[0] = *suffix;
    instgen_compilation job = {&bundle->headers,
                               state->toolkit.headers.folders,
                               &bundle->index.recipes[recipe],
                               target,
                               "",
                               NULL,
                               0,
                               "-dlto"};
    char *source = instgen_format("%s%s\n", job.recipe->source, text);
    void *program = source ? instgen_create_program(nvrtc, &job, source) : NULL;
    bool done =
        program && !instgen_run_nvrtc(nvrtc, &job, program) && instgen_take_ir(state, program, ir);
    char *log = done ? NULL : instgen_program_log(nvrtc, program);
    instgen_status status = done ? INSTGEN_OK : instgen_nvrtc_blame(state, log, error);
    if (program)
        nvrtc->call.destroy(&program);
    free(log);
    free(source);
    return status;
}

#endif
