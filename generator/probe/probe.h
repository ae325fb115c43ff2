/* C++ text in, facts out. Answers come from the cache; libclang is opened only for the rest. */
#ifndef INSTGEN_PROBE_PROBE_H
#define INSTGEN_PROBE_PROBE_H

#include "base/map.h"
#include "probe/question.h"

/* How the user's code is compiled, and where answers are kept. */
typedef struct {
    Strings include_folders; /* absolute, in search order */
    Strings definitions;     /* NAME or NAME=VALUE */
    const char *standard;    /* such as "c++17"; a -std among the flags replaces it */
    Strings target_flags;    /* the build's other arguments for every unit, in its order */
    const char *cuda_path;   /* the toolkit, or NULL to look for it */
    const char *compiler;    /* the host compiler whose target and headers count, or NULL */
    Strings clang_arguments; /* for libclang alone, after all others */
    const char *cache;       /* a folder, or NULL for none */
    Map *inputs;             /* collects the paths that answers depend on */
} ProbeOptions;

/* Answers every question that is not yet answered, or gives it an error. */
void probe_ask(const ProbeOptions *options, Questions questions);

#endif
