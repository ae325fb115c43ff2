/* The files of templates/emit/ and generator/runtime/, which the build embeds in the program. */
#ifndef INSTGEN_BASE_EMBEDDED_H
#define INSTGEN_BASE_EMBEDDED_H

/* One embedded file. */
typedef struct {
    const char *name;          /* "unit.cpp" or "runtime/load/cache.h"; NULL ends the table */
    const unsigned char *text; /* terminated */
} Embedded;

extern const Embedded embedded_files[];

#endif
