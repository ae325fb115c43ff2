/* One way of parsing: a context on one side and architecture, with its cache. */
#ifndef INSTGEN_PROBE_SESSION_H
#define INSTGEN_PROBE_SESSION_H

#include "base/file.h"
#include "probe/absent_headers.h"
#include "probe/probe.h"

typedef struct {
    const ProbeOptions *options;
    const Context *context;
    Arch arch;           /* for CUDA and HIP */
    bool on_host;        /* for CUDA: which side is parsed */
    const char *toolkit; /* for CUDA; NULL if there is none */
    Cache *cache;
    Strings arguments;   /* for clang, after session_prepare */
    HeaderSearch search; /* its search path, likewise */
    Files stand_ins;     /* for headers that are missing, likewise; they exist only in memory */
    Map read;            /* the paths given to session_depend */
} Session;

/* The context's architectures, or nvcc's default if it names none. */
Archs session_architectures(const Context *context);
/* Opens the cache. `purpose` keeps apart the answers to different sorts of question. */
Session *session_open(const ProbeOptions *options, const Context *context, Arch arch, bool on_host,
                      const char *purpose);
/* A prepared session on the device side of the context's newest architecture. */
Session *session_start(const ProbeOptions *options, const Context *context);
/* Loads libclang and fills `arguments`. Fatal if libclang or the toolkit is missing. */
void session_prepare(Session *session);
/* Makes the cache depend on a file that was read, and on the absence of any that would hide it. */
void session_depend(Session *session, const char *path);
/* Makes the cache depend on the absence of headers that a text, which may be NULL, would include.
 */
void session_depend_on_text(Session *session, const char *text);
/* A line to follow the session's errors, which names CUDA's side or architecture; or empty. */
const char *session_where(const Session *session);
/* Saves the cache, and adds the paths that it depends on to ProbeOptions.inputs. */
void session_close(const Session *session);

#endif
