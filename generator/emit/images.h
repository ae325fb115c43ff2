/* Which GPUs each instance of a table can run on. */
#ifndef INSTGEN_EMIT_IMAGES_H
#define INSTGEN_EMIT_IMAGES_H

#include "emit/output.h"

/* Sets `checks_images` and the list `groups` of table.c. Returns the group of each instance. */
const uint32_t *images_fill_scope(Output *output, const Instance **instances, Scope *scope);

#endif
