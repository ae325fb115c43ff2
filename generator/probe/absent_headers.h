/* Makes a cache depend on the absence of headers that an #include would find first. */
#ifndef INSTGEN_PROBE_ABSENT_HEADERS_H
#define INSTGEN_PROBE_ABSENT_HEADERS_H

#include "probe/cache.h"

/* The folders that clang searches before the system's, in order, from its arguments. */
Strings rivals_folders(Strings arguments);
/* For every #include and __has_include in a text, whether or not an #if hides it. `folder` holds
 * the text's file, or is NULL. */
void rivals_of_text(Cache *cache, Strings folders, const char *folder, const char *text);
/* As rivals_of_text, for a file. */
void rivals_of_file(Cache *cache, Strings folders, const char *path);

#endif
