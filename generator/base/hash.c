#include "base/hash.h"

#include "base/arena.h"

#include <inttypes.h>

/* Header-only, so that the program needs no xxHash library at run time. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t length) {
    return XXH3_64bits(bytes, length);
}

char *hash_hex(const void *bytes, size_t length) {
    XXH128_hash_t hash = XXH3_128bits(bytes, length);
    return arena_format("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
