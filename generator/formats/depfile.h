/* Dependency files, in the syntax that Make and Ninja share. */
#ifndef INSTGEN_FORMATS_DEPFILE_H
#define INSTGEN_FORMATS_DEPFILE_H

#include "base/buffer.h"

/* Appends a path, escaped. */
void depfile_add_path(Buffer *rule, const char *path);
/* The path by which to list a file that exists. Ninja takes out each ".." by its text, which is
 * wrong after a link such as /lib. */
const char *depfile_input(const char *path);
/* A compiler's dependency file, with more inputs in its first rule. */
Buffer depfile_with_inputs(const char *text, Strings inputs);

#endif
