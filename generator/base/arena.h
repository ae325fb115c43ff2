/* The memory policy: one arena per thread, which lives as long as the command. Nothing is freed
 * singly, every size is checked, and running out of memory is a fatal diagnostic. */
#ifndef INSTGEN_BASE_ARENA_H
#define INSTGEN_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__) /* to which printf means Microsoft's old one */
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns `count` zeroed elements of `size` bytes; never NULL. */
void *arena_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
/* Enlarges an allocation, or NULL, of `old_size` bytes. The new bytes are not zeroed. */
void *arena_resize(void *block, size_t old_size, size_t new_size) __attribute__((returns_nonnull));
/* Makes room for one more element in a growing array, and zeroes that element. */
void *arena_grow(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));
/* Copies `length` bytes and terminates them. */
char *arena_copy(const char *text, size_t length);
/* Formats into a new string. */
char *arena_format(const char *format, ...) PRINTF_LIKE(1, 2);
/* As arena_format, with a va_list. */
char *arena_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
/* Frees everything that this thread allocated. */
void arena_release(void);

#define NEW(type, count) ((type *)arena_alloc(count, sizeof(type)))

/* A growing array; empty when zeroed. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be bracketed
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// NOLINTEND(bugprone-macro-parentheses)

/* Appends a zeroed element and gives its address. The list's elements may move. */
#define LIST_ADD(list)                                                                             \
    ((list).items =                                                                                \
         arena_grow((void *)(list).items, (list).count, &(list).capacity, sizeof *(list).items),   \
     &(list).items[(list).count++])

typedef LIST(const char *) Strings;

#endif
