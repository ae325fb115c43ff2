/* What the user asks of the pipeline. cli/options.c fills it in and checks each value; the pipeline
 * checks what depends on the spec. A caller that needs other options changes a copy. */
#ifndef INSTGEN_PIPELINE_OPTIONS_H
#define INSTGEN_PIPELINE_OPTIONS_H

#include "bundle/bundling.h"
#include "formats/mode.h"
#include "probe/probe.h"
#include "toolchain/architectures.h"

/* Which rows are built. */
typedef struct {
    const char *only; /* an expression, or NULL */
    Strings profiles; /* paths */
    double share;     /* of their calls, to be built: above 0, and at most 1 */
} SelectOptions;

/* How those rows are packed into units. */
typedef struct {
    uint32_t units, jobs; /* 0 if not given */
    bool is_exact; /* the output has `units` units, with the first numbers and no flags of their own
                    */
    double memory_mib;     /* 0 for no limit */
    Strings split;         /* names of axes, or "rows" */
    const char *costs;     /* a path, or NULL to guess the costs */
    const char *layout;    /* a path, or NULL */
    const char *share_key; /* only specs with the same share a unit; or NULL */
    bool rebalance;        /* replace the layout instead of keeping it */
} PackingOptions;

typedef struct {
    ProbeOptions probe;
    const char *language; /* that replaces the spec's, or NULL */
    ArchRequest architectures;
    Mode mode;
    bool no_clang;        /* ask libclang nothing */
    bool exported;        /* generated symbols are visible outside a shared library */
    bool isolated;        /* the build compiles units with instgen isolate where they need it */
    const char *slot_tag; /* set if the units may lie in other shared libraries than the table */
    SelectOptions select;
    PackingOptions pack;
    JitOptions jit;
} PipelineOptions;

#endif
