#include "formats/bundle.h"

#include "base/diag.h"
#include "base/hash.h"
#include "base/text.h"
#include "formats/lz4_block.h"

#define LARGEST_PART ((size_t)1 << 30)
/* A byte of an LZ4 block stands for at most this many. */
#define BEST_RATIO 255

static void add_string(Buffer *part, const char *text) {
    buffer_add_bytes(part, text, strlen(text) + 1);
}

static void add_number(Buffer *part, size_t number) {
    buffer_add_number(part, (int64_t)number);
    buffer_add_char(part, '\0');
}

static Buffer headers_part(const Bundle *bundle) {
    Buffer part = {0};
    add_number(&part, bundle->header_names.count);
    for (size_t i = 0; i < bundle->header_names.count; i++) {
        add_string(&part, bundle->header_names.items[i]);
        add_string(&part, bundle->header_texts.items[i]);
    }
    return part;
}

const char *bundle_digest(const Bundle *bundle) {
    Buffer part = headers_part(bundle);
    return hash_hex(part.text, part.length);
}

static Buffer index_part(const Bundle *bundle) {
    Buffer part = {0};
    add_string(&part, bundle->name);
    add_string(&part, bundle_digest(bundle));
    add_number(&part, (size_t)bundle->cuda_major);
    add_string(&part, text_join(bundle->toolkit_headers, "\n"));
    add_number(&part, bundle->recipes.count);
    for (size_t i = 0; i < bundle->recipes.count; i++) {
        add_string(&part, bundle->recipes.items[i].targets);
        add_string(&part, bundle->recipes.items[i].source);
        add_string(&part, bundle->recipes.items[i].options);
    }
    add_number(&part, bundle->orders.count);
    for (size_t i = 0; i < bundle->orders.count; i++) {
        add_number(&part, bundle->orders.items[i].recipe);
        add_string(&part, bundle->orders.items[i].address);
        add_string(&part, bundle->orders.items[i].prologue);
    }
    add_number(&part, (size_t)bundle->cuda_minor);
    return part;
}

static Buffer rows_part(const Bundle *bundle) {
    Buffer part = {0};
    add_number(&part, bundle->row_keys.count);
    for (size_t i = 0; i < bundle->row_keys.count; i++) {
        add_string(&part, bundle->row_keys.items[i]);
        add_number(&part, bundle->order_of_row.items[i]);
    }
    return part;
}

static void add_size(Buffer *out, size_t size) {
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_char(out, (char)(size >> shift & 255));
}

Buffer bundle_write(const Bundle *bundle) {
    const Buffer parts[INSTGEN_PARTS] = {index_part(bundle), headers_part(bundle),
                                         rows_part(bundle)};
    Buffer out = {0}, blocks = {0};
    buffer_add_bytes(&out, INSTGEN_BUNDLE_MAGIC, INSTGEN_BUNDLE_MAGIC_SIZE);
    for (const Buffer *part = parts; part < parts + INSTGEN_PARTS; part++) {
        if (part->length > LARGEST_PART)
            diag_fatal(NOWHERE, "the bundle of %s is past the limit of 1 GiB", bundle->name);
        size_t before = blocks.length;
        lz4_block_write(&blocks, part->text, part->length);
        add_size(&out, blocks.length - before);
        add_size(&out, part->length);
    }
    buffer_add_bytes(&out, blocks.text, blocks.length);
    return out;
}

static bool is_whole(const unsigned char *start, size_t left) {
    if (left < INSTGEN_BUNDLE_HEAD_SIZE)
        return false;
    size_t size = INSTGEN_BUNDLE_HEAD_SIZE;
    for (int part = 0; part < INSTGEN_PARTS; part++) {
        size_t packed = instgen_part_size(start, part, false);
        if (instgen_part_size(start, part, true) > BEST_RATIO * packed)
            return false;
        size += packed;
    }
    instgen_index_part index = {0};
    bool whole =
        size <= left && instgen_read_index(start, &index) && text_is_identifier(index.name);
    instgen_free_index(&index);
    return whole;
}

BundleStarts bundle_find(const unsigned char *bytes, size_t size) {
    BundleStarts starts = {0};
    const unsigned char *end = bytes + size;
    for (const unsigned char *at = bytes;
         (at = memmem(at, (size_t)(end - at), INSTGEN_BUNDLE_MAGIC, INSTGEN_BUNDLE_MAGIC_SIZE));
         at++)
        if (is_whole(at, (size_t)(end - at)))
            *LIST_ADD(starts) = at;
    return starts;
}
