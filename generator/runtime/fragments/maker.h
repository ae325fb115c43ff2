/* The maker of linked rows: links a skeleton with its fragments, as a deferred kernel is linked. */
#ifndef INSTGEN_RUNTIME_FRAGMENTS_MAKER_H
#define INSTGEN_RUNTIME_FRAGMENTS_MAKER_H

#include "runtime/fragments/record.h"
#include "runtime/fragments/source.h"
#include "runtime/link/maker.h"

/* A row with users' values. */
typedef struct instgen_user_row {
    instgen_item item; /* first, so that an item is its row */
    struct instgen_user_row *next;
    uint32_t order;
    bool *replaced; /* per part */
    char *source;   /* of all those parts */
    char *name;
} instgen_user_row;

/* The maker's own state. */
typedef struct {
    instgen_open_bundle bundle; /* first, so that the loader of a bundle finds its items */
    instgen_fragments fragments;
    instgen_nvjitlink linker;
    instgen_jit compiler; /* of users' source */
    instgen_user_row *user_rows;
} instgen_linked_rows;

/* What a task comes to. */
typedef struct {
    const instgen_order *order;
    const instgen_user_row *user; /* or NULL */
    const instgen_unit *skeleton;
    const char *numbers; /* of the other parts, for instgen_next_part */
} instgen_linked_row;

INSTGEN_RARE instgen_linked_rows *instgen_rows_of(const instgen_jit_state *state) {
    return (instgen_linked_rows *)state->own;
}

INSTGEN_RARE instgen_linked_row instgen_row_of(const instgen_jit_state *state,
                                               const instgen_item *item) {
    const instgen_linked_rows *rows = instgen_rows_of(state);
    size_t order = ((uintptr_t)item - (uintptr_t)rows->bundle.items) / sizeof *item;
    instgen_linked_row row = {NULL, NULL, NULL, NULL};
    if (order >= rows->bundle.index.order_count) {
        row.user = (const instgen_user_row *)(const void *)item;
        order = row.user->order;
    }
    row.order = &rows->bundle.index.orders[order];
    row.numbers = row.order->prologue;
    row.skeleton = instgen_next_part(&rows->fragments, &row.numbers).fragment;
    return row;
}

INSTGEN_RARE bool instgen_rows_open(const void *source, instgen_jit_state *state) {
    uint64_t start = instgen_now();
    instgen_linked_rows *rows = (instgen_linked_rows *)calloc(1, sizeof *rows);
    if (!rows)
        return false;
    instgen_index_part *index = &rows->bundle.index;
    if (instgen_read_fragments((const instgen_record_head *)source, &rows->fragments) &&
        instgen_read_index(rows->fragments.bundle, index))
        rows->bundle.items = (instgen_item *)calloc(index->order_count + 1, sizeof(instgen_item));
    if (!rows->bundle.items) {
        instgen_free_index(index);
        instgen_free_fragments(&rows->fragments);
        free(rows);
        return false;
    }
    instgen_jit compiler = INSTGEN_JIT_INITIALIZER(&instgen_nvrtc_maker, rows->fragments.bundle);
    rows->compiler = compiler;
    state->own = rows;
    instgen_count(&state->stats.bundle, start);
    instgen_find_toolkit(&state->toolkit, &instgen_nvjitlink_tool, index->cuda_major,
                         index->cuda_minor, "", NULL);
    return true;
}

INSTGEN_RARE const char *instgen_rows_name(const instgen_jit_state *state,
                                           const instgen_item *item) {
    instgen_linked_row row = instgen_row_of(state, item);
    return row.user ? row.user->name : row.order->address;
}

INSTGEN_RARE bool instgen_rows_admit(const instgen_jit_state *state, const instgen_task *task,
                                     char **error) {
    instgen_task of_skeleton = *task;
    of_skeleton.item = &instgen_row_of(state, task->item).skeleton->kernels->item;
    return instgen_linker_admit(state, &of_skeleton, error);
}

/* The key of the skeleton as a deferred kernel, and all that is linked to it. */
INSTGEN_RARE char *instgen_rows_key(const instgen_jit_state *state, const instgen_task *task,
                                    const char *stamp) {
    const instgen_linked_rows *rows = instgen_rows_of(state);
    instgen_linked_row row = instgen_row_of(state, task->item);
    instgen_task of_skeleton = *task;
    of_skeleton.item = &row.skeleton->kernels->item;
    ptrdiff_t image = instgen_plan_link(&of_skeleton).ir - row.skeleton->images;
    char *own = instgen_linker_key(state, &of_skeleton, stamp);
    char *key = own ? instgen_format("linked %s\n%s", row.order->address, own) : NULL;
    free(own);
    for (uint32_t p = 1; p < rows->fragments.width; p++) {
        const instgen_unit *unit = instgen_next_part(&rows->fragments, &row.numbers).fragment;
        instgen_append_all(&key, "\nIR ");
        instgen_append_all(&key, unit ? unit->images[image].digest : "none");
        instgen_append_all(&key, unit ? unit->options : "");
    }
    if (row.user) {
        const instgen_recipe *recipe = &rows->bundle.index.recipes[row.order->recipe];
        const char *texts[] = {"\nheaders ", rows->bundle.index.digest, recipe->options,
                               recipe->source, row.user->source};
        for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
            instgen_append_all(&key, texts[i]);
    }
    return key;
}

/* Links a skeleton's kernel with `count` fragments, which have its images, and perhaps users' IR.
 * `*binary` gets the kernel's symbol, a NUL, and then its code. */
INSTGEN_RARE instgen_status instgen_link_row(const instgen_nvjitlink *linker,
                                             const instgen_unit *skeleton,
                                             const instgen_unit *const *fragments, size_t count,
                                             instgen_binary user_ir, int capability,
                                             instgen_binary *binary, char **error) {
    instgen_unit unit = *skeleton;
    instgen_deferred kernel = *skeleton->kernels;
    instgen_task task;
    memset(&task, 0, sizeof task);
    kernel.unit = &unit;
    task.item = &kernel.item;
    task.capability = capability;
    instgen_link_plan plan = instgen_plan_link(&task);
    if (!plan.ir)
        return INSTGEN_NO_IMAGE;
    instgen_link_input *inputs = (instgen_link_input *)calloc(count + 1, sizeof *inputs);
    char *options = instgen_format("%s", skeleton->options);
    for (size_t i = 0; inputs && i < count; i++) {
        const unsigned char *fatbin = fragments[i]->images[plan.ir - unit.images].fatbin;
        instgen_link_input input = {INSTGEN_INPUT_FATBIN, fatbin, instgen_fatbin_size(fatbin),
                                    fragments[i]->source};
        inputs[i] = input;
        const char *twin = options ? strstr(options, fragments[i]->options) : NULL;
        if (*fragments[i]->options &&
            (!twin || !strchr("\n", twin[strlen(fragments[i]->options)]))) {
            instgen_append_all(&options, "\n");
            instgen_append_all(&options, fragments[i]->options);
        }
    }
    instgen_binary entry = {NULL, 0};
    instgen_status status = INSTGEN_JIT_UNAVAILABLE;
    if (inputs && options) {
        instgen_link_input of_user = {INSTGEN_INPUT_IR, user_ir.bytes, user_ir.size, "the source"};
        inputs[count] = of_user;
        unit.options = options;
        plan.fragments = inputs;
        plan.fragment_count = count + (user_ir.bytes != NULL);
        status = instgen_link_kernel(linker, &plan, &entry, error);
    }
    if (status == INSTGEN_OK) {
        instgen_entry_head head;
        memcpy(&head, entry.bytes, sizeof head);
        size_t start = strlen(kernel.symbol) + 1;
        binary->size = start + (size_t)head.code_size;
        binary->bytes = (char *)malloc(binary->size);
        if (binary->bytes)
            memcpy((char *)memcpy(binary->bytes, kernel.symbol, start) + start,
                   entry.bytes + head.head_size, (size_t)head.code_size);
        status = binary->bytes ? INSTGEN_OK : INSTGEN_JIT_UNAVAILABLE;
    }
    free(entry.bytes);
    free(options);
    free(inputs);
    return status;
}

/* nvJitLink must be as new as the build's nvcc, and as the NVRTC that has compiled a user's IR. */
INSTGEN_RARE bool instgen_rows_open_linker(instgen_jit *jit, bool has_user_ir, char **error) {
    instgen_jit_state *state = jit->state;
    instgen_linked_rows *rows = instgen_rows_of(state);
    int minor = has_user_ir ? instgen_bundle_of(rows->compiler.state)->nvrtc.minor : 0;
    return instgen_linker_prepare(jit, &rows->linker, state->toolkit.major,
                                  minor > state->toolkit.minor ? minor : state->toolkit.minor,
                                  error);
}

INSTGEN_RARE instgen_status instgen_rows_make(instgen_jit *jit, instgen_task *task, char **error) {
    instgen_jit_state *state = jit->state;
    instgen_linked_rows *rows = instgen_rows_of(state);
    instgen_linked_row row = instgen_row_of(state, task->item);
    const instgen_unit **units =
        (const instgen_unit **)calloc(rows->fragments.width, sizeof *units);
    if (!units)
        return INSTGEN_JIT_UNAVAILABLE;
    size_t count = 0;
    for (uint32_t p = 1; p < rows->fragments.width; p++) {
        units[count] = instgen_next_part(&rows->fragments, &row.numbers).fragment;
        count += units[count] && !(row.user && row.user->replaced[p]);
    }
    uint64_t start = instgen_now();
    instgen_binary ir = {NULL, 0};
    instgen_status status =
        row.user ? instgen_compile_source(&rows->compiler, row.order->recipe,
                                          instgen_pick_ir(row.skeleton, task->capability)->ir_name,
                                          row.user->source, &ir, error)
                 : INSTGEN_OK;
    if (status == INSTGEN_OK)
        status = instgen_rows_open_linker(jit, row.user != NULL, error)
                     ? instgen_link_row(&rows->linker, row.skeleton, units, count, ir,
                                        task->capability, &task->binary, error)
                     : INSTGEN_JIT_UNAVAILABLE;
    if (status != INSTGEN_JIT_UNAVAILABLE)
        instgen_count(status == INSTGEN_OK ? &state->stats.compile : &state->stats.failed, start);
    free(ir.bytes);
    free((void *)units);
    return status;
}

/* Its source is a record of fragments. */
INSTGEN_LOCAL const instgen_maker instgen_rows_maker = {
    "linker",           instgen_rows_open, instgen_rows_name, instgen_nvrtc_origin,
    instgen_rows_admit, instgen_rows_key,  instgen_rows_make};

#endif
