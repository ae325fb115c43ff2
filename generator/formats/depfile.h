/* Dependency files, in the syntax that Make and Ninja share. */
#ifndef INSTGEN_FORMATS_DEPFILE_H
#define INSTGEN_FORMATS_DEPFILE_H

#include "base/buffer.h"

/* Appends a path, escaped. */
void depfile_add_path(Buffer *rule, const char *path);
/* A compiler's dependency file, with more inputs in its first rule. */
Buffer depfile_with_inputs(const char *text, Strings inputs);

#endif
