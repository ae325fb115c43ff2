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
    const char *rocm_path;   /* ROCm's folder, or NULL to look for it */
    const char *compiler;    /* the host compiler whose target and headers count, or NULL */
    Strings clang_arguments; /* for libclang alone, after all others */
    const char *cache;       /* a folder, or NULL for none */
    Map *inputs;             /* collects the paths that answers depend on */
} ProbeOptions;

/* Answers every question that is not yet answered, or gives it an error. */
void probe_ask(const ProbeOptions *options, Questions questions);

/* The questions of one spec. */
typedef struct {
    const ProbeOptions *options;
    Questions questions;
} Inquiry;

/* Puts into the cache what later calls of probe_ask will want. Questions that clang would parse
 * alike share a parse, whichever inquiry they are in, and different parses run at the same time.
 * It answers no question and reports no failure: probe_ask meets those again. */
void probe_ask_ahead(const Inquiry *inquiries, size_t count);

#endif
