/* nvJitLink as a maker: links one kernel of a deferred unit, to an entry of a fatbin. */
#ifndef INSTGEN_RUNTIME_LINK_MAKER_H
#define INSTGEN_RUNTIME_LINK_MAKER_H

#include "runtime/link/fatbin.h"
#include "runtime/link/nvjitlink.h"
#include "runtime/link/unit.h"

/* The maker's source: where to find nvJitLink. */
typedef struct {
    int major, minor; /* of CUDA */
    const char *root; /* the toolkit to prefer, or NULL */
} instgen_link_source;

/* What a task comes to. */
typedef struct {
    const instgen_deferred *kernel;
    const instgen_ir *ir; /* NULL if none suits the GPU */
    char gpu[16];         /* the architecture of the machine code: "90a" */
    bool ends_at_ptx;
    const instgen_link_input *fragments; /* that define what the kernel's unit only declares */
    size_t fragment_count;
} instgen_link_plan;

INSTGEN_RARE const instgen_deferred *instgen_kernel_of(const instgen_item *item) {
    return (const instgen_deferred *)(const void *)item;
}

/* A real image is linked for its own architecture, as nvcc would; any other for the GPU's. */
INSTGEN_RARE instgen_link_plan instgen_plan_link(const instgen_task *task) {
    const instgen_deferred *kernel = instgen_kernel_of(task->item);
    const instgen_ir *ir =
        kernel->only ? kernel->only : instgen_pick_ir(kernel->unit, task->capability);
    instgen_link_plan plan = {kernel, ir, "", kernel->only && !ir->code.real, NULL, 0};
    if (ir) {
        bool as_built = ir->code.real && instgen_image_runs(&ir->code, task->capability);
        snprintf(plan.gpu, sizeof plan.gpu, "%d%.1s", as_built ? ir->code.number : task->capability,
                 &ir->code.suffix);
    }
    return plan;
}

INSTGEN_RARE bool instgen_linker_open(const void *source, instgen_jit_state *state) {
    const instgen_link_source *where = (const instgen_link_source *)source;
    instgen_find_toolkit(&state->toolkit, &instgen_nvjitlink_tool, where->major, where->minor, "",
                         where->root);
    return (state->own = calloc(1, sizeof(instgen_nvjitlink))) != NULL;
}

INSTGEN_RARE const char *instgen_linker_name(const instgen_jit_state *state,
                                             const instgen_item *item) {
    (void)state;
    return instgen_kernel_of(item)->name;
}

INSTGEN_RARE char *instgen_linker_origin(const instgen_jit_state *state, const instgen_item *item) {
    (void)state;
    return instgen_format("IR %s", instgen_kernel_of(item)->unit->images->digest);
}

INSTGEN_RARE bool instgen_linker_admit(const instgen_jit_state *state, const instgen_task *task,
                                       char **error) {
    (void)state;
    instgen_link_plan plan = instgen_plan_link(task);
    if (plan.ir && plan.ir->fatbin)
        return true;
    char names[256] = "";
    instgen_text list = {names, sizeof names, 0};
    const instgen_unit *unit = plan.kernel->unit;
    for (const instgen_ir *ir = unit->images; ir < unit->images + unit->image_count; ir++)
        instgen_say(&list, " %s_%s", ir->code.real ? "sm" : "compute", ir->code_name);
    if (plan.ir && !plan.kernel->prelinked)
        *error = instgen_format("the build was stripped to the kernels of a profile, which lacks "
                                "this one; record it too, or build without STRIP");
    else
        *error = instgen_format("it has no image for this GPU (sm_%d): it was compiled for%s",
                                task->capability, names);
    return false;
}

INSTGEN_RARE char *instgen_linker_key(const instgen_jit_state *state, const instgen_task *task,
                                      const char *stamp) {
    (void)state;
    instgen_link_plan plan = instgen_plan_link(task);
    return instgen_format("%s\n%s_%s\nIR %s\ntoolkit %s\n%s", plan.kernel->symbol,
                          plan.ends_at_ptx ? "compute" : "sm", plan.gpu, plan.ir->digest, stamp,
                          plan.kernel->unit->options);
}

/* Links the kernel out of the IR, for the IR's own architecture. */
INSTGEN_RARE instgen_link_end instgen_link_ir(const instgen_nvjitlink *linker,
                                              const instgen_link_plan *plan, bool to_ptx,
                                              instgen_binary *code, char **error) {
    const instgen_unit *unit = plan->kernel->unit;
    instgen_link_input input = {INSTGEN_INPUT_FATBIN, plan->ir->fatbin,
                                instgen_fatbin_size(plan->ir->fatbin), unit->source};
    char *options = instgen_format(
        "-arch=sm_%s\n-lto\n%s\n-no-cache\n-optimize-unused-variables\n-kernels-used=%s\n%s",
        plan->ir->ir_name, to_ptx ? "-ptx" : "", plan->kernel->symbol, unit->options);
    /* The first input sets the width of shared-memory addresses, and nvcc's are the narrow ones. */
    instgen_link_input *inputs =
        (instgen_link_input *)calloc(1 + plan->fragment_count, sizeof *inputs);
    for (size_t i = 0; inputs && i <= plan->fragment_count; i++)
        inputs[i] = i ? plan->fragments[i - 1] : input;
    instgen_link_job job = {inputs, 1 + plan->fragment_count, options, to_ptx};
    instgen_link_end end =
        options && inputs ? instgen_link(linker, &job, code, error) : INSTGEN_LINK_FAILED;
    free(inputs);
    free(options);
    return end;
}

/* Compiles PTX for the GPU. */
INSTGEN_RARE instgen_link_end instgen_link_ptx(const instgen_nvjitlink *linker,
                                               const instgen_link_plan *plan, instgen_binary ptx,
                                               instgen_binary *cubin, char **error) {
    const instgen_unit *unit = plan->kernel->unit;
    instgen_link_input input = {INSTGEN_INPUT_PTX, ptx.bytes, ptx.size, unit->source};
    char *options = instgen_format("-arch=sm_%s\n-no-cache\n%s", plan->gpu, unit->options);
    instgen_link_job job = {&input, 1, options, false};
    instgen_link_end end = options ? instgen_link(linker, &job, cubin, error) : INSTGEN_LINK_FAILED;
    free(options);
    return end;
}

/* Writes those of a unit's options that are for ptxas, as a fatbin holds them. */
INSTGEN_RARE void instgen_say_ptxas_options(instgen_text *out, const char *lines) {
    for (int length; *lines; lines += length + (lines[length] == '\n')) {
        int skip = strncmp(lines, "-Xptxas=", strlen("-Xptxas=")) ? 0 : (int)strlen("-Xptxas=");
        length = (int)strcspn(lines, "\n");
        if (skip || !strncmp(lines, "-maxrregcount=", strlen("-maxrregcount=")))
            instgen_say(out, "%.*s ", length - skip, lines + skip);
    }
}

/* nvJitLink takes a name that matches nothing, and gives empty code. */
INSTGEN_RARE bool instgen_code_has_kernel(instgen_binary code, bool is_ptx, const char *symbol) {
    size_t size;
    if (!is_ptx)
        return instgen_cubin_section(code.bytes, ".text.", symbol, &size) != NULL;
    for (const char *entry = code.bytes; (entry = strstr(entry, ".entry ")) != NULL;) {
        entry += strlen(".entry ");
        if (strcspn(entry, "( \n") == strlen(symbol) && !strncmp(entry, symbol, strlen(symbol)))
            return true;
    }
    return false;
}

/* Code for another architecture than the IR's goes through PTX. Linked at once, it would report the
 * GPU's number as its ptxVersion, and a caller such as CUB would launch it with the wrong tuning.
 * For a GPU that nvJitLink does not know, the PTX is the result, and the driver compiles it. */
INSTGEN_RARE instgen_status instgen_link_kernel(const instgen_nvjitlink *linker,
                                                const instgen_link_plan *plan,
                                                instgen_binary *entry, char **error) {
    bool is_ptx = plan->ends_at_ptx || strcmp(plan->gpu, plan->ir->ir_name) != 0;
    instgen_binary code = {NULL, 0}, cubin = {NULL, 0};
    if (instgen_link_ir(linker, plan, is_ptx, &code, error) != INSTGEN_LINKED)
        return INSTGEN_JIT_FAILED;
    instgen_status status = INSTGEN_OK;
    if (!instgen_code_has_kernel(code, is_ptx, plan->kernel->symbol)) {
        *error = instgen_format("the code for compute_%s has no such kernel", plan->ir->ir_name);
        status = INSTGEN_NO_IMAGE;
    } else if (is_ptx && !plan->ends_at_ptx &&
               instgen_link_ptx(linker, plan, code, &cubin, error) == INSTGEN_LINK_FAILED) {
        status = INSTGEN_JIT_FAILED;
    } else {
        char options[INSTGEN_PATH_SIZE] = "";
        instgen_text text = {options, sizeof options, 0};
        instgen_say_ptxas_options(&text, plan->kernel->unit->options);
        *entry = cubin.bytes ? instgen_make_entry(cubin, plan->gpu, NULL)
                             : instgen_make_entry(code, plan->ir->ir_name, is_ptx ? options : NULL);
        status = entry->bytes ? INSTGEN_OK : INSTGEN_JIT_UNAVAILABLE;
        free(*error);
        *error = NULL;
    }
    free(code.bytes);
    free(cubin.bytes);
    return status;
}

/* Opens nvJitLink the first time, and checks that it reads the IR of a version of CUDA. */
INSTGEN_RARE bool instgen_linker_prepare(instgen_jit *jit, instgen_nvjitlink *linker, int major,
                                         int minor, char **error) {
    uint64_t start = instgen_now();
    pthread_mutex_lock(&jit->lock);
    bool was_open = linker->is_open;
    bool fits = instgen_open_nvjitlink(linker, jit->state->toolkit.library, major, minor, error);
    pthread_mutex_unlock(&jit->lock);
    if (fits && !was_open)
        instgen_count(&jit->state->stats.nvrtc, start);
    return fits;
}

INSTGEN_RARE instgen_status instgen_linker_make(instgen_jit *jit, instgen_task *task,
                                                char **error) {
    instgen_jit_state *state = jit->state;
    instgen_nvjitlink *linker = (instgen_nvjitlink *)state->own;
    instgen_link_plan plan = instgen_plan_link(task);
    const instgen_unit *unit = plan.kernel->unit;
    if (!instgen_linker_prepare(jit, linker, unit->major, unit->minor, error))
        return INSTGEN_JIT_UNAVAILABLE;
    uint64_t start = instgen_now();
    instgen_status status = instgen_link_kernel(linker, &plan, &task->binary, error);
    instgen_count(status == INSTGEN_OK ? &state->stats.compile : &state->stats.failed, start);
    return status;
}

/* Its source is an instgen_link_source, and its items are instgen_deferred. */
INSTGEN_LOCAL const instgen_maker instgen_linker_maker = {"linker",
                                                          instgen_linker_open,
                                                          instgen_linker_name,
                                                          instgen_linker_origin,
                                                          instgen_linker_admit,
                                                          instgen_linker_key,
                                                          instgen_linker_make};

#endif
