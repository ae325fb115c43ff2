/* Measures how long clang spends in each header of a context. */
#ifndef INSTGEN_PROBE_WEIGH_H
#define INSTGEN_PROBE_WEIGH_H

#include "probe/probe.h"

/* The first two files of a graph: the unit, and what the compiler reads before it. */
enum { GRAPH_UNIT, GRAPH_PRELUDE };

typedef struct {
    const char *path;      /* empty for those two */
    const char *name;      /* as the first of `places` spells it */
    Strings places;        /* "file:line:col" of each #include of it outside system headers */
    double seconds;        /* of processor time, in this file alone */
    LIST(size_t) includes; /* files, even those that a guard made empty */
} GraphFile;

typedef struct {
    const char *errors; /* of headers that do not parse; or NULL */
    LIST(GraphFile) files;
} IncludeGraph;

/* Parses the headers once. An #include in the unit itself has an empty place. */
IncludeGraph weigh_headers(const ProbeOptions *options, const Context *context);

#endif
