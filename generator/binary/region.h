/* Bytes of a binary file. Every access is checked, and damage is a fatal diagnostic that names the
 * file and the offset. Nothing in binary/ needs a library at build time. */
#ifndef INSTGEN_BINARY_REGION_H
#define INSTGEN_BINARY_REGION_H

#include "base/diag.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    const char *name; /* how messages call the file */
    const unsigned char *bytes;
    size_t size;
    uint64_t offset; /* of `bytes` in the file; if `unpacked`, of the entry that they came from */
    bool unpacked;   /* decompressed, so no offset in the file belongs to any one byte */
    bool mapped;     /* part of a mapping of region_map */
} Region;

/* Maps a whole regular file for reading. */
Region region_map(const char *path);
/* Ends a mapping of region_map. */
void region_unmap(Region file);
/* Gives back the memory under a region, if it is mapped. The bytes can still be read. */
void region_evict(Region part);
/* Reports what is wrong at byte `at` of the region. */
_Noreturn void region_fail(Region region, uint64_t at, const char *format, ...) PRINTF_LIKE(3, 4);
/* The part from `at` of `size` bytes. `what` names it if it does not fit. */
Region region_slice(Region region, uint64_t at, uint64_t size, const char *what);
/* The terminated string at `at`. */
const char *region_string(Region region, uint64_t at);
/* Whether the region begins with the bytes of `magic`. */
bool region_starts_with(Region region, const char *magic);

/* The little-endian number in 8 bytes that are known to be there. */
static inline uint64_t region_word(const unsigned char *bytes) {
    uint64_t number;
    memcpy(&number, bytes, sizeof number);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(number) : number;
}

/* The little-endian number of `width` bytes, at most 8, at `at`. Inline, since every field of every
 * section and symbol passes through it. */
static inline uint64_t region_number(Region region, uint64_t at, size_t width) {
    if (at > region.size || width > region.size - at)
        region_slice(region, at, width, "a number"); /* which reports it */
    unsigned char bytes[8] = {0};
    memcpy(bytes, region.bytes + at, width);
    return region_word(bytes);
}

#endif
