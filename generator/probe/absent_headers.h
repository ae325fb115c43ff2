/* Makes a cache depend on the absence of headers that an #include would find first. */
#ifndef INSTGEN_PROBE_ABSENT_HEADERS_H
#define INSTGEN_PROBE_ABSENT_HEADERS_H

#include "probe/cache.h"
#include "toolchain/flags.h"

/* The folders that clang searches before the system's, in order, from its arguments. */
Strings absent_headers_folders(Flags flags);
/* For every #include and __has_include in a text, whether or not an #if hides it. `folder` holds
 * the text's file, or is NULL. */
void absent_headers_of_text(Cache *cache, Strings folders, const char *folder, const char *text);
/* As absent_headers_of_text, for a file. */
void absent_headers_of_file(Cache *cache, Strings folders, const char *path);

#endif
