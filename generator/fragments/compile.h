/* Compiles fragments to LTO-IR with nvcc, or takes them from the generator's cache. */
#ifndef INSTGEN_FRAGMENTS_COMPILE_H
#define INSTGEN_FRAGMENTS_COMPILE_H

#include "plan/fragments.h"
#include "probe/probe.h"
#include "runtime/load/cache.h"

/* What compiles and links a spec's fragments. */
typedef struct {
    const Spec *spec;
    const ProbeOptions *probe;
    const char *toolkit;
    int major, minor; /* of its version */
    instgen_cache cache;
} FragmentTools;

/* What nvcc's messages call a fragment's own text. */
#define FRAGMENT_FILE "fragment"

typedef struct {
    Buffer stored;      /* as a deferred unit is */
    const char *digest; /* of its text, its command and its headers */
    Strings headers;    /* that it read, or would have read first */
    Map functions;  /* the first word of each of DeviceCode's definitions, and of each signature */
    Strings places; /* per function: the rest, which ends in " (file:line)" */
} CompiledFragment;

/* Compiles each fragment. One that does not compile, or that cannot safely be
 * linked, is fatal. The headers that they read join the probe's inputs. */
CompiledFragment *compile_fragments(const FragmentTools *tools, const Fragments *fragments);
/* Runs only nvcc's front end, which gives a listing for each architecture. Returns NULL, or what
 * went wrong. */
const char *compile_listings(const FragmentTools *tools, const Fragment *fragment,
                             Strings *listings);

#endif
