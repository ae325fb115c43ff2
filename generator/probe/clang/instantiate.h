/* Puts trials to libclang. Both functions are for a child process, and append fields that end in
 * NUL. */
#ifndef INSTGEN_PROBE_CLANG_INSTANTIATE_H
#define INSTGEN_PROBE_CLANG_INSTANTIATE_H

#include "base/buffer.h"
#include "probe/session.h"
#include "probe/trial.h"

/* Parses the headers that these trials start with. The fields: the errors, and nothing more unless
 * that is empty; the precompiled header, alone in a new folder, or nothing if it could not be
 * saved; the files that were read. */
void instantiate_headers(const Session *session, const Trial *const *trials, size_t count,
                         Buffer *result);
/* Appends each trial's verdict: a line for each fault, with its kind as a digit, its place, a tab
 * and its message. Then the files that were read. `precompiled` may be NULL. */
void instantiate_rows(const Session *session, const char *precompiled, const Trial *const *trials,
                      size_t count, Buffer *result);

#endif
