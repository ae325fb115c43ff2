/* Which file each #include reaches, as libclang finds it with NVRTC's macros defined. */
#ifndef INSTGEN_BUNDLE_INCLUSIONS_H
#define INSTGEN_BUNDLE_INCLUSIONS_H

#include "probe/probe.h"

/* An #include that was taken. */
typedef struct {
    const char *from; /* the file that has it, with links resolved; empty for the main text */
    unsigned line;
    const char *name; /* as it was spelt, after macros */
    const char *path; /* what it reached */
} Inclusion;

typedef LIST(Inclusion) Inclusions;

/* Preprocesses `text`, on the context's oldest and newest architectures. Answers are cached. */
Inclusions inclusions_find(const ProbeOptions *options, const Context *context, const char *text);

#endif
