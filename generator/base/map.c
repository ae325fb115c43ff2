#include "base/map.h"

#include "base/hash.h"

#include <string.h>

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *find_slot(const Map *map, const char *key) {
    for (size_t i = (size_t)hash_bytes(key, strlen(key));; i++) {
        uint32_t *slot = &map->slots[i & (map->slot_count - 1)];
        if (!*slot || strcmp(map->keys.items[*slot - 1], key) == 0)
            return slot;
    }
}

size_t map_find(const Map *map, const char *key) {
    uint32_t slot = map->slots ? *find_slot(map, key) : 0;
    return slot ? slot - 1 : NOT_FOUND;
}

size_t map_intern(Map *map, const char *key) {
    if (map->keys.count * 2 >= map->slot_count) {
        map->slot_count = map->slot_count ? map->slot_count * 4 : 16;
        map->slots = NEW(uint32_t, map->slot_count);
        for (size_t i = 0; i < map->keys.count; i++)
            *find_slot(map, map->keys.items[i]) = (uint32_t)i + 1;
    }
    uint32_t *slot = find_slot(map, key);
    if (!*slot) {
        *LIST_ADD(map->keys) = arena_copy(key, strlen(key));
        *slot = (uint32_t)map->keys.count;
    }
    return *slot - 1;
}

bool map_add(Map *map, const char *key) {
    size_t before = map->keys.count;
    return map_intern(map, key) == before;
}
