/* Reads a run of strings that each end in NUL, as the data that binaries embed is stored. */
#ifndef INSTGEN_RUNTIME_LOAD_STRINGS_H
#define INSTGEN_RUNTIME_LOAD_STRINGS_H

#include "runtime/common.h"

#include <stdlib.h>
#include <string.h>

/* The strings that are not yet read. `*end` is NUL, so after the last, each is empty. */
typedef struct {
    const char *next, *end;
} instgen_strings;

INSTGEN_RARE const char *instgen_next_string(instgen_strings *strings) {
    const char *string = strings->next;
    size_t length = strlen(string);
    strings->next += length + (string + length < strings->end);
    return string;
}

INSTGEN_RARE uint32_t instgen_next_number(instgen_strings *strings) {
    return (uint32_t)strtoul(instgen_next_string(strings), NULL, 10);
}

/* A count of things that follow, each of which takes at least a byte. */
INSTGEN_RARE uint32_t instgen_next_count(instgen_strings *strings) {
    uint32_t count = instgen_next_number(strings);
    return count <= (size_t)(strings->end - strings->next) ? count : 0;
}

#endif
