/* Answers on disk. One file holds those of one context, with the state of the files that they
 * came from. A file that is missing, damaged or out of date is an empty cache. */
#ifndef INSTGEN_PROBE_CACHE_H
#define INSTGEN_PROBE_CACHE_H

#include "base/map.h"

typedef struct Cache Cache;

/* Opens the cache whose context is described by `key`. `folder` may be NULL. */
Cache *cache_open(const char *folder, const char *key);
/* The answer to a question, or NULL. */
const char *cache_get(const Cache *cache, const char *question);
/* Remembers an answer. */
void cache_put(Cache *cache, const char *question, const char *answer);
/* Makes the answers depend on a file, or on its absence. */
void cache_depend(Cache *cache, const char *path);
/* The paths that the answers depend on. */
Strings cache_dependencies(const Cache *cache);
/* Writes what is new, if it can. */
void cache_save(Cache *cache);

#endif
