/* Numbers distinct keys 0, 1, 2... in the order of their arrival. Values live in the caller's
 * arrays, indexed by those numbers. */
#ifndef INSTGEN_BASE_MAP_H
#define INSTGEN_BASE_MAP_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* What a search returns when it finds nothing. */
#define NOT_FOUND SIZE_MAX

/* Empty when zeroed. */
typedef struct {
    Strings keys;      /* copies, in order of arrival */
    uint32_t *slots;   /* open addressing: a key's number + 1, or 0 */
    size_t slot_count; /* a power of two */
} Map;

/* The key's number, or NOT_FOUND. */
size_t map_find(const Map *map, const char *key);
/* The key's number; a new key gets the next one. */
size_t map_intern(Map *map, const char *key);
/* Adds the key, and says whether it was new. */
bool map_add(Map *map, const char *key);

#endif
