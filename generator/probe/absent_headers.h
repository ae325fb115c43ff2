/* Makes a cache depend on the absence of headers that an #include would find first. */
#ifndef INSTGEN_PROBE_ABSENT_HEADERS_H
#define INSTGEN_PROBE_ABSENT_HEADERS_H

#include "probe/cache.h"
#include "toolchain/flags.h"

/* A search path, and what has been looked for on it. */
typedef struct {
    Cache *cache;
    Strings folders; /* that clang searches before the system's, in order */
    Map done;        /* the names that were looked up in those */
    Map parents;     /* folders that a header might be in */
    LIST(bool) parent_exists;
} HeaderSearch;

/* The search that clang makes with these arguments. */
HeaderSearch absent_headers_search(Cache *cache, Flags flags);
/* For every #include and __has_include in a text, whether or not an #if hides it. `folder` holds
 * the text's file, or is NULL. */
void absent_headers_of_text(HeaderSearch *search, const char *folder, const char *text);
/* As absent_headers_of_text, for a file that has been included. */
void absent_headers_of_file(HeaderSearch *search, const char *path);

#endif
