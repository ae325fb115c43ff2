/* The runtime that a program with deferred kernels links. */
#ifndef INSTGEN_EMIT_DEFERRED_H
#define INSTGEN_EMIT_DEFERRED_H

#include "base/file.h"

/* instgen_defer.c and instgen_defer.h, for a folder. */
Files deferred_runtime_files(const char *folder);

#endif
