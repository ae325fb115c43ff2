#include "base/arena.h"

#include "base/diag.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Allocations from LARGE bytes up get a block of their own, so that they can grow in place.
 * Under AddressSanitizer all do, so that it sees overruns. */
#ifdef __SANITIZE_ADDRESS__
#define LARGE ((size_t)1)
#else
#define LARGE ((size_t)16 << 10)
#endif
#define CHUNK ((size_t)256 << 10)
#define ALIGNMENT ((size_t)16)

typedef struct Block {
    _Alignas(ALIGNMENT) struct Block *newer;
    struct Block *older;
} Block;

static _Thread_local Block *newest;
static _Thread_local char *spare;
static _Thread_local size_t spare_size;

static size_t checked_size(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        diag_out_of_memory();
    return total ? total : 1;
}

static void *new_block(size_t size) {
    Block *block = calloc(1, sizeof *block + size);
    if (!block)
        diag_out_of_memory();
    block->older = newest;
    if (newest)
        newest->newer = block;
    newest = block;
    return block + 1;
}

void *arena_alloc(size_t count, size_t size) {
    size_t total = checked_size(count, size);
    if (total >= LARGE)
        return new_block(total);
    total = (total + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    if (total > spare_size) {
        spare = new_block(CHUNK);
        spare_size = CHUNK;
    }
    spare += total;
    spare_size -= total;
    return spare - total;
}

void *arena_resize(void *block, size_t old_size, size_t new_size) {
    if (!block || old_size < LARGE) {
        void *larger = arena_alloc(new_size, 1);
        return block ? memcpy(larger, block, old_size) : larger;
    }
    Block *moved = realloc((Block *)block - 1, sizeof *moved + checked_size(new_size, 1));
    if (!moved)
        diag_out_of_memory();
    if (moved->older)
        moved->older->newer = moved;
    if (moved->newer)
        moved->newer->older = moved;
    else
        newest = moved;
    return moved + 1;
}

void *arena_grow(void *items, size_t count, size_t *capacity, size_t size) {
    if (!items || count == *capacity) {
        size_t wanted = count ? count * 2 : 4;
        items = arena_resize(items, count * size, checked_size(wanted, size));
        *capacity = wanted;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

char *arena_copy(const char *text, size_t length) {
    char *copy = arena_alloc(length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vformat(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        diag_out_of_memory();
    char *text = arena_alloc((size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(void) {
    while (newest) {
        Block *older = newest->older;
        free(newest);
        newest = older;
    }
    spare = NULL;
    spare_size = 0;
}
