/* Sorts the command's files by what they are, and finds those of a build folder. */
#ifndef INSTGEN_AUDIT_READ_INPUTS_H
#define INSTGEN_AUDIT_READ_INPUTS_H

#include "base/map.h"

typedef struct {
    const char *path;
    size_t folder; /* which operand it was found in, from 1; 0 if it was named */
} Binary;

/* Empty when zeroed. */
typedef struct {
    LIST(Binary) binaries;
    Strings manifests, ninja_logs, nvcc_times;
    size_t stale; /* objects that the build folder's rules no longer make, which were left out */
    size_t folders;
    Map seen; /* files, however they were named */
} Inputs;

/* Adds a file or a folder. A file counts once. */
void inputs_add(Inputs *inputs, const char *path) __attribute__((nonnull));
/* Adds a manifest, whatever its name. */
void inputs_add_manifest(Inputs *inputs, const char *path);
/* Whether a file exists and is of a kind that the audit reads. */
bool inputs_recognize(const char *path);

#endif
