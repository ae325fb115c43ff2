/* Reads the record that a table with linked axes embeds.
 *
 * It has the head of a deferred unit's, a text of strings that end in NUL, and data at multiples
 * of 8 bytes, and last a checksum:
 *   text  the offset of a bundle, count, {for each part of a row, its axis's place in a request},
 *         count, {the offset of a fragment}, count, {the text of a fragment for a user's value}
 * A fragment is stored as a deferred unit is, and a skeleton has one kernel. Neither they nor the
 * bundle keep their magic, since they are of no use alone. An order of the bundle is a row. Its
 * prologue has two numbers for each part: its fragment + 1, and its text + 1; or 0 for none. */
#ifndef INSTGEN_RUNTIME_FRAGMENTS_RECORD_H
#define INSTGEN_RUNTIME_FRAGMENTS_RECORD_H

#include "runtime/link/unit.h"

typedef struct {
    const unsigned char *bundle;
    uint32_t width, fragment_count, text_count;
    uint32_t *places; /* per part */
    instgen_unit *fragments;
    const char **texts;
} instgen_fragments;

/* What a row is made of. */
typedef struct {
    const instgen_unit *fragment; /* NULL if the row lacks this part */
    const char *text;             /* NULL if no user can supply it */
} instgen_part;

INSTGEN_RARE void instgen_free_fragments(instgen_fragments *all) {
    for (uint32_t i = 0; all->fragments && i < all->fragment_count; i++)
        instgen_free_unit(&all->fragments[i]);
    free(all->places);
    free(all->fragments);
    free((void *)all->texts);
}

/* Fills a zeroed `all`, which must be freed even after a failure. */
INSTGEN_RARE bool instgen_read_fragments(const instgen_record_head *head, instgen_fragments *all) {
    const char *text = (const char *)(head + 1);
    instgen_strings strings = {text, text + head->text_size - 1};
    all->bundle = instgen_next_fatbin(&strings, head);
    all->width = instgen_next_count(&strings);
    all->places = (uint32_t *)calloc(all->width + 1, sizeof *all->places);
    for (uint32_t i = 0; all->places && i < all->width; i++)
        all->places[i] = instgen_next_number(&strings);
    all->fragment_count = instgen_next_count(&strings);
    all->fragments = (instgen_unit *)calloc(all->fragment_count + 1, sizeof *all->fragments);
    bool whole = all->bundle && all->width && all->places && all->fragments;
    for (uint32_t i = 0; whole && i < all->fragment_count; i++) {
        const void *start = instgen_next_fatbin(&strings, head);
        whole = start && instgen_read_unit((const instgen_record_head *)start, &all->fragments[i]);
    }
    all->text_count = instgen_next_count(&strings);
    all->texts = (const char **)calloc(all->text_count + 1, sizeof *all->texts);
    for (uint32_t i = 0; all->texts && i < all->text_count; i++)
        all->texts[i] = instgen_next_string(&strings);
    return whole && all->texts;
}

/* The next part of a row, from what is left of its order's prologue. */
INSTGEN_RARE instgen_part instgen_next_part(const instgen_fragments *all, const char **numbers) {
    char *rest;
    unsigned long fragment = strtoul(*numbers, &rest, 10), text = strtoul(rest, &rest, 10);
    instgen_part part = {fragment - 1 < all->fragment_count ? &all->fragments[fragment - 1] : NULL,
                         text - 1 < all->text_count ? all->texts[text - 1] : NULL};
    *numbers = rest;
    return part;
}

#endif
