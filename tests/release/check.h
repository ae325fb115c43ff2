/* What the clients check with. A failure names its line and ends the program. */
#ifndef INSTGEN_TESTS_RELEASE_CHECK_H
#define INSTGEN_TESTS_RELEASE_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_that(int holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

#define CHECK(...) check_that(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_TEXT(text, expected) CHECK(strcmp(text, expected) == 0)

/* In C11: that an expression has exactly this type, and that one member lies before another. */
#define HAS_TYPE(expression, ...)                                                                  \
    _Static_assert(__builtin_types_compatible_p(__typeof__(expression), __VA_ARGS__), #expression)
#define PRECEDES(type, first, second)                                                              \
    _Static_assert(offsetof(type, first) < offsetof(type, second), #first " before " #second)

#endif
