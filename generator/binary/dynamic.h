/* Shared libraries that are opened on first use, so that commands without them start no slower. */
#ifndef INSTGEN_BINARY_DYNAMIC_H
#define INSTGEN_BINARY_DYNAMIC_H

#include "base/os.h"

typedef struct {
    const char *file;    /* "libzstd.so.1" */
    const char *package; /* Debian's name for it */
    const char *purpose; /* completes "instgen needs FILE to" */
} DynamicLibrary;

/* Where dynamic_function remembers a function. NULL when zeroed. */
typedef _Atomic(OsFunction) DynamicSlot;

/* A function of the library; fatal if either is missing. Thread-safe. */
OsFunction dynamic_function(const DynamicLibrary *library, const char *name, DynamicSlot *slot);

#endif
