/* The layout file: which row is in which unit. */
#ifndef INSTGEN_FORMATS_LAYOUT_H
#define INSTGEN_FORMATS_LAYOUT_H

#include "base/buffer.h"
#include "base/diag.h"

#include <stdint.h>

typedef struct {
    uint32_t number; /* in the unit's file name */
    Strings rows;    /* by their labels, as row_name gives them */
} LayoutUnit;

typedef struct {
    const char *name;   /* of the spec */
    uint32_t max_units; /* the --units that it was packed for, or 0 */
    uint32_t jobs;      /* the --jobs that it was packed for, or 0 */
    const char *split;  /* the axes of its --split, with commas between them; or "" */
    LIST(LayoutUnit) units;
} Layout;

/* Reads a layout. Damage is fatal. */
const Layout *layout_parse(const Source *source);
/* Reads the layout of the spec `name`; NULL if the file does not exist yet. */
const Layout *layout_load(const char *path, const char *name);
/* Fatal if the file holds anything but this spec's layout, which may be damaged, as by a merge. */
void layout_check_replaceable(const char *path, const char *name);
/* Appends the file's text. */
void layout_write(const Layout *layout, Buffer *out);

#endif
