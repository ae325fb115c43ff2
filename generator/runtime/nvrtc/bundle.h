/* Reads a bundle: all that is needed to compile the rows that were not built.
 *
 * After INSTGEN_BUNDLE_MAGIC come a packed and an unpacked size for each part, as 32-bit
 * little-endian numbers, and then the parts. Each is an LZ4 block of strings that end in NUL:
 *   index    name, digest of the headers, CUDA's major version, toolkit headers (one a line),
 *            count, {targets, source, options (one a line)}, count, {group, address, prologue},
 *            CUDA's minor version (release 0.1 wrote none, which reads as 0)
 *   headers  count, {name, text}
 *   rows     count, {a row's key in a profile, instance} */
#ifndef INSTGEN_RUNTIME_NVRTC_BUNDLE_H
#define INSTGEN_RUNTIME_NVRTC_BUNDLE_H

#include "runtime/load/image_runs.h"
#include "runtime/load/strings.h"

/* The last byte is the version of the format. */
#define INSTGEN_BUNDLE_MAGIC "\211instgen bundle\001"
#define INSTGEN_BUNDLE_MAGIC_SIZE 16

enum { INSTGEN_PART_INDEX, INSTGEN_PART_HEADERS, INSTGEN_PART_ROWS, INSTGEN_PARTS };

#define INSTGEN_BUNDLE_HEAD_SIZE (INSTGEN_BUNDLE_MAGIC_SIZE + 8 * INSTGEN_PARTS)

/* How some instances are compiled. */
typedef struct {
    const char *targets; /* the architectures that suit them, best first: "90a 80+" */
    const char *source;  /* includes their headers */
    const char *options; /* for NVRTC, one a line */
} instgen_recipe;

/* An instance. */
typedef struct {
    uint32_t recipe;
    const char *address;  /* an expression for the kernel */
    const char *prologue; /* declarations that it needs */
} instgen_order;

typedef struct {
    char *text; /* which all strings point into */
    const char *name, *digest, *toolkit_headers;
    int cuda_major, cuda_minor;
    uint32_t recipe_count, order_count;
    instgen_recipe *recipes;
    instgen_order *orders;
} instgen_index_part;

/* A part that is a list of pairs. */
typedef struct {
    char *text;
    uint32_t count;
    const char **names, **values;
} instgen_pairs;

/* The size of a part, packed or not. */
INSTGEN_RARE size_t instgen_part_size(const unsigned char *bundle, int part, bool unpacked) {
    const unsigned char *at =
        bundle + INSTGEN_BUNDLE_MAGIC_SIZE + (size_t)(8 * part + 4 * unpacked);
    return at[0] | (size_t)at[1] << 8 | (size_t)at[2] << 16 | (size_t)at[3] << 24;
}

INSTGEN_LOCAL size_t instgen_lz4_length(size_t length, const unsigned char **in,
                                        const unsigned char *end) {
    for (bool more = length == 15; more && *in < end; more = *(*in)++ == 255)
        length += **in;
    return length;
}

/* Decodes an LZ4 block. False unless it gives exactly `size` bytes. */
INSTGEN_LOCAL bool instgen_lz4_decode(const unsigned char *in, size_t packed, char *out,
                                      size_t size) {
    const unsigned char *end = in + packed;
    size_t done = 0;
    while (in < end) {
        unsigned token = *in++;
        size_t length = instgen_lz4_length(token >> 4, &in, end);
        if (length > (size_t)(end - in) || length > size - done)
            return false;
        memcpy(out + done, in, length);
        done += length;
        in += length;
        if (end - in < 2)
            break;
        size_t distance = in[0] | (size_t)in[1] << 8;
        in += 2;
        length = instgen_lz4_length(token & 15, &in, end) + 4;
        if (!distance || distance > done || length > size - done)
            return false;
        for (; length; length--, done++)
            out[done] = out[done - distance];
    }
    return in == end && done == size;
}

/* Unpacks a part into memory that the caller frees. NULL on failure. */
INSTGEN_RARE char *instgen_unpack(const unsigned char *bundle, int part, instgen_strings *strings) {
    const unsigned char *packed = bundle + INSTGEN_BUNDLE_HEAD_SIZE;
    for (int before = 0; before < part; before++)
        packed += instgen_part_size(bundle, before, false);
    size_t size = instgen_part_size(bundle, part, true);
    char *text = (char *)calloc(size + 1, 1);
    if (!text || !instgen_lz4_decode(packed, instgen_part_size(bundle, part, false), text, size)) {
        free(text);
        return NULL;
    }
    strings->next = text;
    strings->end = text + size;
    return text;
}

INSTGEN_RARE void instgen_free_index(instgen_index_part *index) {
    free(index->text);
    free(index->recipes);
    free(index->orders);
    index->text = NULL;
    index->recipes = NULL;
    index->orders = NULL;
}

INSTGEN_RARE bool instgen_read_index(const unsigned char *bundle, instgen_index_part *index) {
    instgen_strings strings;
    if (!(index->text = instgen_unpack(bundle, INSTGEN_PART_INDEX, &strings)))
        return false;
    index->name = instgen_next_string(&strings);
    index->digest = instgen_next_string(&strings);
    index->cuda_major = (int)instgen_next_number(&strings);
    index->toolkit_headers = instgen_next_string(&strings);
    index->recipe_count = instgen_next_count(&strings);
    index->recipes = (instgen_recipe *)calloc(index->recipe_count + 1, sizeof *index->recipes);
    for (uint32_t i = 0; index->recipes && i < index->recipe_count; i++) {
        index->recipes[i].targets = instgen_next_string(&strings);
        index->recipes[i].source = instgen_next_string(&strings);
        index->recipes[i].options = instgen_next_string(&strings);
    }
    index->order_count = instgen_next_count(&strings);
    index->orders = (instgen_order *)calloc(index->order_count + 1, sizeof *index->orders);
    bool whole = index->recipes && index->orders;
    for (uint32_t i = 0; whole && i < index->order_count; i++) {
        index->orders[i].recipe = instgen_next_number(&strings);
        index->orders[i].address = instgen_next_string(&strings);
        index->orders[i].prologue = instgen_next_string(&strings);
        whole = index->orders[i].recipe < index->recipe_count;
    }
    index->cuda_minor = (int)instgen_next_number(&strings);
    if (!whole)
        instgen_free_index(index);
    return whole;
}

INSTGEN_RARE void instgen_free_pairs(instgen_pairs *pairs) {
    free(pairs->text);
    free((void *)pairs->names);
    memset(pairs, 0, sizeof *pairs);
}

INSTGEN_RARE bool instgen_read_pairs(const unsigned char *bundle, int part, instgen_pairs *pairs) {
    instgen_strings strings;
    if (!(pairs->text = instgen_unpack(bundle, part, &strings)))
        return false;
    pairs->count = instgen_next_count(&strings);
    pairs->names = (const char **)calloc(2 * (size_t)pairs->count + 1, sizeof *pairs->names);
    if (!pairs->names) {
        instgen_free_pairs(pairs);
        return false;
    }
    pairs->values = pairs->names + pairs->count;
    for (uint32_t i = 0; i < pairs->count; i++) {
        pairs->names[i] = instgen_next_string(&strings);
        pairs->values[i] = instgen_next_string(&strings);
    }
    return true;
}

/* An architecture to compile for. */
typedef struct {
    int number;     /* 0 for none */
    char suffix[2]; /* "a", "f" or "" */
} instgen_target;

/* The first of a recipe's targets whose code runs on a GPU. "80+" stands for the GPU's own. */
INSTGEN_RARE instgen_target instgen_pick_target(const instgen_recipe *recipe, int capability) {
    instgen_target target = {0, ""};
    const char *next = recipe->targets;
    for (char *rest; *next && !target.number; next = rest + strcspn(rest, " ")) {
        int number = (int)strtol(next, &rest, 10);
        char suffix = (char)(*rest == 'a' || *rest == 'f' ? *rest : 0);
        instgen_image image = {number, suffix, true, *rest == '+'};
        if (instgen_image_runs(&image, capability)) {
            target.number = *rest == '+' ? capability : number;
            target.suffix[0] = suffix;
        }
    }
    return target;
}

#endif
