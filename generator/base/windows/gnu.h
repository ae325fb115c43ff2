/* Functions of glibc that Windows lacks. The build includes this file before every other. */
#ifndef INSTGEN_BASE_WINDOWS_GNU_H
#define INSTGEN_BASE_WINDOWS_GNU_H

#include <stddef.h>

/* The first place where `part` occurs in `bytes`, or NULL. */
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
/* As qsort, with a context for the comparison. */
void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *left, const void *right, void *context), void *context);

#endif
