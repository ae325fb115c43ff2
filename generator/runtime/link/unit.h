/* Reads the record that `instgen defer` leaves in an object in place of its device code.
 *
 * A record has a head, a text of strings that end in NUL, and fatbins at multiples of 8 bytes:
 *   text  source, CUDA's major and minor version, nvJitLink's options (one a line),
 *         count, {the IR's architecture, the code's, 1 if nvcc would embed machine code and 0 if
 *                 PTX, the IR's digest, the offset of its fatbin or 0 if it was stripped},
 *         count, {a kernel's symbol, its name in profiles, the offset of its prelinked fatbin or 0}
 * A name in profiles that is an end of the symbol is stored as the number of bytes to skip. */
#ifndef INSTGEN_RUNTIME_LINK_UNIT_H
#define INSTGEN_RUNTIME_LINK_UNIT_H

#include "runtime/load/image_runs.h"
#include "runtime/load/strings.h"
#include "runtime/load/supply.h"

/* What a profile's lines for deferred kernels have as "spec", and the one member of their "row". */
#define INSTGEN_KERNELS_SPEC "instgen_defer"
#define INSTGEN_KERNELS_AXIS "kernel"

typedef struct {
    char magic[16];     /* its last byte is the version of the format */
    uint64_t size;      /* of the whole record */
    uint64_t text_size; /* with one more NUL after the last string */
} instgen_record_head;

/* One image that nvcc would have embedded, and the IR that stands for it. */
typedef struct {
    instgen_image code;
    const char *ir_name, *code_name; /* "90a" */
    const char *digest;
    const unsigned char *fatbin; /* NULL if it was stripped */
} instgen_ir;

typedef struct instgen_unit instgen_unit;

typedef struct {
    instgen_item item; /* first, so that an item is its kernel */
    const instgen_unit *unit;
    const char *symbol;
    const char *name;               /* the symbol without what changes between compiles */
    const unsigned char *prelinked; /* a fatbin with code for each real image; or NULL */
    const instgen_ir *only;         /* the image to make, whatever the GPU; NULL in a program */
} instgen_deferred;

struct instgen_unit {
    const char *source;
    int major, minor;
    const char *options;
    uint32_t image_count, kernel_count;
    instgen_ir *images;
    instgen_deferred *kernels;
};

INSTGEN_RARE const unsigned char *instgen_next_fatbin(instgen_strings *strings,
                                                      const instgen_record_head *head) {
    uint64_t offset = strtoull(instgen_next_string(strings), NULL, 10);
    return offset && offset < head->size ? (const unsigned char *)head + offset : NULL;
}

INSTGEN_RARE void instgen_read_ir(instgen_strings *strings, const instgen_record_head *head,
                                  instgen_ir *ir) {
    char *suffix;
    ir->ir_name = instgen_next_string(strings);
    ir->code_name = instgen_next_string(strings);
    ir->code.number = (int)strtol(ir->code_name, &suffix, 10);
    ir->code.suffix = *suffix;
    ir->code.real = instgen_next_number(strings) != 0;
    ir->code.ptx = !ir->code.real;
    ir->digest = instgen_next_string(strings);
    ir->fatbin = instgen_next_fatbin(strings, head);
}

INSTGEN_RARE void instgen_read_kernel(instgen_strings *strings, const instgen_record_head *head,
                                      instgen_deferred *kernel) {
    char *rest;
    kernel->symbol = instgen_next_string(strings);
    kernel->name = instgen_next_string(strings);
    size_t skip = strtoul(kernel->name, &rest, 10);
    if (!*rest && skip < strlen(kernel->symbol))
        kernel->name = kernel->symbol + skip;
    kernel->prelinked = instgen_next_fatbin(strings, head);
}

INSTGEN_RARE void instgen_free_unit(instgen_unit *unit) {
    free(unit->images);
    free(unit->kernels);
    memset(unit, 0, sizeof *unit);
}

/* Fills a zeroed `unit`, whose strings then point into the record. False if there is no memory. */
INSTGEN_RARE bool instgen_read_unit(const instgen_record_head *head, instgen_unit *unit) {
    const char *text = (const char *)(head + 1);
    instgen_strings strings = {text, text + head->text_size - 1};
    unit->source = instgen_next_string(&strings);
    unit->major = (int)instgen_next_number(&strings);
    unit->minor = (int)instgen_next_number(&strings);
    unit->options = instgen_next_string(&strings);
    unit->image_count = instgen_next_count(&strings);
    unit->images = (instgen_ir *)calloc(unit->image_count + 1, sizeof *unit->images);
    for (uint32_t i = 0; unit->images && i < unit->image_count; i++)
        instgen_read_ir(&strings, head, &unit->images[i]);
    unit->kernel_count = instgen_next_count(&strings);
    unit->kernels = (instgen_deferred *)calloc(unit->kernel_count + 1, sizeof *unit->kernels);
    if (!unit->images || !unit->kernels) {
        instgen_free_unit(unit);
        return false;
    }
    for (uint32_t i = 0; i < unit->kernel_count; i++) {
        unit->kernels[i].unit = unit;
        instgen_read_kernel(&strings, head, &unit->kernels[i]);
    }
    return true;
}

INSTGEN_RARE bool instgen_is_stripped(const instgen_unit *unit) {
    return !unit->image_count || !unit->images->fatbin;
}

/* How well an image suits a GPU; 0 if it does not. The driver takes machine code before PTX, and of
 * each the newest. Where it would find neither, plain IR still links as PTX would. */
INSTGEN_RARE int instgen_rank_ir(const instgen_ir *ir, int capability) {
    instgen_image as_ptx = ir->code;
    as_ptx.ptx = true;
    int kind = instgen_image_runs(&ir->code, capability) ? 2 + ir->code.real
                                                         : instgen_image_runs(&as_ptx, capability);
    return kind ? 10000 * kind + 4 * ir->code.number +
                      (ir->code.suffix == 'a' ? 2 : !!ir->code.suffix)
                : 0;
}

/* The image whose code a GPU would run in an ordinary build; NULL if none runs. The host code was
 * compiled for that choice, and may depend on it. */
INSTGEN_RARE const instgen_ir *instgen_pick_ir(const instgen_unit *unit, int capability) {
    const instgen_ir *best = NULL;
    for (const instgen_ir *ir = unit->images; ir < unit->images + unit->image_count; ir++)
        if (instgen_rank_ir(ir, capability) > (best ? instgen_rank_ir(best, capability) : 0))
            best = ir;
    return best;
}

/* Whether a GPU needs nothing linked for a kernel. */
INSTGEN_RARE bool instgen_is_prelinked(const instgen_deferred *kernel, int capability) {
    const instgen_ir *ir = instgen_pick_ir(kernel->unit, capability);
    return kernel->prelinked && ir && instgen_image_runs(&ir->code, capability) &&
           (ir->code.real || instgen_is_stripped(kernel->unit));
}

#endif
