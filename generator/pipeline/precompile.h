/* Fills the kernel cache from binaries, with the code that those would run themselves. */
#ifndef INSTGEN_PIPELINE_PRECOMPILE_H
#define INSTGEN_PIPELINE_PRECOMPILE_H

#include "formats/profile.h"
#include "toolchain/arch.h"

/* The most threads that it uses. */
#define PRECOMPILE_MOST_JOBS 256

typedef struct {
    Strings binaries;       /* paths */
    Archs gpus;             /* only their numbers count; empty for this machine's */
    const Profile *profile; /* or NULL for every kernel */
    uint32_t jobs;          /* 0 for one a core */
} PrecompileOptions;

/* What became of one table's rows, or one binary's deferred kernels, on one kind of GPU. */
typedef struct {
    const char *name;
    int capability;
    uint64_t compiled, cached, prelinked, ruled_out;
    Strings failures;   /* "KERNEL: cause" */
    const char *timing; /* the timing table, with a table's last GPU; otherwise NULL */
} PrecompileResult;

typedef struct {
    LIST(PrecompileResult) results;
    size_t lost; /* kernels that did not fit in the cache */
} Precompiled;

/* A kernel that does not compile is a failure in the result. A missing tool or cache is fatal. */
Precompiled precompile_run(const PrecompileOptions *options);

#endif
