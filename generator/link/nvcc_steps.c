#include "link/nvcc_steps.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define STEP "#$ "

/* The text from the end of `marker` up to one of `ends`; NULL if the line has no such marker. */
static const char *after(const char *line, const char *marker, const char *ends) {
    const char *found = strstr(line, marker);
    if (!found)
        return NULL;
    found += strlen(marker);
    return arena_copy(found, strcspn(found, ends));
}

/* The file after a step's last -o. */
static const char *output_of(const char *line) {
    const char *last = NULL;
    for (const char *next = line; (next = strstr(next, " -o \"")); next++)
        last = next;
    return last ? after(last, "\"", "\"") : NULL;
}

/* Adds what ptxas and fatbinary make of one architecture's PTX. */
static void add_images(NvccSteps *steps, Strings lines, const char *ir_name, const char *ptx) {
    const char *as_input = arena_format(" \"%s\"", ptx);
    const char *as_image = arena_format("kind=ptx,sm=%s,file=%s\"", ir_name, ptx);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts_with(line, STEP "ptxas -arch=sm_") && strstr(line, as_input))
            *LIST_ADD(steps->images) = (NvccImage){ir_name, after(line, "=sm_", " "), true};
        if (text_starts_with(line, STEP "fatbinary ") && strstr(line, as_image))
            *LIST_ADD(steps->images) = (NvccImage){ir_name, ir_name, false};
    }
}

static void read_cicc(NvccSteps *steps, Strings lines, const char *line) {
    const char *ir_name = after(line, " -arch compute_", " "), *output = output_of(line);
    steps->source = after(line, " --orig_src_file_name \"", "\"");
    steps->is_relocatable |= strstr(line, " --device-c ") != NULL;
    steps->static_stubs |= strstr(line, " --static-host-stub ") != NULL;
    if (ir_name && output && map_add(&steps->ir_names, ir_name))
        add_images(steps, lines, ir_name, output);
}

static int number_after(const char *text, const char *marker) {
    const char *digits = after(text, marker, " ");
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}

NvccSteps nvcc_steps_read(const char *text) {
    NvccSteps steps = {.major = number_after(text, " -D__CUDACC_VER_MAJOR__="),
                       .minor = number_after(text, " -D__CUDACC_VER_MINOR__="),
                       .root = after(text, STEP "TOP=", "\n"),
                       .programs = after(text, STEP "_HERE_=", "\n"),
                       .include = after(text, STEP "INCLUDES=\"-I", "\"")};
    Strings lines = text_split(text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        Strings words = text_split(text_starts_with(line, STEP "fatbinary ") ? line : "", " ");
        for (size_t w = 0; w < words.count; w++)
            if (text_starts_with_any(words.items[w], "-compress --compress"))
                *LIST_ADD(steps.compression) = words.items[w];
        if (!text_starts_with(line, STEP) || !output_of(line))
            continue;
        if (strstr(line, " --gen_device_file_name "))
            read_cicc(&steps, lines, line);
        steps.object = output_of(line);
        steps.only_compiles = strstr(line, " -c -x c") != NULL;
        steps.source_count += steps.only_compiles;
    }
    return steps;
}
