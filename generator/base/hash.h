/* Hashes that are the same on every machine (xxHash's XXH3). */
#ifndef INSTGEN_BASE_HASH_H
#define INSTGEN_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* 64 bits. */
uint64_t hash_bytes(const void *bytes, size_t length);
/* 128 bits, as 32 hexadecimal digits in the arena. */
char *hash_hex(const void *bytes, size_t length);

#endif
