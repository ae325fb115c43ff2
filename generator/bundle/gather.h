/* Gathers the headers that some sources reach, for NVRTC. Each file gets one name, and every
 * #include is rewritten to that name, so NVRTC has nothing to search for. */
#ifndef INSTGEN_BUNDLE_GATHER_H
#define INSTGEN_BUNDLE_GATHER_H

#include "probe/probe.h"

/* What was gathered. */
typedef struct {
    Strings names, texts; /* of the headers for the bundle */
    Strings files;        /* that those came from, and the links that led to them */
    Strings
        toolkit_headers; /* that they reach and the bundle leaves out; of CCCL, the direct ones */
} Gathered;

typedef struct Gatherer Gatherer;

/* With `with_toolkit`, the headers under `toolkit` are gathered too. */
Gatherer *gather_begin(const ProbeOptions *options, const char *toolkit, bool with_toolkit,
                       bool with_clang);
/* Gathers what a source reaches, and returns it rewritten. Only "name" is looked for in
 * `quote_folders`. */
const char *gather_source(Gatherer *gatherer, const Context *context, Strings quote_folders,
                          Strings folders, const char *source);
/* The result. */
Gathered gather_end(const Gatherer *gatherer);

#endif
